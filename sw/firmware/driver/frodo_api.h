/* The interface of api.h under names of FrodoKEM's own, for a program that uses several KEMs. */
#pragma once

#include "frodo.h"
#include "statuses.h"

#define FRODO_KEM_ALGNAME FRODO_SET
#define FRODO_KEM_PUBLICKEYBYTES FRODO_PUBLIC_KEY_BYTES
#define FRODO_KEM_SECRETKEYBYTES FRODO_SECRET_KEY_BYTES
#define FRODO_KEM_CIPHERTEXTBYTES FRODO_CIPHERTEXT_BYTES(FRODO_SET_FLAGS)
#define FRODO_KEM_BYTES FRODO_HASH_BYTES

int frodo_kem_keypair(unsigned char *pk, unsigned char *sk);
int frodo_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk);
int frodo_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk);
