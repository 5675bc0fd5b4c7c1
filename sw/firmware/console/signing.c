#include "console/signing.h"

#include "console/paste.h"
#include "console/replies.h"
#include "console/steps.h"
#include "console/text.h"
#include "console/words.h"
#include "engine.h"

#ifdef XMSS_NAME

#define INDICES (1ull << XMSS_HEIGHT)

/* The standard's bytes of a signature wait here, beyond any message that a line can hold. */
#define SIGNATURE_START 1024
static const struct rows SIGNATURE = {XMSS_INPUT + SIGNATURE_START / 4, 1, XMSS_SIGNATURE_BYTES, 0};

static void move(volatile uint32_t *to, const volatile uint32_t *from, uint32_t offset)
{
    for (uint32_t done = 0; done < XMSS_SIGNATURE_END; done += 4) {
        uint8_t word[4];
        xmss_get(word, from, offset + done, sizeof word);
        xmss_put(to++, word, sizeof word);
    }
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
    if (xmss_awaits_index())
        print("error: this key can be made again, and no computer records what the console signs;"
              " sign from a host, or keep count yourself and state the next index with index N\n");
    return !xmss_awaits_index();
}

void sign(const char *message)
{
    uint32_t length = has_key() && knows_index() ? take_hex(message, "the message", 1, true) : 0;
    if (!length)
        return;
    struct outcome outcome = engine_run(XMSS_OP_SIGN, length);
    if (outcome.status == XMSS_STATUS_BAD_SIGNATURE) {
        print("error: the signature failed the engine's own check, and is withheld\n");
    } else if (outcome.status != STATUS_OK) {
        print_status(outcome.status);
    } else {
        uint64_t index = xmss_get_index(OUTPUT);
        move(INPUT + SIGNATURE_START / 4, OUTPUT, XMSS_SIGNATURE_OFFSET);
        print_export(0, " SIGNATURE", &SIGNATURE);
        print_index("index: ", index, INDICES - 1 - index);
        print_number("cycles: ", outcome.cycles - XMSS_CHECK_CYCLES);
        print_number("check cycles: ", XMSS_CHECK_CYCLES);
        wipe(INPUT, SIGNATURE_START + XMSS_SIGNATURE_END);
    }
}

/* The paste is read even without a key, or its lines would be run as commands. */
void verify(const char *message)
{
    uint32_t length = take_hex(message, "the message", 1, true);
    if (!length || !read_long_export("signature", &SIGNATURE))
        return;
    volatile uint32_t *key = IMPORT.state == IMPORTED ? IMPORTED_KEY : PUBLIC_KEY;
    if (IMPORT.state != IMPORTED && !KEY.has_public_key) {
        print("error: there is no public key; use import pk or keygen\n");
        return;
    }
    xmss_put_index(INPUT + (SIGNATURE_START - XMSS_LONG_INDEX_BYTES) / 4, 0);
    move(OUTPUT, INPUT, SIGNATURE_START - XMSS_SIGNATURE_OFFSET);
    struct outcome outcome = engine_run_on(key, XMSS_OP_VERIFY, length);
    if (outcome.status == STATUS_OK)
        print_number("the signature is valid\ncycles: ", outcome.cycles);
    else if (outcome.status == XMSS_STATUS_BAD_SIGNATURE)
        print("error: the signature does not match the message and the key\n");
    else
        print_status(outcome.status);
}

static bool skip_to(const char *text)
{
    uint64_t index = 0;
    for (; *text >= '0' && *text <= '9' && index < INDICES; text++)
        index = 10 * index + (*text - '0');
    text = skip_spaces(text);
    xmss_put_index(INPUT, index);
    uint32_t status = *text ? XMSS_STATUS_BAD_INDEX : engine_run(XMSS_OP_SKIP, 0).status;
    if (status == STATUS_OK)
        xmss_note_index_stated();
    else if (status == XMSS_STATUS_BAD_INDEX)
        print("error: give the number of an index that the key has not yet passed\n");
    else
        print_status(status);
    return status == STATUS_OK;
}

void next_index(const char *wanted)
{
    struct outcome outcome;
    if (has_key() && (!*wanted || skip_to(wanted)) && run(XMSS_OP_NEXT_INDEX, 0, &outcome)) {
        uint64_t index = xmss_get_index(OUTPUT);
        print_index("next index: ", index, INDICES - index);
    }
}

#endif
