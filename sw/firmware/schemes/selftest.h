/* Known answers through key generation, encapsulation and decapsulation. */
#pragma once

#include <generated/soc.h>
#include <stdbool.h>

#define HAS_SELF_TEST (MCELIECE_HAS_KEYGEN && MCELIECE_HAS_ENCAP && MCELIECE_HAS_DECAP)

/* Overwrites the key and the buffers, so there must be no key to lose. It reports its outcome. */
bool selftest(void);
