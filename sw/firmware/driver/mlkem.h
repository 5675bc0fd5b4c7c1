/* The driver of the engine of add_mlkem() or of `litepqc verilog`. It needs no C library. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "addresses.h"

/* The three buffers, which take only whole words. The last two have MLKEM_SCRATCH_BYTES. */
#define MLKEM_PUBLIC_KEY ((volatile uint32_t *)MLKEM_BUFFERS_BASE)
#define MLKEM_OUTPUT \
    ((volatile uint32_t *)(MLKEM_BUFFERS_BASE + MLKEM_BUFFERS_SIZE - MLKEM_SCRATCH_BYTES))
#define MLKEM_INPUT (MLKEM_OUTPUT - MLKEM_SCRATCH_BYTES / 4)

/* A command is an MLKEM_OP_ constant, with or without this flag. */
enum { MLKEM_SUPPLIED = 1 << CSR_MLKEM_COMMAND_SUPPLIED_OFFSET };

/* The sizes that engines.h lacks. A shared secret is a hash. */
#define MLKEM_HASH_BYTES 32
#define MLKEM_SEED_BYTES 64
#define MLKEM_RANDOM_BYTES 32

/* mlkem_start(), mlkem_run() and the other functions. Only STIR and HARVEST need a `length`. */
#define LITEPQC_NAME(name) mlkem_##name
#define LITEPQC_CLOCK_REGISTERS CSR_MLKEM_CLOCK_KHZ_SIZE
#include "declarations.h"
