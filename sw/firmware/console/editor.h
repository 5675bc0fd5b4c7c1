/* The console's line editor. */
#pragma once

#include <stdbool.h>

enum edit {
    EDIT_ENTERED,
    EDIT_TOO_LONG,
    EDIT_CANCELLED,
    EDIT_LINK, /* A host has taken the line. */
};

#define LINE_CHARACTERS 767

/* Reads and echoes one line of printable ASCII. */
enum edit read_line(char line[LINE_CHARACTERS + 1]);

/* Whether Ctrl-C is the next key, which it then takes. */
bool cancelled(void);

/* Whether Ctrl-C or a host wants a long printout to end. */
bool interrupted(void);
