/* Reads what `export` has printed, as someone pastes it. Nothing is echoed. */
#pragma once

#include "platform/serial.h"

/* Fills `rows` with the key, whose `kind` is "public" or "secret". Returns the index of its form,
 * or -1 after printing an error. It overwrites the editor's `line`. */
int read_key_export(const char *kind, const struct rows *rows);

/* The same for a ciphertext, which must have the present form. Returns whether it came whole. */
bool read_ciphertext_export(const struct rows *rows);
