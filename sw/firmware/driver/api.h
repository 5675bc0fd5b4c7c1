/* The KEM interface of NIST and PQClean, for the set that the SoC was built for.
 *
 * Each call returns 0, or else a status and zeros in place of any secret. It overwrites the buffers,
 * and ends by wiping them and the engine. Randomness comes from randombytes(), in the reference
 * implementation's requests, so a program that brings its own for known answers gives those answers.
 *
 * A key that the program has left in the engine, or a lock, is never wiped. While there is such a
 * key, a call that would replace it returns KEY_IN_THE_WAY. Its public half stays in the buffer too,
 * unless two such keys do not fit, as from mceliece6688128 up.
 *
 * A blank public key or an unsound secret key gives KEY_IS_DAMAGED. The engine checks a secret key
 * unless it is the last one that was made or checked. That takes KEYGEN for Classic McEliece and
 * ENCAP for FrodoKEM, so a build without it gives BAD_OPERATION. To leave out both checks, compile
 * the driver with CRYPTO_UNCHECKED defined.
 *
 * In a SoC that has both schemes this is Classic McEliece, unless CRYPTO_FRODO is defined.
 */
#pragma once

#include <generated/soc.h>

#include "statuses.h"

#if defined MCELIECE_NAME && !defined CRYPTO_FRODO

#define CRYPTO_ALGNAME MCELIECE_SET
#define CRYPTO_PUBLICKEYBYTES (MCELIECE_ROWS * MCELIECE_ROW_BYTES)
#define CRYPTO_SECRETKEYBYTES MCELIECE_SECRET_KEY_BYTES
#define CRYPTO_CIPHERTEXTBYTES MCELIECE_CIPHERTEXT_BYTES
#define CRYPTO_BYTES 32

int crypto_kem_keypair(unsigned char *pk, unsigned char *sk);
int crypto_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk);
int crypto_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk);

#else

#include "frodo_api.h"

#define CRYPTO_ALGNAME FRODO_KEM_ALGNAME
#define CRYPTO_PUBLICKEYBYTES FRODO_KEM_PUBLICKEYBYTES
#define CRYPTO_SECRETKEYBYTES FRODO_KEM_SECRETKEYBYTES
#define CRYPTO_CIPHERTEXTBYTES FRODO_KEM_CIPHERTEXTBYTES
#define CRYPTO_BYTES FRODO_KEM_BYTES

#define crypto_kem_keypair frodo_kem_keypair
#define crypto_kem_enc frodo_kem_enc
#define crypto_kem_dec frodo_kem_dec

#endif
