/* The driver of the engine of add_frodo() or of `litepqc verilog`. It needs no C library. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "addresses.h"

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

/* frodo_start(), frodo_run() and the other functions. Only STIR and HARVEST need a `length`. */
#define LITEPQC_NAME(name) frodo_##name
#define LITEPQC_CLOCK_REGISTERS CSR_FRODO_CLOCK_KHZ_SIZE
#include "declarations.h"
