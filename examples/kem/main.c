/* A key exchange by the interface of NIST and PQClean. Nothing here knows of the hardware. */
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "api.h"

static void show(const char *name, const uint8_t *bytes, size_t length)
{
    printf("%s = ", name);
    while (length--)
        printf("%02x", *bytes++);
    printf("\n");
}

int main(void)
{
    static uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES];
    uint8_t ct[CRYPTO_CIPHERTEXTBYTES], sent[CRYPTO_BYTES], received[CRYPTO_BYTES];

    if (crypto_kem_keypair(pk, sk) || crypto_kem_enc(ct, sent, pk)
        || crypto_kem_dec(received, ct, sk)) {
        printf("%s failed\n", CRYPTO_ALGNAME);
        return 1;
    }
    show("ct", ct, sizeof ct);
    show("ss", sent, sizeof sent);
    printf("%s: the secrets %s\n", CRYPTO_ALGNAME,
           memcmp(sent, received, sizeof sent) ? "differ" : "agree");
    return 0;
}
