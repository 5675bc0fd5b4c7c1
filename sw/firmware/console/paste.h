/* Reads what `export` has printed, as someone pastes it. Nothing is echoed. */
#pragma once

#include "console/editor.h"
#include "platform/serial.h"
#include "schemes/schemes.h"

/* Whether a KEM's ciphertexts are pasted, since in hex they do not fit a line. */
#define CIPHERTEXT_DIGITS (2 * (scheme->longest_output - scheme->shared_secret_bytes))
#define LONG_CIPHERTEXTS (IS_A(KEM) && sizeof "decap" + CIPHERTEXT_DIGITS > LINE_CHARACTERS)

/* Fills `rows` with the key, whose `kind` is "public" or "secret". Returns the number of its form,
 * or -1 after printing an error. It overwrites the editor's `line`. */
int read_key_export(const char *kind, const struct rows *rows);

/* The same for a "ciphertext" or a "signature" of the present form. Returns whether it is whole. */
bool read_long_export(const char *kind, const struct rows *rows);
