#include "engines.h"

#ifdef FRODO_NAME

#include "frodo_api.h"
#include "frodo_checks.h"

#define DRIVER(name) frodo_##name
#define ENGINE(name) FRODO_##name
#define KEM_CALL(name) frodo_kem_##name
#define SEED_BYTES FRODO_SEED_BYTES(FRODO_SET_FLAGS)
#define RANDOM_BYTES FRODO_RANDOM_BYTES(FRODO_SET_FLAGS)
#define CIPHERTEXT_BYTES FRODO_KEM_CIPHERTEXTBYTES
#define DRAWS_AGAIN(status) false
#include "kem_calls.h"

#endif
