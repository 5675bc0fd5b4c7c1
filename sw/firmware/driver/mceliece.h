/* The driver of the engine that add_mceliece() puts in a LiteX SoC. It needs no C library. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <generated/csr.h>
#include <generated/mem.h>
#include <generated/soc.h>

#define MCELIECE_SEED_BYTES 32
#define MCELIECE_HASH_BYTES 32

/* The three buffers, which take only whole words. The last two have MCELIECE_SCRATCH_BYTES. */
#define MCELIECE_PUBLIC_KEY ((volatile uint32_t *)BUFFERS_BASE)
#define MCELIECE_OUTPUT \
    ((volatile uint32_t *)(BUFFERS_BASE + BUFFERS_SIZE - MCELIECE_SCRATCH_BYTES))
#define MCELIECE_INPUT (MCELIECE_OUTPUT - MCELIECE_SCRATCH_BYTES / 4)

/* A command is an MCELIECE_OP_ constant and any of these flags. */
enum {
    MCELIECE_SEMI_SYSTEMATIC = 1 << CSR_MCELIECE_COMMAND_SEMI_SYSTEMATIC_OFFSET,
    MCELIECE_CONFIRM = 1 << CSR_MCELIECE_COMMAND_CONFIRM_OFFSET,
    MCELIECE_SUPPLIED = 1 << CSR_MCELIECE_COMMAND_SUPPLIED_OFFSET,
};

/* Readies the engine and wipes its input and output. Call it first, once any SDRAM works. */
void mceliece_start(void);

/* The same, but only at its first call. */
void mceliece_start_once(void);

/* The clock whose cycles the engine counts. One of its own is known 200 microseconds after that. */
static inline uint32_t mceliece_clock_khz(void)
{
#ifdef CSR_MCELIECE_CLOCK_KHZ_ADDR
    return mceliece_clock_khz_read();
#else
    return CONFIG_CLOCK_FREQUENCY / 1000;
#endif
}

/* Begins a command on the first `length` bytes of MCELIECE_INPUT. */
void mceliece_begin(uint32_t command, uint32_t length);

bool mceliece_busy(void);

/* The MCELIECE_STATUS_ constant of the last command that ended. */
uint32_t mceliece_result(void);

/* Begins a command, waits for it, and returns its result. */
uint32_t mceliece_run(uint32_t command, uint32_t length);

/* Copy bytes into a buffer, with zeros up to a whole word, and out of one from any `offset`. */
void mceliece_put(volatile uint32_t *buffer, const uint8_t *bytes, uint32_t length);
void mceliece_get(uint8_t *bytes, const volatile uint32_t *buffer, uint32_t offset, uint32_t length);

/* Zeroes the first `length` bytes of a buffer, and what the engine may write after them. */
void mceliece_wipe(volatile uint32_t *buffer, uint32_t length);
