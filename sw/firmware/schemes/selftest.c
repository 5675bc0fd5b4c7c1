#include "schemes/selftest.h"

#include "engine.h"
#include "platform/serial.h"

#define TEST_FORM (scheme->self_test.form * FORM)

static bool failed;
static uint32_t digest;

static void run(uint32_t command, uint32_t length)
{
    command |= TEST_FORM | SUPPLIED | TO_THE_END;
    failed |= engine_run(command, length).status != STATUS_OK;
}

static void add_to_digest(struct rows rows)
{
    digest = (digest << 1 | digest >> 31) ^ crc32(&rows);
}

static void add_output(uint32_t command)
{
    add_to_digest((struct rows){OUTPUT, 1, output_bytes(command | TEST_FORM), 0});
}

static uint8_t output_byte(uint32_t k) { return OUTPUT[k / 4] >> k % 4 * 8; }

/* The key of a seed of zeros, which then goes out of the engine and in again. */
static void test_keygen(void)
{
    wipe(INPUT, scheme->seed_bytes(TEST_FORM));
    run(OP_KEYGEN, scheme->seed_bytes(TEST_FORM));
    add_to_digest(PUBLIC_KEY_ROWS);
    run(OP_EXPORT_KEY, 0);
    add_output(OP_EXPORT_KEY);
    buffer_copy(INPUT, OUTPUT, scheme->secret_key_bytes);
    run(OP_LOAD_KEY, scheme->secret_key_bytes);
}

static void test_encap(void)
{
    uint32_t word = scheme->self_test.first_word;
    for (uint32_t k = 0; 4 * k < scheme->self_test.random_bytes; k++, word += scheme->self_test.step)
        INPUT[k] = 4 * k < scheme->self_test.counted_bytes ? word : 0;
    run(OP_ENCAP, scheme->self_test.random_bytes);
    add_output(OP_ENCAP);
}

/* That ciphertext, and then the same with its first bit flipped. */
static void test_decap(void)
{
    uint32_t length = ciphertext_bytes(TEST_FORM);
    uint8_t sent[2 * HASH_BYTES]; /* No shared secret is longer. */
    for (uint32_t k = 0; k < scheme->shared_secret_bytes; k++)
        sent[k] = output_byte(length + k);
    buffer_copy(INPUT, OUTPUT, length);
    if (scheme->masked) /* The test must pass without noise, and its key needs no hiding. */
        run(OP_STIR, HASH_BYTES);
    run(OP_DECAP, 0);
    for (uint32_t k = 0; k < scheme->shared_secret_bytes; k++)
        failed |= sent[k] != output_byte(k);
    INPUT[0] ^= 1;
    run(OP_DECAP, 0);
    add_output(OP_DECAP);
}

/* The message is a word of zeros. Its signature must not pass for another's. */
static void test_signing(void)
{
    wipe(INPUT, scheme->self_test.random_bytes + 4);
    run(OP_SIGN, scheme->self_test.random_bytes + 4);
    add_to_digest((struct rows){OUTPUT, 1, scheme->signature_offset + scheme->signature_bytes, 0});
    run(OP_VERIFY, 4);
    INPUT[0] = 1;
    failed |= engine_run(OP_VERIFY, 4).status != STATUS_BAD_SIGNATURE;
    wipe(OUTPUT, scheme->longest_output);
}

static void test_operations(void)
{
    failed = false;
    digest = 0;
    test_keygen();
    if (IS_A(SIGNERS)) {
        test_signing();
    } else {
        test_encap();
        test_decap();
    }
    failed |= scheme->self_test.has_digest && digest != scheme->self_test.digest;
}

bool selftest(void)
{
    bool was_locked = engine_is_locked();
    engine_zeroize();
    if (IS_A(SIGNERS) && scheme->self_test.passes)
        failed = !scheme->self_test.passes();
    else
        test_operations();
    engine_zeroize();
    wipe(INPUT, scheme->secret_key_bytes + scheme->self_test.random_bytes);
    wipe(OUTPUT, scheme->secret_key_bytes);
    if (was_locked)
        engine_run(OP_LOCK, 0);
    if (failed)
        report_tests(SELF_TEST_FAILED);
    return !failed;
}
