#include "engines.h"

#ifdef QTESLA_NAME /* So a program may compile the whole folder, whichever engines its SoC has. */

#include "qtesla.h"

#define DRIVER(name) qtesla_##name
#define ENGINE(name) QTESLA_##name
#include "definitions.h"
#include "signer_calls.h"

/* Readies the `length` bytes that a command draws, and returns its flag for them. */
static uint32_t supply(const uint8_t *bytes, uint32_t length)
{
    qtesla_start_once();
    if (bytes)
        qtesla_put(QTESLA_INPUT, bytes, length);
    else /* It may fail, if the program has stirred. */
        qtesla_run(QTESLA_OP_HARVEST, HARVEST_BYTES);
    return bytes ? QTESLA_SUPPLIED : 0;
}

uint32_t qtesla_keygen(uint8_t public_key[QTESLA_PUBLIC_KEY_BYTES], uint8_t *secret_key,
                       const uint8_t *seed)
{
    uint32_t status = qtesla_run(QTESLA_OP_KEYGEN | supply(seed, QTESLA_SEED_BYTES), 0);
    qtesla_wipe(QTESLA_INPUT, QTESLA_SEED_BYTES);
    if (status == QTESLA_STATUS_OK)
        qtesla_get(public_key, QTESLA_PUBLIC_KEY, 0, QTESLA_PUBLIC_KEY_BYTES);
    if (status != QTESLA_STATUS_OK || !secret_key)
        return status;
    status = qtesla_run(QTESLA_OP_EXPORT_KEY, 0);
    if (status == QTESLA_STATUS_OK)
        qtesla_get(secret_key, QTESLA_OUTPUT, 0, QTESLA_SECRET_KEY_BYTES);
    qtesla_wipe(QTESLA_OUTPUT, QTESLA_SECRET_KEY_BYTES);
    return status;
}

uint32_t qtesla_load_key(const uint8_t secret_key[QTESLA_SECRET_KEY_BYTES])
{
    qtesla_start_once();
    qtesla_put(QTESLA_INPUT, secret_key, QTESLA_SECRET_KEY_BYTES);
    uint32_t status = qtesla_run(QTESLA_OP_LOAD_KEY, 0);
    qtesla_wipe(QTESLA_INPUT, QTESLA_SECRET_KEY_BYTES);
    return status;
}

uint32_t qtesla_sign(uint8_t signature[QTESLA_SIGNATURE_BYTES], const uint8_t *message,
                     size_t length, const uint8_t *random)
{
    uint32_t command = QTESLA_OP_SIGN | supply(random, QTESLA_RANDOM_BYTES);
    uint32_t status = run_in_parts(command, random ? QTESLA_RANDOM_BYTES : 0, message, length);
    qtesla_wipe(QTESLA_INPUT, QTESLA_RANDOM_BYTES);
    if (status == QTESLA_STATUS_OK)
        qtesla_get(signature, QTESLA_OUTPUT, 0, QTESLA_SIGNATURE_BYTES);
    return status;
}

uint32_t qtesla_verify(const uint8_t key[QTESLA_PUBLIC_KEY_BYTES],
                       const uint8_t signature[QTESLA_SIGNATURE_BYTES], const uint8_t *message,
                       size_t length)
{
    qtesla_start_once();
    qtesla_put(QTESLA_PUBLIC_KEY, key, QTESLA_PUBLIC_KEY_BYTES);
    qtesla_put(QTESLA_OUTPUT, signature, QTESLA_SIGNATURE_BYTES);
    return run_in_parts(QTESLA_OP_VERIFY, 0, message, length);
}

#endif
