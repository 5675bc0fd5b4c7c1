/* The checks of ML-KEM's keys, for mlkem_api.c and for the console. */
#pragma once

#include "mlkem.h"

#define MLKEM_CAN_CHECK (MLKEM_HAS_ENCAP && MLKEM_HAS_DECAP)

/* mlkem_load_checked(). The engine itself refuses a wrong hash. A wrong entry of s goes unseen in
 * an exchange only if both numbers that it multiplies are zero. */
#define CHECK_NAME(name) mlkem_##name
#define CHECK_CONSTANT(name) MLKEM_##name
#define CHECK_KEY_OFFSET MLKEM_VECTOR_BYTES
#define CHECK_RANDOM_BYTES MLKEM_RANDOM_BYTES
#define CHECK_CIPHERTEXT_BYTES MLKEM_CIPHERTEXT_BYTES
#include "exchange_check.h"
