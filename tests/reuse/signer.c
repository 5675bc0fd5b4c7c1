/* Signs and verifies through the driver. test_xmss.py checks what it prints. */
#include <stdio.h>

#include "xmss.h"

static uint8_t seed[XMSS_SEED_BYTES], key[XMSS_PUBLIC_KEY_BYTES], signature[XMSS_SIGNATURE_BYTES];
static uint8_t message[XMSS_SCRATCH_BYTES + 5];

static void show(const char *name, const uint8_t *bytes, size_t length)
{
    printf("%s = ", name);
    while (length--)
        printf("%02x", *bytes++);
    printf("\n");
}

int main(void)
{
    uint64_t next = 0;
    for (size_t k = 0; k < sizeof seed; k++)
        seed[k] = k;
    for (size_t k = 0; k < sizeof message; k++)
        message[k] = k;
    bool failed = xmss_keygen(key, 0) || xmss_sign(signature, message, 5)
               || xmss_keygen(key, seed) != KEY_IN_THE_WAY || xmss_run(XMSS_OP_ZEROIZE, 0)
               || xmss_keygen(key, seed)
               || xmss_sign(signature, message, 5) != XMSS_STATUS_BAD_INDEX || xmss_skip_to(6)
               || xmss_sign(signature, message, sizeof message) || xmss_next_index(&next)
               || next != 7 || xmss_skip_to(6) != XMSS_STATUS_BAD_INDEX
               || xmss_verify(key, signature, message, sizeof message)
               || xmss_verify(key, signature, message, 5) != XMSS_STATUS_BAD_SIGNATURE;
    show("pk", key, sizeof key);
    show("signature", signature, sizeof signature);
    printf(failed ? "a call failed\n" : "the verdicts agree\n");
    return 0;
}
