/* Reads what `export` has printed, as someone pastes it. Nothing is echoed. */
#pragma once

#include "platform/serial.h"

/* Fills `rows` with the key, whose `kind` is "public" or "secret". Returns the index of its form,
 * or -1 after printing an error. It overwrites the editor's `line`. */
int read_key_export(const char *kind, const struct rows *rows);

/* The same for a "ciphertext" or a "signature" of the present form. Returns whether it is whole. */
bool read_long_export(const char *kind, const struct rows *rows);
