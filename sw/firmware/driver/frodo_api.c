#include <generated/soc.h>

#ifdef FRODO_NAME

#include "frodo_api.h"
#include "secrets.h"

#define FORM FRODO_SET_FLAGS
#define HARVEST_BYTES 512
#define STIR_BYTES 32

static uint32_t run_on(uint32_t command, const uint8_t *bytes, uint32_t length)
{
    frodo_put(FRODO_INPUT, bytes, length);
    return frodo_run(command | FORM, length);
}

static uint32_t run_on_random(uint32_t operation, uint32_t length)
{
    static uint8_t random[FRODO_SEED_BYTES(0)]; /* No request is longer. */
    if (!draw(random, length))
        return FRODO_STATUS_NOT_SEEDED;
    uint32_t status = run_on(operation | FRODO_SUPPLIED, random, length);
    erase(random, length);
    return status;
}

/* A masked engine needs its generator. Only without noise is the program asked for a seed. */
static uint32_t seed_masks(void)
{
    if (!FRODO_MASKED || frodo_run(FRODO_OP_HARVEST, HARVEST_BYTES) == FRODO_STATUS_OK)
        return FRODO_STATUS_OK;
    return run_on_random(FRODO_OP_STIR, STIR_BYTES);
}

/* Hands over the secret at `offset` in the output, and wipes. A locked key is not ours to wipe. */
static int finish(uint32_t status, uint8_t *secret, uint32_t offset, uint32_t length)
{
    if (status)
        erase(secret, length);
    else
        frodo_get(secret, FRODO_OUTPUT, offset, length);
    if (!(frodo_status_read() >> CSR_FRODO_STATUS_LOCKED_OFFSET & 1))
        frodo_run(FRODO_OP_ZEROIZE, 0);
    frodo_wipe(FRODO_INPUT, 2 * FRODO_SCRATCH_BYTES);
    return status;
}

int frodo_kem_keypair(unsigned char *pk, unsigned char *sk)
{
    frodo_start_once();
    uint32_t status = run_on_random(FRODO_OP_KEYGEN, FRODO_SEED_BYTES(FORM));
    if (!status)
        status = frodo_run(FRODO_OP_EXPORT_KEY, 0);
    if (!status)
        frodo_get(pk, FRODO_PUBLIC_KEY, 0, FRODO_KEM_PUBLICKEYBYTES);
    return finish(status, sk, 0, FRODO_KEM_SECRETKEYBYTES);
}

int frodo_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk)
{
    frodo_start_once();
    frodo_put(FRODO_PUBLIC_KEY, pk, FRODO_KEM_PUBLICKEYBYTES);
    uint32_t status = run_on_random(FRODO_OP_ENCAP, FRODO_RANDOM_BYTES(FORM));
    if (status)
        erase(ct, FRODO_KEM_CIPHERTEXTBYTES);
    else
        frodo_get(ct, FRODO_OUTPUT, 0, FRODO_KEM_CIPHERTEXTBYTES);
    return finish(status, ss, FRODO_KEM_CIPHERTEXTBYTES, FRODO_KEM_BYTES);
}

int frodo_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk)
{
    frodo_start_once();
    uint32_t status = seed_masks();
    if (!status)
        status = run_on(FRODO_OP_LOAD_KEY, sk, FRODO_KEM_SECRETKEYBYTES);
    if (!status)
        status = run_on(FRODO_OP_DECAP, ct, FRODO_KEM_CIPHERTEXTBYTES);
    return finish(status, ss, 0, FRODO_KEM_BYTES);
}

#endif
