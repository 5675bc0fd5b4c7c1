#include "engines.h"

#ifdef XMSS_NAME /* So a program may compile the whole folder, whichever engines its SoC has. */

#include "index.h"
#include "xmss.h"

#define DRIVER(name) xmss_##name
#define ENGINE(name) XMSS_##name
#include "definitions.h"
#include "signer_calls.h"

#define LABEL (XMSS_PUBLIC_KEY + XMSS_PUBLIC_KEY_BYTES / 4)

static uint64_t number(const uint8_t *bytes, uint32_t length)
{
    uint64_t value = 0;
    while (length--)
        value = value << 8 | *bytes++;
    return value;
}

uint64_t xmss_get_index(const volatile uint32_t *buffer) { return get_index(buffer); }

void xmss_put_index(volatile uint32_t *buffer, uint64_t index) { put_index(buffer, index); }

static bool has_key(void) { return shows_key(xmss_status_read()); }

uint32_t xmss_keygen(uint8_t key[XMSS_PUBLIC_KEY_BYTES], const uint8_t *seed)
{
    xmss_start_once();
    if (has_key())
        return KEY_IN_THE_WAY;
    uint32_t status;
    bool has_noise = false;
    if (seed) {
        xmss_put(XMSS_INPUT, seed, XMSS_SEED_BYTES);
        status = xmss_run(XMSS_OP_KEYGEN | XMSS_SUPPLIED, 0);
        xmss_wipe(XMSS_INPUT, XMSS_SEED_BYTES);
    } else {
        /* It may fail, if the program has stirred. */
        has_noise = xmss_run(XMSS_OP_HARVEST, HARVEST_BYTES) == XMSS_STATUS_OK;
        status = xmss_run(XMSS_OP_KEYGEN, 0);
    }
    if (status == XMSS_STATUS_OK) {
        label_key(LABEL, XMSS_PUBLIC_KEY, !has_noise);
        xmss_get(key, XMSS_PUBLIC_KEY, 0, XMSS_PUBLIC_KEY_BYTES);
    }
    return status;
}

uint32_t xmss_sign(uint8_t signature[XMSS_SIGNATURE_BYTES], const uint8_t *message, size_t length)
{
    xmss_start_once();
    if (awaits_index(LABEL) && has_key())
        return XMSS_STATUS_BAD_INDEX;
    uint32_t status = run_in_parts(XMSS_OP_SIGN, 0, message, length);
    if (status == XMSS_STATUS_OK)
        xmss_get(signature, XMSS_OUTPUT, XMSS_SIGNATURE_OFFSET, XMSS_SIGNATURE_BYTES);
    return status;
}

uint32_t xmss_verify(const uint8_t key[XMSS_PUBLIC_KEY_BYTES],
                     const uint8_t signature[XMSS_SIGNATURE_BYTES], const uint8_t *message,
                     size_t length)
{
    xmss_start_once();
    volatile uint32_t *place = JUST_BEFORE(XMSS_INPUT, XMSS_PUBLIC_KEY_BYTES);
    xmss_put(place, key, XMSS_PUBLIC_KEY_BYTES);
    xmss_put_index(XMSS_OUTPUT, number(signature, XMSS_INDEX_BYTES));
    xmss_put(XMSS_OUTPUT + XMSS_LONG_INDEX_BYTES / 4, signature + XMSS_INDEX_BYTES,
             XMSS_SIGNATURE_BYTES - XMSS_INDEX_BYTES);
    xmss_public_key_write(4 * (place - XMSS_PUBLIC_KEY));
    uint32_t status = run_in_parts(XMSS_OP_VERIFY, 0, message, length);
    xmss_public_key_write(0);
    return status;
}

uint32_t xmss_next_index(uint64_t *index)
{
    xmss_start_once();
    uint32_t status = xmss_run(XMSS_OP_NEXT_INDEX, 0);
    if (status == XMSS_STATUS_OK)
        *index = xmss_get_index(XMSS_OUTPUT);
    return status;
}

uint32_t xmss_skip_to(uint64_t index)
{
    xmss_start_once();
    xmss_put_index(XMSS_INPUT, index);
    uint32_t status = xmss_run(XMSS_OP_SKIP, 0);
    if (status == XMSS_STATUS_OK)
        note_index_stated(LABEL);
    return status;
}

#endif
