/* The console's commands. docs/console.md describes them. */
#pragma once

#include <stdbool.h>

struct command {
    const char *name;
    void (*run)(const char *argument);
    bool takes_argument;
    const char *help; /* What follows its name in the list of commands. */
};

/* The last has no name. */
extern const struct command COMMANDS[];
