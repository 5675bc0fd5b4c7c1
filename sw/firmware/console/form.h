/* The set that the console's commands use: a scheme, and a form of it such as f or pc. */
#pragma once

#include "schemes/schemes.h"

/* The present form of each scheme, by its number. */
extern uint32_t forms[SCHEME_COUNT];

#define PRESENT_FORM (forms[scheme_index])

/* The same, as flags of a command. */
static inline uint32_t form_flags(void) { return PRESENT_FORM * FORM; }

/* The next word of `text` if its first names a set of the scheme in use, whose form is `form`. */
const char *after_set(const char *text, uint32_t *form);

/* Prints the name of the set that has this form of the scheme in use. */
void print_set(uint32_t form);
