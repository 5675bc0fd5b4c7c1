/* The KEM interface of NIST and PQClean, for the set that the SoC was built for.
 *
 * Each call returns 0, or else an MCELIECE_STATUS_ constant and zeros in place of any secret. It
 * ends by wiping the buffers, and the engine unless that is locked. Randomness comes from
 * randombytes(), in the reference implementation's requests, so a program that brings its own for
 * known answers gives those answers.
 */
#pragma once

#include <generated/soc.h>

#define CRYPTO_ALGNAME MCELIECE_SET
#define CRYPTO_PUBLICKEYBYTES (MCELIECE_ROWS * MCELIECE_ROW_BYTES)
#define CRYPTO_SECRETKEYBYTES MCELIECE_SECRET_KEY_BYTES
#define CRYPTO_CIPHERTEXTBYTES MCELIECE_CIPHERTEXT_BYTES
#define CRYPTO_BYTES 32

int crypto_kem_keypair(unsigned char *pk, unsigned char *sk);
int crypto_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk);
int crypto_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk);
