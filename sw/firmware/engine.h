/* The Classic McEliece engine and its buffers, which the console and the link share. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <generated/csr.h>
#include <generated/mem.h>
#include <generated/soc.h>

#define SEED_BYTES 32
#define HASH_BYTES 32

/* The buffers take only whole words. INPUT and OUTPUT may hold secrets; PUBLIC_KEY never does. */
#define PUBLIC_KEY_BYTES (MCELIECE_ROWS * MCELIECE_ROW_STRIDE)
#define SCRATCH_BYTES 16384
#define PUBLIC_KEY ((volatile uint32_t *)BUFFERS_BASE)
#define INPUT ((volatile uint32_t *)(BUFFERS_BASE + BUFFERS_SIZE - 2 * SCRATCH_BYTES))
#define OUTPUT ((volatile uint32_t *)(BUFFERS_BASE + BUFFERS_SIZE - SCRATCH_BYTES))

/* A command is an MCELIECE_OP_ constant and any of these flags. */
enum {
    OPERATION = (1 << CSR_MCELIECE_COMMAND_OPERATION_SIZE) - 1,
    SEMI_SYSTEMATIC = 1 << CSR_MCELIECE_COMMAND_SEMI_SYSTEMATIC_OFFSET,
    CONFIRM = 1 << CSR_MCELIECE_COMMAND_CONFIRM_OFFSET,
    SUPPLIED = 1 << CSR_MCELIECE_COMMAND_SUPPLIED_OFFSET,
};

struct outcome {
    uint32_t status; /* An MCELIECE_STATUS_ constant. */
    uint32_t attempts;
    uint32_t cycles;
};

/* Who may use the keys in the device. Neither side gets to use the other's. */
enum owner { NOBODY, CONSOLE, HOST };
extern enum owner key_owner;

/* If this is true, nothing below may be called. */
extern bool memory_failed;

void engine_start(void);

/* Runs a command on the first `length` bytes of INPUT, and waits for it. */
struct outcome engine_run(uint32_t command, uint32_t length);

/* Whether the noise source passed its tests when it was last used. */
bool engine_noise_works(void);

static inline uint32_t ciphertext_bytes(uint32_t command)
{
    return MCELIECE_SYNDROME_BYTES + (command & CONFIRM ? HASH_BYTES : 0);
}

/* Bytes that a command writes to OUTPUT. */
uint32_t output_bytes(uint32_t command);

/* Zeroes the first `length` bytes of INPUT or OUTPUT, and what the engine may write after them. */
void wipe(volatile uint32_t *buffer, uint32_t length);
