/* The form of the code, such as f or pc, that the console's commands use. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <generated/soc.h>

#define FORMS (MCELIECE_HAS_CONFIRM ? 4u : 2u)

/* The present one. Bit 0 stands for f, and bit 1 for pc. */
extern uint32_t form;

/* The same, as flags of a command. */
uint32_t form_flags(void);

/* Changes to the form of the set called `name`. False if this device has no such set. */
bool choose_form(const char *name);

/* Prints the name of the set that has the form `index`. */
void print_set(uint32_t index);
