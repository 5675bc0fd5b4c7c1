/* The text console of docs/reference/console.md. */
#pragma once

#include <stdbool.h>

/* Prints the banner. */
void console_start(void);

/* Runs commands until a host takes the line. */
void console_serve(bool prompt_first);
