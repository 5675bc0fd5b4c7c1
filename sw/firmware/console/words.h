/* The words of a console line. Their case is ignored. */
#pragma once

#include <stdbool.h>

const char *skip_spaces(const char *text);

/* What follows `prefix` in `text`, or null if it does not begin so. */
const char *after(const char *text, const char *prefix);

/* The next word of `text` if its first is `word`, or null. */
const char *after_word(const char *text, const char *word);

bool is_word(const char *text, const char *word);
