/* The driver of the engine of add_sike() or of `litepqc verilog`. It needs no C library. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "addresses.h"

/* The three buffers, which take only whole words. The last two have SIKE_SCRATCH_BYTES. */
#define SIKE_PUBLIC_KEY ((volatile uint32_t *)SIKE_BUFFERS_BASE)
#define SIKE_OUTPUT \
    ((volatile uint32_t *)(SIKE_BUFFERS_BASE + SIKE_BUFFERS_SIZE - SIKE_SCRATCH_BYTES))
#define SIKE_INPUT (SIKE_OUTPUT - SIKE_SCRATCH_BYTES / 4)

/* A command is one of the SIKE_OP_ constants, with or without this flag. */
enum { SIKE_SUPPLIED = 1 << CSR_SIKE_COMMAND_SUPPLIED_OFFSET };

/* sike_start(), sike_run() and the other functions. Only STIR and HARVEST need a `length`. */
#define LITEPQC_NAME(name) sike_##name
#define LITEPQC_CLOCK_REGISTERS CSR_SIKE_CLOCK_KHZ_SIZE
#include "declarations.h"
