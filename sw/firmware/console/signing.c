#include "console/signing.h"

#include "console/keys.h"
#include "console/paste.h"
#include "console/replies.h"
#include "console/steps.h"
#include "console/text.h"
#include "console/words.h"
#include "engine.h"

/* The standard's bytes of a signature wait here, beyond any message that a line can hold. */
#define SIGNATURE_START 1024
#define SIGNATURE ((struct rows){INPUT + SIGNATURE_START / 4, 1, scheme->signature_bytes, 0})
#define SIGNATURE_END (scheme->signature_offset + scheme->signature_bytes)

/* Copies a signature from any `offset`, a word at a time. */
static void move(volatile uint32_t *to, const volatile uint32_t *from, uint32_t offset)
{
    uint32_t shift = offset % 4 * 8;
    from += offset / 4;
    for (uint32_t k = 0; 4 * k < SIGNATURE_END; k++)
        to[k] = from[k] >> shift | (shift ? from[k + 1] << (32 - shift) : 0);
}

static void print_index(const char *label, uint64_t index, uint64_t left)
{
    print(label);
    print_decimal(index);
    print("\nleft: ");
    print_decimal(left);
    print("\n");
}

static bool knows_index(void)
{
    bool awaits = IS_A(INDEXED_SIGNER) && awaits_index(KEY_LABEL);
    if (awaits)
        print("error: this key can be made again, and no computer records what the console signs;"
              " sign from a host, or keep count yourself and state the next index with index N\n");
    return !awaits;
}

void sign(const char *message)
{
    uint32_t length = has_key() && knows_index() ? take_hex(message, "the message", 1, true) : 0;
    if (!length)
        return;
    struct outcome outcome = engine_run(OP_SIGN, length);
    print_notice(false);
    if (outcome.status == STATUS_BAD_SIGNATURE) {
        print("error: the signature failed the engine's own check, and is withheld\n");
    } else if (is_ok(outcome.status)) {
        uint64_t index = get_index(OUTPUT);
        uint32_t check_cycles = scheme->counts_check ? OUTPUT[SIGNATURE_END / 4] : 0;
        move(INPUT + SIGNATURE_START / 4, OUTPUT, scheme->signature_offset);
        print_export(0, " SIGNATURE", &SIGNATURE);
        if (IS_A(INDEXED_SIGNER))
            print_index("index: ", index, scheme->indices - 1 - index);
        print_number("cycles: ", outcome.cycles - check_cycles);
        if (scheme->counts_check)
            print_number("check cycles: ", check_cycles);
        wipe(INPUT, SIGNATURE_START + SIGNATURE_END);
    }
}

/* The paste is read even without a key, or its lines would be run as commands. */
void verify(const char *message)
{
    uint32_t length = take_hex(message, "the message", 1, true);
    if (!length || !read_long_export("signature", &SIGNATURE))
        return;
    if (IMPORT.state == NOT_IMPORTED && !KEY.has_public_key) {
        print("error: there is no public key; use import pk or keygen\n");
        return;
    }
    volatile uint32_t *key = chosen_public_key();
    if (!key)
        return;
    put_index(INPUT + (SIGNATURE_START - INDEX_BYTES) / 4, 0);
    move(OUTPUT, INPUT, SIGNATURE_START - scheme->signature_offset);
    struct outcome outcome = engine_run_on(key, OP_VERIFY, length);
    print_notice(false);
    if (outcome.status == STATUS_BAD_SIGNATURE)
        print("error: the signature does not match the message and the key\n");
    else if (is_ok(outcome.status))
        print_number("the signature is valid\ncycles: ", outcome.cycles);
}

static bool skip_to(const char *text)
{
    uint64_t index = 0;
    for (; *text >= '0' && *text <= '9' && index < scheme->indices; text++)
        index = 10 * index + (*text - '0');
    text = skip_spaces(text);
    put_index(INPUT, index);
    uint32_t status = *text ? STATUS_BAD_INDEX : engine_run(OP_SKIP, 0).status;
    if (status == STATUS_OK)
        note_index_stated(KEY_LABEL);
    else if (status == STATUS_BAD_INDEX)
        print("error: give the number of an index that the key has not yet passed\n");
    else
        print_status(status);
    return status == STATUS_OK;
}

void next_index(const char *wanted)
{
    struct outcome outcome;
    if (has_key() && (!*wanted || skip_to(wanted)) && run(OP_NEXT_INDEX, 0, &outcome)) {
        uint64_t index = get_index(OUTPUT);
        print_index("next index: ", index, scheme->indices - index);
    }
}
