/* The tests whose failure ends all work. */
#pragma once

/* Each value is how often the LED flashes. A single flash would look like the blink of booting. */
enum fault { NO_FAULT, DATA_LINES_FAILED = 2, ADDRESS_LINES_FAILED, SELF_TEST_FAILED };

extern enum fault fault;

/* Sets `fault`, and has the LED show it, or else that the board is ready. */
void report_tests(enum fault outcome);
