/* The interface of api.h under names of ML-KEM's own, for a program that uses several KEMs. */
#pragma once

#include "mlkem.h"
#include "statuses.h"

#define MLKEM_KEM_ALGNAME MLKEM_SET
#define MLKEM_KEM_PUBLICKEYBYTES MLKEM_PUBLIC_KEY_BYTES
#define MLKEM_KEM_SECRETKEYBYTES MLKEM_SECRET_KEY_BYTES
#define MLKEM_KEM_CIPHERTEXTBYTES MLKEM_CIPHERTEXT_BYTES
#define MLKEM_KEM_BYTES MLKEM_HASH_BYTES

int mlkem_kem_keypair(unsigned char *pk, unsigned char *sk);
int mlkem_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk);
int mlkem_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk);
