#include <generated/soc.h>

#ifdef MCELIECE_NAME

#undef CRYPTO_FRODO /* This file is McEliece's, whichever scheme the program has asked for. */
#include "api.h"
#include "mceliece_checks.h"

#define FORM MCELIECE_SET_FLAGS
#define MOST(a, b) ((a) > (b) ? (a) : (b))
#define SCRATCH_USED \
    MOST(MOST(CRYPTO_SECRETKEYBYTES, MCELIECE_DRAW_BYTES), CRYPTO_CIPHERTEXTBYTES + CRYPTO_BYTES)

#define DRIVER(name) mceliece_##name
#define ENGINE(name) MCELIECE_##name
#include "kem_calls.h"

static uint32_t run_on_random(uint32_t operation, uint32_t length)
{
    static uint8_t random[MOST(MCELIECE_SEED_BYTES, MCELIECE_DRAW_BYTES)];
    if (!draw(random, length))
        return MCELIECE_STATUS_NOT_SEEDED;
    mceliece_put(MCELIECE_INPUT, random, length);
    erase(random, length);
    return mceliece_run(operation | FORM | MCELIECE_SUPPLIED, length);
}

static uint32_t encapsulate(void)
{
    uint32_t status;
    do
        status = run_on_random(MCELIECE_OP_ENCAP, MCELIECE_DRAW_BYTES);
    while (status == MCELIECE_STATUS_RANDOM_EXHAUSTED);
    return status;
}

static volatile uint32_t *row(uint32_t index)
{
    return MCELIECE_PUBLIC_KEY + index * (MCELIECE_ROW_STRIDE / 4);
}

int crypto_kem_keypair(unsigned char *pk, unsigned char *sk)
{
    uint32_t status = begin(true) ?: run_on_random(MCELIECE_OP_KEYGEN, MCELIECE_SEED_BYTES)
                   ?: export_key();
    for (uint32_t k = 0; !status && k < MCELIECE_ROWS; k++)
        mceliece_get(pk + k * MCELIECE_ROW_BYTES, row(k), 0, MCELIECE_ROW_BYTES);
    return finish(status, sk, 0, CRYPTO_SECRETKEYBYTES);
}

int crypto_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk)
{
    begin(false);
    uint32_t status = put_public_key(pk, MCELIECE_ROWS, MCELIECE_ROW_BYTES, MCELIECE_ROW_STRIDE)
                   ?: encapsulate();
    if (status)
        erase(ct, CRYPTO_CIPHERTEXTBYTES);
    else
        mceliece_get(ct, MCELIECE_OUTPUT, 0, CRYPTO_CIPHERTEXTBYTES);
    return finish(status, ss, CRYPTO_CIPHERTEXTBYTES, CRYPTO_BYTES);
}

int crypto_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk)
{
    uint32_t status = begin(true) ?: load_key(sk);
    if (!status) {
        mceliece_put(MCELIECE_INPUT, ct, CRYPTO_CIPHERTEXTBYTES);
        status = mceliece_run(MCELIECE_OP_DECAP | FORM, CRYPTO_CIPHERTEXTBYTES);
    }
    return finish(status, ss, 0, CRYPTO_BYTES);
}

#endif
