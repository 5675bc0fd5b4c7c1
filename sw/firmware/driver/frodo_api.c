#include <generated/soc.h>

#ifdef FRODO_NAME

#include "frodo_api.h"
#include "frodo_checks.h"

#define FORM FRODO_SET_FLAGS
#define HARVEST_BYTES 512
#define STIR_BYTES 32
#define SCRATCH_USED FRODO_SCRATCH_BYTES

#define DRIVER(name) frodo_##name
#define ENGINE(name) FRODO_##name
#include "kem_calls.h"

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

int frodo_kem_keypair(unsigned char *pk, unsigned char *sk)
{
    uint32_t status = begin(true) ?: run_on_random(FRODO_OP_KEYGEN, FRODO_SEED_BYTES(FORM))
                   ?: export_key();
    if (!status)
        frodo_get(pk, FRODO_PUBLIC_KEY, 0, FRODO_KEM_PUBLICKEYBYTES);
    return finish(status, sk, 0, FRODO_KEM_SECRETKEYBYTES);
}

int frodo_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk)
{
    begin(false);
    uint32_t status = put_public_key(pk, 1, FRODO_KEM_PUBLICKEYBYTES, FRODO_KEM_PUBLICKEYBYTES)
                   ?: run_on_random(FRODO_OP_ENCAP, FRODO_RANDOM_BYTES(FORM));
    if (status)
        erase(ct, FRODO_KEM_CIPHERTEXTBYTES);
    else
        frodo_get(ct, FRODO_OUTPUT, 0, FRODO_KEM_CIPHERTEXTBYTES);
    return finish(status, ss, FRODO_KEM_CIPHERTEXTBYTES, FRODO_KEM_BYTES);
}

int frodo_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk)
{
    uint32_t status = begin(true) ?: seed_masks() ?: load_key(sk)
                   ?: run_on(FRODO_OP_DECAP, ct, FRODO_KEM_CIPHERTEXTBYTES);
    return finish(status, ss, 0, FRODO_KEM_BYTES);
}

#endif
