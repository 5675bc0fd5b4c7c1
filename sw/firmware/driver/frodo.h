/* The driver of the engine that add_frodo() puts in a LiteX SoC. It needs no C library. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <generated/csr.h>
#include <generated/mem.h>
#include <generated/soc.h>

/* The three buffers, which take only whole words. The last two have FRODO_SCRATCH_BYTES. */
#define FRODO_PUBLIC_KEY ((volatile uint32_t *)FRODO_BUFFERS_BASE)
#define FRODO_OUTPUT \
    ((volatile uint32_t *)(FRODO_BUFFERS_BASE + FRODO_BUFFERS_SIZE - FRODO_SCRATCH_BYTES))
#define FRODO_INPUT (FRODO_OUTPUT - FRODO_SCRATCH_BYTES / 4)

/* A command is a FRODO_OP_ constant and any of these flags. */
enum {
    FRODO_EPHEMERAL = 1 << CSR_FRODO_COMMAND_EPHEMERAL_OFFSET,
    FRODO_SUPPLIED = 1 << CSR_FRODO_COMMAND_SUPPLIED_OFFSET,
};

/* The sizes that depend on whether a `command` is FRODO_EPHEMERAL. */
#define FRODO_SALT_BYTES(command) ((command) & FRODO_EPHEMERAL ? 0 : 2 * FRODO_HASH_BYTES)
#define FRODO_SEED_BYTES(command) (((command) & FRODO_EPHEMERAL ? 2 : 3) * FRODO_HASH_BYTES + 16)
#define FRODO_RANDOM_BYTES(command) (FRODO_HASH_BYTES + FRODO_SALT_BYTES(command))
#define FRODO_CIPHERTEXT_BYTES(command) (FRODO_PACKED_BYTES + FRODO_SALT_BYTES(command))

/* Readies the engine and wipes its input and output. Call it first, once any SDRAM works. */
void frodo_start(void);

/* The same, but only at its first call. */
void frodo_start_once(void);

/* The clock whose cycles the engine counts. One of its own is known 200 microseconds after that. */
static inline uint32_t frodo_clock_khz(void)
{
#ifdef CSR_FRODO_CLOCK_KHZ_ADDR
    return frodo_clock_khz_read();
#else
    return CONFIG_CLOCK_FREQUENCY / 1000;
#endif
}

/* Begins a command on FRODO_INPUT. Only STIR and HARVEST need a `length`. */
void frodo_begin(uint32_t command, uint32_t length);

bool frodo_busy(void);

/* The FRODO_STATUS_ constant of the last command that ended. */
uint32_t frodo_result(void);

/* Begins a command, waits for it, and returns its result. */
uint32_t frodo_run(uint32_t command, uint32_t length);

/* Copy bytes into a buffer, with zeros up to a whole word, and out of one from any `offset`. */
void frodo_put(volatile uint32_t *buffer, const uint8_t *bytes, uint32_t length);
void frodo_get(uint8_t *bytes, const volatile uint32_t *buffer, uint32_t offset, uint32_t length);

/* Zeroes the first `length` bytes of a buffer, and what the engine may write after them. */
void frodo_wipe(volatile uint32_t *buffer, uint32_t length);
