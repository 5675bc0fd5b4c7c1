/* Known answers through key generation, encapsulation and decapsulation. */
#pragma once

#include <stdbool.h>

/* Overwrites the key and the buffers, so there must be no key to lose. Failure sets `fault`. */
bool selftest(void);
