/* Keys as base64. No branch or address here depends on the value of a byte of data. */
#pragma once

#include <stdbool.h>

#include "platform/serial.h"

/* Prints lines of base64, and asks after each whether to `stop`. False if it was stopped. */
bool print_base64(const struct rows *rows, bool (*stop)(void));

/* Fills `rows` and their padding from the serial line, and prints dots as it goes. It stops before
 * a dash, a colon, Ctrl-C or a frame, and returns whether just enough digits came. It leaves any
 * wrong digit for a checksum to find. */
bool read_base64(const struct rows *rows);
