/* The lines with which the console answers. */
#pragma once

#include <stdint.h>

#include "platform/serial.h"

void print_number(const char *label, uint32_t value);

/* Prints `length` bytes of OUTPUT in hex, from `offset` on. */
void print_output(const char *label, uint32_t offset, uint32_t length);

/* Prints an export of this `form`, whose `kind` is such as " PUBLIC KEY".
 * False if it was interrupted. */
bool print_export(uint32_t form, const char *kind, const struct rows *rows);

/* Explains a status of the engine other than OK. */
void print_status(uint32_t status);

/* Tells which test has failed. */
void print_fault(void);
