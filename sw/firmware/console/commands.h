/* The console's commands. docs/reference/console.md describes them. */
#pragma once

#include "schemes/schemes.h"

enum { NO_ARGUMENT, PUBLIC_ARGUMENT, SECRET_ARGUMENT };

struct command {
    const char *name;
    void (*run)(const char *argument);
    uint8_t argument, kinds;
    const char *help; /* What follows its name in the list of commands. */
};

/* The last has no name. */
extern const struct command COMMANDS[];

/* Whether the scheme in use has it. */
static inline bool is_offered(const struct command *command)
{
    return KINDS == KEM || command->kinds & scheme->kind;
}
