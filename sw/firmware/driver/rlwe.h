/* The driver of the engine of add_rlwe() or of `litepqc verilog`. It needs no C library. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "addresses.h"

/* The three buffers, which take only whole words. The last two have RLWE_SCRATCH_BYTES. */
#define RLWE_PUBLIC_KEY ((volatile uint32_t *)RLWE_BUFFERS_BASE)
#define RLWE_OUTPUT \
    ((volatile uint32_t *)(RLWE_BUFFERS_BASE + RLWE_BUFFERS_SIZE - RLWE_SCRATCH_BYTES))
#define RLWE_INPUT (RLWE_OUTPUT - RLWE_SCRATCH_BYTES / 4)

/* A command is one of the RLWE_OP_ constants, with or without this flag. */
enum { RLWE_SUPPLIED = 1 << CSR_RLWE_COMMAND_SUPPLIED_OFFSET };

/* rlwe_start(), rlwe_run() and the other functions. Only STIR and HARVEST need a `length`. */
#define LITEPQC_NAME(name) rlwe_##name
#define LITEPQC_CLOCK_REGISTERS CSR_RLWE_CLOCK_KHZ_SIZE
#include "declarations.h"
