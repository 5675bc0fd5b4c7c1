#include "engines.h"

#ifdef MLKEM_NAME

#include "mlkem_api.h"
#include "mlkem_checks.h"

#define DRIVER(name) mlkem_##name
#define ENGINE(name) MLKEM_##name
#define KEM_CALL(name) mlkem_kem_##name
#define SEED_BYTES MLKEM_SEED_BYTES
#define RANDOM_BYTES MLKEM_RANDOM_BYTES
#define CIPHERTEXT_BYTES MLKEM_KEM_CIPHERTEXTBYTES
#define DRAWS_AGAIN(status) false
#include "kem_calls.h"

#endif
