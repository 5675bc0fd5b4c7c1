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

extern char line[LINE_CHARACTERS + 1];

/* Reads one `line` of printable ASCII. */
enum edit read_line(bool echo);

/* Has the up arrow recall this `line`, which must hold no secret. */
void remember_line(void);

/* Whether Ctrl-C is the next key, which it then takes. */
bool cancelled(void);

/* Whether Ctrl-C or a host wants a long printout to end. */
bool interrupted(void);
