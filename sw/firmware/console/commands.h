/* The console's commands. docs/console.md describes them. */
#pragma once

struct command {
    const char *name;
    void (*run)(const char *argument);
    enum { NO_ARGUMENT, PUBLIC_ARGUMENT, SECRET_ARGUMENT } argument;
    const char *help; /* What follows its name in the list of commands. */
};

/* The last has no name. */
extern const struct command COMMANDS[];
