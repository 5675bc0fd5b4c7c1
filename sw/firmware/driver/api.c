#include <generated/soc.h>

#ifdef MCELIECE_NAME

#undef CRYPTO_FRODO /* This file is McEliece's, whichever scheme the program has asked for. */
#include "api.h"
#include "mceliece.h"
#include "secrets.h"

#define FORM MCELIECE_SET_FLAGS
#define MOST(a, b) ((a) > (b) ? (a) : (b))
#define SCRATCH_USED \
    MOST(MOST(CRYPTO_SECRETKEYBYTES, MCELIECE_DRAW_BYTES), CRYPTO_CIPHERTEXTBYTES + CRYPTO_BYTES)

static uint32_t run_on_random(uint32_t operation, uint32_t length)
{
    static uint8_t random[MOST(MCELIECE_SEED_BYTES, MCELIECE_DRAW_BYTES)];
    if (!draw(random, length))
        return MCELIECE_STATUS_NOT_SEEDED;
    mceliece_put(MCELIECE_INPUT, random, length);
    erase(random, length);
    return mceliece_run(operation | FORM | MCELIECE_SUPPLIED, length);
}

static uint32_t run_on(uint32_t operation, const uint8_t *bytes, uint32_t length)
{
    mceliece_put(MCELIECE_INPUT, bytes, length);
    return mceliece_run(operation | FORM, length);
}

/* Hands over the secret at `offset` in the output, and wipes. A locked key is not ours to wipe. */
static int finish(uint32_t status, uint8_t *secret, uint32_t offset, uint32_t length)
{
    if (status)
        erase(secret, length);
    else
        mceliece_get(secret, MCELIECE_OUTPUT, offset, length);
    if (!(mceliece_status_read() >> CSR_MCELIECE_STATUS_LOCKED_OFFSET & 1))
        mceliece_run(MCELIECE_OP_ZEROIZE, 0);
    mceliece_wipe(MCELIECE_INPUT, SCRATCH_USED);
    mceliece_wipe(MCELIECE_OUTPUT, SCRATCH_USED);
    return status;
}

static volatile uint32_t *row(uint32_t index)
{
    return MCELIECE_PUBLIC_KEY + index * (MCELIECE_ROW_STRIDE / 4);
}

int crypto_kem_keypair(unsigned char *pk, unsigned char *sk)
{
    mceliece_start_once();
    uint32_t status = run_on_random(MCELIECE_OP_KEYGEN, MCELIECE_SEED_BYTES);
    if (!status)
        status = mceliece_run(MCELIECE_OP_EXPORT_KEY, 0);
    for (uint32_t k = 0; !status && k < MCELIECE_ROWS; k++)
        mceliece_get(pk + k * MCELIECE_ROW_BYTES, row(k), 0, MCELIECE_ROW_BYTES);
    return finish(status, sk, 0, CRYPTO_SECRETKEYBYTES);
}

int crypto_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk)
{
    uint32_t status;
    mceliece_start_once();
    for (uint32_t k = 0; k < MCELIECE_ROWS; k++)
        mceliece_put(row(k), pk + k * MCELIECE_ROW_BYTES, MCELIECE_ROW_BYTES);
    do
        status = run_on_random(MCELIECE_OP_ENCAP, MCELIECE_DRAW_BYTES);
    while (status == MCELIECE_STATUS_RANDOM_EXHAUSTED);
    if (status)
        erase(ct, CRYPTO_CIPHERTEXTBYTES);
    else
        mceliece_get(ct, MCELIECE_OUTPUT, 0, CRYPTO_CIPHERTEXTBYTES);
    return finish(status, ss, CRYPTO_CIPHERTEXTBYTES, CRYPTO_BYTES);
}

int crypto_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk)
{
    mceliece_start_once();
    uint32_t status = run_on(MCELIECE_OP_LOAD_KEY, sk, CRYPTO_SECRETKEYBYTES);
    if (!status)
        status = run_on(MCELIECE_OP_DECAP, ct, CRYPTO_CIPHERTEXTBYTES);
    return finish(status, ss, 0, CRYPTO_BYTES);
}

#endif
