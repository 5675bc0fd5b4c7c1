/* How each call of a KEM's interface begins and ends. A source includes this once, after it has
 * defined DRIVER(name) and ENGINE(name) as for common.h, and SCRATCH_USED. */
#include "checks.h"
#include "secrets.h"

#ifdef CRYPTO_UNCHECKED
#define CHECKS_KEYS false
#else
#define CHECKS_KEYS true
#endif

enum { HAS_KEY_BIT = 1, LOCKED_BIT = 2 };

static bool key_is_kept;   /* The engine had one when this call began. */
static uint64_t sound_key; /* The checksum of the last one that was made or checked. */

static uint32_t begin(bool replaces_key)
{
    DRIVER(start_once)();
    key_is_kept = DRIVER(status_read)() >> HAS_KEY_BIT & 1;
    return key_is_kept && replaces_key ? KEY_IN_THE_WAY : ENGINE(STATUS_OK);
}

static uint32_t export_key(void)
{
    uint32_t status = DRIVER(run)(ENGINE(OP_EXPORT_KEY), 0);
    if (!status)
        sound_key = checksum(ENGINE(OUTPUT), ENGINE(SECRET_KEY_BYTES));
    return status;
}

static uint32_t load_key(const uint8_t *key)
{
    DRIVER(put)(ENGINE(INPUT), key, ENGINE(SECRET_KEY_BYTES));
    uint64_t sum = CHECKS_KEYS ? checksum(ENGINE(INPUT), ENGINE(SECRET_KEY_BYTES)) : sound_key;
    if (sum == sound_key)
        return DRIVER(run)(ENGINE(OP_LOAD_KEY), ENGINE(SECRET_KEY_BYTES));
    uint32_t status = DRIVER(load_checked)(DRIVER(run));
    if (!status)
        sound_key = sum;
    return status;
}

/* It goes just before the input if both fit, so that a kept key's own public half stays. */
static uint32_t put_public_key(const uint8_t *key, uint32_t rows, uint32_t length, uint32_t stride)
{
    uint32_t words = (rows * stride + 63) / 64 * 16, room = ENGINE(INPUT) - ENGINE(PUBLIC_KEY);
    uint32_t start = key_is_kept && 2 * words <= room ? room - words : 0;
    volatile uint32_t *place = ENGINE(PUBLIC_KEY) + start;
    DRIVER(public_key_write)(4 * start);
    for (uint32_t k = 0; k < rows; k++)
        DRIVER(put)(place + k * (stride / 4), key + k * length, length);
    bool blank = CHECKS_KEYS && is_blank(place, rows, length, stride);
    return blank ? KEY_IS_DAMAGED : ENGINE(STATUS_OK);
}

/* Hands over the secret at `offset` in the output, and wipes. A key that is kept or locked stays. */
static int finish(uint32_t status, uint8_t *secret, uint32_t offset, uint32_t length)
{
    if (status)
        erase(secret, length);
    else
        DRIVER(get)(secret, ENGINE(OUTPUT), offset, length);
    if (!key_is_kept && !(DRIVER(status_read)() >> LOCKED_BIT & 1))
        DRIVER(run)(ENGINE(OP_ZEROIZE), 0);
    DRIVER(public_key_write)(0);
    DRIVER(wipe)(ENGINE(INPUT), SCRATCH_USED);
    DRIVER(wipe)(ENGINE(OUTPUT), SCRATCH_USED);
    return status;
}
