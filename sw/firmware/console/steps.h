/* Steps of a command. Each prints its own error, and returns whether the command may go on. */
#pragma once

#include "engine.h"

/* Puts `text` in INPUT. Returns its bytes, which must be `least`, or more if `or_more`; else 0. */
uint32_t take_hex(const char *text, const char *name, uint32_t least, bool or_more);

bool has_key(void);

/* Whether a status is OK. */
bool is_ok(uint32_t status);

/* Runs a command in the present form. */
bool run(uint32_t command, uint32_t length, struct outcome *outcome);
