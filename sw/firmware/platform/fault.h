/* The tests whose failure ends all work. */
#pragma once

#include <generated/soc.h>

/* Each value is how often the LED flashes. A single flash would look like the blink of booting. */
enum fault {
    NO_FAULT,
    DATA_LINES_FAILED = 2,
    ADDRESS_LINES_FAILED,
    SELF_TEST_FAILED,
    LEVELLING_FAILED = 6, /* Five flashes are the noise source's. */
};

extern enum fault fault;

#ifdef SDRAM_IS_DDR3
#define FAILED_LEVELLING (fault == LEVELLING_FAILED)
#else
#define FAILED_LEVELLING 0
#endif

/* What follows the news that the SDRAM has failed. */
#if defined SDRAM_BURST && SDRAM_BURST > 1
#define SDRAM_ADVICE "; try a build with --sdram-rate 1:1"
#else
#define SDRAM_ADVICE ""
#endif

/* Sets `fault`, and has the LED show it, or else that the board is ready. */
void report_tests(enum fault outcome);
