/* The checks of FrodoKEM's keys, for frodo_api.c and for the console. */
#pragma once

#include "frodo.h"

#define FRODO_CAN_CHECK (FRODO_HAS_ENCAP && FRODO_HAS_DECAP)

/* frodo_load_checked(). A wrong hash always spoils an exchange. One wrong entry of S goes unseen in
 * at most one exchange of 2^16. */
#define CHECK_NAME(name) frodo_##name
#define CHECK_CONSTANT(name) FRODO_##name
#define CHECK_KEY_OFFSET FRODO_HASH_BYTES
#define CHECK_RANDOM_BYTES FRODO_RANDOM_BYTES(0)
#define CHECK_CIPHERTEXT_BYTES FRODO_CIPHERTEXT_BYTES(0)
#include "exchange_check.h"
