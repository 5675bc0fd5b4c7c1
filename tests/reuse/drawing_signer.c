/* Signs and verifies through the driver. test_qtesla.py checks what it prints. */
#include <stdio.h>

#include "qtesla.h"

static uint8_t seed[QTESLA_SEED_BYTES], signature[QTESLA_SIGNATURE_BYTES];
static uint8_t key[QTESLA_PUBLIC_KEY_BYTES], secret_key[QTESLA_SECRET_KEY_BYTES];
static uint8_t message[QTESLA_SCRATCH_BYTES + 5];

int main(void)
{
    for (size_t k = 0; k < sizeof message; k++)
        message[k] = k;
    bool failed = qtesla_keygen(key, secret_key, seed) || qtesla_keygen(key, 0, 0)
               || qtesla_sign(signature, message, 5, 0) || qtesla_verify(key, signature, message, 5)
               || qtesla_verify(key, signature, message, 4) != QTESLA_STATUS_BAD_SIGNATURE
               || qtesla_load_key(secret_key);
    secret_key[0] ^= 1;
    failed = failed || qtesla_load_key(secret_key) != QTESLA_STATUS_BAD_KEY
          || qtesla_sign(signature, message, sizeof message, seed);
    for (size_t k = 0; k < sizeof signature; k++)
        printf("%02x", signature[k]);
    printf(failed ? "\na call failed\n" : "\nthe verdicts agree\n");
    return 0;
}
