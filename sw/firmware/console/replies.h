/* The lines with which the console answers. */
#pragma once

#include <stdint.h>

#include "console/text.h"
#include "platform/serial.h"
#include "schemes/schemes.h"

void print_number(const char *label, uint32_t value);

/* Prints `length` bytes of OUTPUT in hex, from `offset` on. */
void print_output(const char *label, uint32_t offset, uint32_t length);

/* Prints an export of this `form`, whose `kind` is such as " PUBLIC KEY".
 * False if it was interrupted. */
bool print_export(uint32_t form, const char *kind, const struct rows *rows);

/* Explains a status of the engine other than OK. */
void print_status(uint32_t status);

/* Says what a research scheme is, for a command that `makes_key` or else uses one. */
static inline void print_notice(bool makes_key)
{
    (void)makes_key;
    if (NOTICE(makes_key))
        print(NOTICE(makes_key));
}

/* Tells which test has failed. */
void print_fault(void);
