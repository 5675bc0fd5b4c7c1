#include "schemes/selftest.h"

#include "engine.h"
#include "platform/serial.h"

#define ERROR_SPACING (MCELIECE_CODE_LENGTH / MCELIECE_ERRORS)

static bool failed;
static uint32_t digest;

static void run(uint32_t command, uint32_t length)
{
    command |= SEMI_SYSTEMATIC | SUPPLIED | TO_THE_END;
    failed |= engine_run(command, length).status != MCELIECE_STATUS_OK;
}

static void add_to_digest(struct rows rows)
{
    digest = (digest << 1 | digest >> 31) ^ crc32(&rows);
}

static void add_output(uint32_t command)
{
    add_to_digest((struct rows){OUTPUT, 1, output_bytes(command), 0});
}

static void output_to_input(uint32_t length)
{
    for (uint32_t k = 0; 4 * k < length; k++)
        INPUT[k] = OUTPUT[k];
}

static uint8_t output_byte(uint32_t k) { return OUTPUT[k / 4] >> k % 4 * 8; }

/* The key of a seed of zeros, which then goes out of the engine and in again. */
static void test_keygen(void)
{
    wipe(INPUT, SEED_BYTES);
    run(MCELIECE_OP_KEYGEN, SEED_BYTES);
    add_to_digest(PUBLIC_KEY_ROWS);
    run(MCELIECE_OP_EXPORT_KEY, 0);
    add_output(MCELIECE_OP_EXPORT_KEY);
    output_to_input(MCELIECE_SECRET_KEY_BYTES);
    run(MCELIECE_OP_LOAD_KEY, MCELIECE_SECRET_KEY_BYTES);
}

/* Errors that are evenly spaced. */
static void test_encap(void)
{
    uint32_t positions = ERROR_SPACING << 16;
    for (uint32_t k = 0; 4 * k < MCELIECE_DRAW_BYTES; k++, positions += 2 * ERROR_SPACING * 0x10001)
        INPUT[k] = 2 * k < MCELIECE_ERRORS ? positions : 0;
    run(MCELIECE_OP_ENCAP, MCELIECE_DRAW_BYTES);
    add_output(MCELIECE_OP_ENCAP);
}

/* That ciphertext, and then the same with its first bit flipped. */
static void test_decap(void)
{
    uint8_t sent[HASH_BYTES];
    for (uint32_t k = 0; k < HASH_BYTES; k++)
        sent[k] = output_byte(MCELIECE_SYNDROME_BYTES + k);
    output_to_input(MCELIECE_SYNDROME_BYTES);
    run(MCELIECE_OP_DECAP, 0);
    for (uint32_t k = 0; k < HASH_BYTES; k++)
        failed |= sent[k] != output_byte(k);
    INPUT[0] ^= 1;
    run(MCELIECE_OP_DECAP, 0);
    add_output(MCELIECE_OP_DECAP);
}

bool selftest(void)
{
    bool was_locked = engine_is_locked();
    engine_zeroize();
    failed = false;
    digest = 0;
    test_keygen();
    test_encap();
    test_decap();
#ifdef MCELIECE_SELF_TEST_DIGEST
    failed |= digest != (uint32_t)MCELIECE_SELF_TEST_DIGEST;
#endif
    engine_zeroize();
    wipe(INPUT, MCELIECE_SECRET_KEY_BYTES + MCELIECE_DRAW_BYTES);
    wipe(OUTPUT, MCELIECE_SECRET_KEY_BYTES);
    if (was_locked)
        engine_run(MCELIECE_OP_LOCK, 0);
    report_tests(failed ? SELF_TEST_FAILED : NO_FAULT);
    return !failed;
}
