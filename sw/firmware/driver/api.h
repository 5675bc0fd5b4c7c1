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
 * ENCAP for the others, so a build without it gives BAD_OPERATION. To leave out both checks, compile
 * the driver with CRYPTO_UNCHECKED defined. A key that FIPS 203 refuses gives MLKEM_STATUS_BAD_KEY
 * even then.
 *
 * In a SoC with several KEMs this is the first of Classic McEliece, FrodoKEM and ML-KEM, unless
 * CRYPTO_FRODO or CRYPTO_MLKEM is defined.
 */
#pragma once

#include "engines.h"
#include "statuses.h"

#if defined MCELIECE_NAME && !defined CRYPTO_FRODO && !defined CRYPTO_MLKEM

#define CRYPTO_ALGNAME MCELIECE_SET
#define CRYPTO_PUBLICKEYBYTES (MCELIECE_ROWS * MCELIECE_ROW_BYTES)
#define CRYPTO_SECRETKEYBYTES MCELIECE_SECRET_KEY_BYTES
#define CRYPTO_CIPHERTEXTBYTES MCELIECE_CIPHERTEXT_BYTES
#define CRYPTO_BYTES 32

int crypto_kem_keypair(unsigned char *pk, unsigned char *sk);
int crypto_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk);
int crypto_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk);

#elif defined CRYPTO_MLKEM || (defined MLKEM_NAME && !defined FRODO_NAME && !defined CRYPTO_FRODO)

#include "mlkem_api.h"

#define CRYPTO_ALGNAME MLKEM_KEM_ALGNAME
#define CRYPTO_PUBLICKEYBYTES MLKEM_KEM_PUBLICKEYBYTES
#define CRYPTO_SECRETKEYBYTES MLKEM_KEM_SECRETKEYBYTES
#define CRYPTO_CIPHERTEXTBYTES MLKEM_KEM_CIPHERTEXTBYTES
#define CRYPTO_BYTES MLKEM_KEM_BYTES

#define crypto_kem_keypair mlkem_kem_keypair
#define crypto_kem_enc mlkem_kem_enc
#define crypto_kem_dec mlkem_kem_dec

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
