/* The three calls of a KEM's interface. A source includes this once, after it has defined
 * DRIVER(name) and ENGINE(name) as for definitions.h, and these:
 *
 *   KEM_CALL(name)       the name of the call `keypair`, `enc` or `dec`
 *   SEED_BYTES           of a key, in the SoC's set
 *   RANDOM_BYTES         that one attempt at encapsulation draws
 *   CIPHERTEXT_BYTES     in the SoC's set
 *   DRAWS_AGAIN(status)  whether encapsulation needs another attempt
 */
#include "buffers.h"
#include "checks.h"

#ifdef CRYPTO_UNCHECKED
#define CHECKS_KEYS false
#else
#define CHECKS_KEYS true
#endif

#define MOST(a, b) ((a) > (b) ? (a) : (b))
#define STIR_BYTES 32
#define LONGEST_DRAW MOST(MOST(SEED_BYTES, RANDOM_BYTES), STIR_BYTES)
#define SCRATCH_USED \
    MOST(MOST(ENGINE(SECRET_KEY_BYTES), LONGEST_DRAW), CIPHERTEXT_BYTES + ENGINE(HASH_BYTES))

/* NIST's has a length of 64 bits, while ours and PQClean's have a size_t. On RISC-V either may be
 * called like NIST's, but a 32-bit ARM, for one, passes the two in different registers. Some return
 * nothing, so a failure is told by bytes that stay zero. */
#ifdef __riscv
int randombytes(unsigned char *bytes, unsigned long long length);
#else
#include "randombytes.h"
#endif

static bool key_is_kept;   /* The engine had one when this call began. */
static uint64_t sound_key; /* The checksum of the last one that was made or checked. */

static void erase(volatile uint8_t *bytes, uint32_t length)
{
    while (length--)
        *bytes++ = 0;
}

/* It tells a key that has passed its check from any other, or from a damaged copy. Never zero. */
static uint64_t checksum(const volatile uint32_t *key)
{
    uint32_t sum = 1;
    for (uint32_t k = 0; 4 * k < ENGINE(SECRET_KEY_BYTES); k++) {
        sum ^= key[k];
        sum ^= sum << 13; /* Marsaglia's xorshift, which needs no product. */
        sum ^= sum >> 17;
        sum ^= sum << 5;
    }
    return 1ull << 32 | sum;
}

static uint32_t run_on(uint32_t command, const uint8_t *bytes, uint32_t length)
{
    DRIVER(put)(ENGINE(INPUT), bytes, length);
    return DRIVER(run)(command | ENGINE(SET_FLAGS), length);
}

static uint32_t run_on_random(uint32_t operation, uint32_t length)
{
    static uint8_t random[LONGEST_DRAW];
    uint8_t any = 0;
    randombytes(random, length);
    for (uint32_t k = 0; k < length; k++)
        any |= random[k];
    uint32_t status = any ? run_on(operation | ENGINE(SUPPLIED), random, length)
                          : ENGINE(STATUS_NOT_SEEDED);
    erase(random, length);
    return status;
}

static uint32_t begin(bool replaces_key)
{
    DRIVER(start_once)();
    key_is_kept = shows_key(DRIVER(status_read)());
    return key_is_kept && replaces_key ? KEY_IN_THE_WAY : ENGINE(STATUS_OK);
}

/* Gives the program a part of the output, or zeros if the call has failed. */
static void hand_over(uint32_t status, uint8_t *bytes, uint32_t offset, uint32_t length)
{
    if (status)
        erase(bytes, length);
    else
        DRIVER(get)(bytes, ENGINE(OUTPUT), offset, length);
}

/* Wipes the engine and its buffers. A key that is kept or locked stays. */
static int finish(uint32_t status)
{
    if (!key_is_kept && !shows_lock(DRIVER(status_read)()))
        DRIVER(run)(ENGINE(OP_ZEROIZE), 0);
    DRIVER(public_key_write)(0);
    DRIVER(wipe)(ENGINE(INPUT), SCRATCH_USED);
    DRIVER(wipe)(ENGINE(OUTPUT), SCRATCH_USED);
    return status;
}

int KEM_CALL(keypair)(unsigned char *pk, unsigned char *sk)
{
    uint32_t status = begin(true) ?: run_on_random(ENGINE(OP_KEYGEN), SEED_BYTES)
                   ?: DRIVER(run)(ENGINE(OP_EXPORT_KEY), 0);
    if (!status) {
        sound_key = checksum(ENGINE(OUTPUT));
        for (uint32_t k = 0; k < ENGINE(ROWS); k++, pk += ENGINE(ROW_BYTES))
            DRIVER(get)(pk, ENGINE(PUBLIC_KEY), k * ENGINE(ROW_STRIDE), ENGINE(ROW_BYTES));
    }
    hand_over(status, sk, 0, ENGINE(SECRET_KEY_BYTES));
    return finish(status);
}

/* It goes just before the input if both fit, so that a kept key's own public half stays. */
static uint32_t put_public_key(const uint8_t *key)
{
    const int size = ENGINE(ROWS) * ENGINE(ROW_STRIDE);
    bool both_fit = ENGINE(INPUT) - ENGINE(PUBLIC_KEY) >= 2 * ROOM_FOR(size) / 4;
    volatile uint32_t *place = key_is_kept && both_fit ? JUST_BEFORE(ENGINE(INPUT), size)
                                                       : ENGINE(PUBLIC_KEY);
    DRIVER(public_key_write)(4 * (place - ENGINE(PUBLIC_KEY)));
    for (uint32_t k = 0; k < ENGINE(ROWS); k++, key += ENGINE(ROW_BYTES))
        DRIVER(put)(place + k * (ENGINE(ROW_STRIDE) / 4), key, ENGINE(ROW_BYTES));
    if (CHECKS_KEYS && is_blank(place, ENGINE(ROWS), ENGINE(ROW_BYTES), ENGINE(ROW_STRIDE)))
        return KEY_IS_DAMAGED;
    return ENGINE(STATUS_OK);
}

static uint32_t encapsulate(void)
{
    uint32_t status;
    do
        status = run_on_random(ENGINE(OP_ENCAP), RANDOM_BYTES);
    while (DRAWS_AGAIN(status));
    return status;
}

int KEM_CALL(enc)(unsigned char *ct, unsigned char *ss, const unsigned char *pk)
{
    uint32_t status = begin(false) ?: put_public_key(pk) ?: encapsulate();
    hand_over(status, ct, 0, CIPHERTEXT_BYTES);
    hand_over(status, ss, CIPHERTEXT_BYTES, ENGINE(HASH_BYTES));
    return finish(status);
}

/* A masked engine needs its generator. Only without noise is the program asked for a seed. */
static uint32_t seed_masks(void)
{
    if (!ENGINE(MASKED) || DRIVER(run)(ENGINE(OP_HARVEST), HARVEST_BYTES) == ENGINE(STATUS_OK))
        return ENGINE(STATUS_OK);
    return run_on_random(ENGINE(OP_STIR), STIR_BYTES);
}

static uint32_t load_key(const uint8_t *key)
{
    DRIVER(put)(ENGINE(INPUT), key, ENGINE(SECRET_KEY_BYTES));
    uint64_t sum = CHECKS_KEYS ? checksum(ENGINE(INPUT)) : sound_key;
    if (sum == sound_key)
        return DRIVER(run)(ENGINE(OP_LOAD_KEY), ENGINE(SECRET_KEY_BYTES));
    uint32_t status = DRIVER(load_checked)(DRIVER(run));
    if (!status)
        sound_key = sum;
    return status;
}

int KEM_CALL(dec)(unsigned char *ss, const unsigned char *ct, const unsigned char *sk)
{
    uint32_t status = begin(true) ?: seed_masks() ?: load_key(sk)
                   ?: run_on(ENGINE(OP_DECAP), ct, CIPHERTEXT_BYTES);
    hand_over(status, ss, 0, ENGINE(HASH_BYTES));
    return finish(status);
}
