/* The driver of the engine of add_mceliece() or of `litepqc verilog`. It needs no C library. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "addresses.h"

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

/* mceliece_start(), mceliece_run() and the other functions. */
#define LITEPQC_NAME(name) mceliece_##name
#define LITEPQC_CLOCK_REGISTERS CSR_MCELIECE_CLOCK_KHZ_SIZE
#include "declarations.h"
