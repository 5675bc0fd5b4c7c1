/* The form of the code, such as f or pc, that the console's commands use. */
#pragma once

#include <stdint.h>

#include <generated/soc.h>

#define FORMS (MCELIECE_HAS_CONFIRM ? 4u : 2u)

/* The present one. Bit 0 stands for f, and bit 1 for pc. */
extern uint32_t form;

/* The same, as flags of a command. */
uint32_t form_flags(void);

/* The next word of `text` if its first names a set of this device, whose form is then `index`. */
const char *after_set(const char *text, uint32_t *index);

/* Prints the name of the set that has the form `index`. */
void print_set(uint32_t index);
