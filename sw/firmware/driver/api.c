#include "engines.h"

#ifdef MCELIECE_NAME

#undef CRYPTO_FRODO /* This file is McEliece's, whichever scheme the program has asked for. */
#undef CRYPTO_MLKEM
#include "api.h"
#include "mceliece_checks.h"

#define DRIVER(name) mceliece_##name
#define ENGINE(name) MCELIECE_##name
#define KEM_CALL(name) crypto_kem_##name
#define SEED_BYTES MCELIECE_SEED_BYTES
#define RANDOM_BYTES MCELIECE_DRAW_BYTES
#define CIPHERTEXT_BYTES MCELIECE_CIPHERTEXT_BYTES
#define DRAWS_AGAIN(status) ((status) == MCELIECE_STATUS_RANDOM_EXHAUSTED)
#include "kem_calls.h"

#endif
