/* The commands that make a key, or move one out of the device or into it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

void keygen(const char *seed);
void export(const char *which);
void import(const char *which);
void fingerprint(const char *argument);

/* The public key for `encap` or `verify`: the imported one, or else the device's own. If there is
 * none, it prints an error and returns null. */
volatile uint32_t *chosen_public_key(void);
