/* An engine as a host sees it through the link. See docs/reference/link.md. */
#include "service.h"

#include <tables/link.h>

#include "console/form.h"
#include "console/text.h"
#include "engine.h"
#include "platform/network.h"
#include "schemes/selftest.h"

_Static_assert(KEY_IN_THE_WAY == +STATUS_KEY_IN_THE_WAY, "the driver and the link agree");

#define KEY_AND_STATE_BYTES (PUBLIC_KEY_BYTES + scheme->state_bytes)

static const struct block refused;

/* Bytes at the start of each buffer that this session has put there. */
static struct {
    uint32_t public_key, input, output;
#if HAS_NETWORK
    uint32_t key_aside; /* It lies in PASSING_KEY. */
#endif
    bool passing_key; /* The host's public key lies there, and not in PUBLIC_KEY. */
} held;

static bool scheme_is_missing; /* The SoC lacks the one that this session has asked for. */

static bool refuses_work(void) { return fault || scheme_is_missing; }

void service_choose(uint8_t number)
{
    scheme_is_missing = true;
    for (uint32_t k = 0; k < SCHEME_COUNT; k++) {
        if (SCHEMES[k]->number == number) {
            use_scheme(k);
            scheme_is_missing = false;
        }
    }
}

/* These two write at `end`, and return the new end. */
static char *append(char *end, const char *text)
{
    while (*text)
        *end++ = *text++;
    return end;
}

static char *append_number(char *end, const char *label, uint32_t value)
{
    return write_decimal(append(end, label), value);
}

/* Hosts need the numbers in decimal, and LiteX may have spelled their macros in hex. */
static char *append_engine(char *end)
{
    end = append_number(append(end, scheme->names), "\nrows=", scheme->rows);
    end = append_number(end, "\nrow_bytes=", scheme->row_bytes);
    end = append_number(end, "\nrow_stride=", scheme->row_stride);
    end = append_number(end, "\ninput_bytes=", scheme->scratch_bytes);
    if (LEAVES_SHARES)
        end = append(end, "\nshares=2");
    uint32_t khz = scheme->clock_khz ? scheme->clock_khz() : CONFIG_CLOCK_FREQUENCY / 1000;
    return append_number(end, "\nclock_khz=", khz);
}

#if HAS_NETWORK
static bool has_place_aside(void) { return KEYS_LIE_APART && IS_A(KEM); }

static char *append_network(char *end)
{
    end = network_write_ip(append(end, "\nip="));
    end = append_number(end, "\nport=", __builtin_bswap16(network_port_read()));
    end = append_number(end, "\ndata_bytes=", NETWORK_DATA_BYTES);
    end = append_number(end, "\nword_bytes=", NETWORK_WORD_BYTES);
    return append_number(end, "\nplaces=", 1 + has_place_aside());
}
#else
static char *append_network(char *end) { return end; }
#endif

struct block service_description(void)
{
    /* With room for the other names, their numbers and a fault. */
    static _Alignas(4) char text[sizeof BOARD CODES ALL_NAMES SDRAM_ADVICE + 165 + 70 * HAS_NETWORK
                                 + 9 * HAS_SHARES];
    char *end = append(text, "board=" BOARD "\ncodes=" CODES);
    if (!scheme_is_missing)
        end = append_network(append_engine(end));
    if (fault == SELF_TEST_FAILED)
        end = append(end, "\nfault=it failed its self-test");
    else if (FAILED_LEVELLING)
        end = append(end, "\nfault=its DDR3 failed its read levelling");
    else if (fault)
        end = append(end, "\nfault=its SDRAM failed the test at boot" SDRAM_ADVICE);
    return (struct block){text, append(end, "\n") - text};
}

static struct block part(volatile uint32_t *buffer, uint32_t size, uint32_t offset, uint32_t length)
{
    if (refuses_work() || length == 0 || offset > size || length > size - offset)
        return refused;
    return (struct block){buffer + offset / 4, length};
}

struct block service_writable(uint8_t buffer, uint32_t offset, uint32_t length)
{
    struct block block = refused;
    if (buffer == BUFFER_PUBLIC_KEY) {
        /* A key that stays keeps its public half, and a signer's its state. */
        if (!key_stays())
            block = part(PUBLIC_KEY, KEY_AND_STATE_BYTES, offset, length);
        else if (!public_key_is_in_the_way())
            block = part(PASSING_KEY, PUBLIC_KEY_BYTES, offset, length);
        if (block.data && !(held.passing_key = key_stays() && KEYS_LIE_APART))
            overwrite_public_key();
    } else if (buffer == BUFFER_INPUT) {
        block = part(INPUT, scheme->scratch_bytes, offset, length);
        if (block.data && held.input < offset + length)
            held.input = offset + length;
    } else if (buffer == BUFFER_OUTPUT && IS_A(SIGNERS)) { /* A signature to verify. */
        wipe(OUTPUT, held.output);
        held.output = 0;
        block = part(OUTPUT, scheme->scratch_bytes, offset, length);
    }
    return block;
}

struct block service_readable(uint8_t buffer, uint32_t offset, uint32_t length)
{
    switch (buffer) {
    case BUFFER_PUBLIC_KEY: return part(PUBLIC_KEY, held.public_key, offset, length);
    case BUFFER_OUTPUT: return part(OUTPUT, held.output, offset, length);
#if HAS_NETWORK
    case BUFFER_KEY_ASIDE: return part(PASSING_KEY, held.key_aside, offset, length);
#endif
    default: return refused;
    }
}

static bool has_failed(struct outcome outcome) { return outcome.status != STATUS_OK; }

static struct outcome only(uint32_t status) { return (struct outcome){status, 0, 0}; }

static struct outcome run_on_hosts_key(uint32_t command, uint32_t length)
{
    return engine_run_on(held.passing_key ? PASSING_KEY : PUBLIC_KEY, command, length);
}

static bool is_label(uint32_t command)
{
    return IS_A(INDEXED_SIGNER) && (command & OPERATION) == LABEL;
}

static struct outcome run_on_signer(uint32_t command, uint32_t length)
{
    if (is_label(command)) { /* Any input takes its place first. */
        for (uint32_t k = 0; k < LABEL_BYTES / 4; k++)
            OUTPUT[k] = KEY_LABEL[k] = k < length / 4 ? INPUT[k] : KEY_LABEL[k];
        return only(STATUS_OK);
    }
    if ((command & OPERATION) == OP_EXPORT_KEY && key_stays() && IS_A(INDEXED_SIGNER))
        return only(STATUS_LOCKED); /* A copy would repeat its indices. */
    if ((command & OPERATION) == OP_VERIFY)
        return run_on_hosts_key(command, length);
    struct outcome outcome = engine_run(command, length);
    if ((command & OPERATION) == OP_SIGN && outcome.attempts)
        held.public_key = KEY_AND_STATE_BYTES; /* It has renewed its state. */
    return outcome;
}

#if HAS_NETWORK
static struct outcome make_key_aside(uint32_t command, uint32_t length)
{
    if (!has_place_aside() || (command & OPERATION) != OP_KEYGEN)
        return only(STATUS_BAD_OPERATION);
    struct outcome outcome = engine_run_on(PASSING_KEY, command & ~ASIDE, length);
    held.key_aside = has_failed(outcome) ? 0 : PUBLIC_KEY_BYTES;
    held.passing_key = KEY.has_public_key = false;
    return outcome;
}
#endif

static struct outcome run(uint32_t command, uint32_t length)
{
    switch (command & OPERATION) {
    case WIPE:
        if (KEY.kind == SESSION_KEY)
            engine_drop_key();
        return only(STATUS_OK);
    case KEEP:
        if (KEY.kind != SESSION_KEY)
            return only(STATUS_NO_KEY);
        KEY.kind = KEPT_KEY;
        KEY.published = true;
        KEY.has_public_key |= command & SUPPLIED;
        PRESENT_FORM = KEY.form & (scheme->forms - 1);
        return only(STATUS_OK);
    case SELF_TEST:
        if (!has_self_test())
            return only(STATUS_BAD_OPERATION);
        if (key_stays())
            return only(KEY_IN_THE_WAY);
        held.public_key = 0;
        return only(selftest() ? STATUS_OK : STATUS_SELF_TEST_FAILED);
    case OP_KEYGEN:
    case OP_LOAD_KEY: {
        if (key_holds_its_place())
            return only(KEY_IN_THE_WAY);
#if HAS_NETWORK
        if (command & ASIDE)
            return make_key_aside(command, length);
#endif
        struct outcome outcome = engine_run(command, length);
        if ((command & OPERATION) == OP_KEYGEN) {
            held.public_key = has_failed(outcome) ? 0 : KEY_AND_STATE_BYTES;
            held.passing_key = false;
        }
        return outcome;
    }
    case OP_ZEROIZE:
        network_end();
        if (!(command & SUPPLIED)) /* With that flag, a host only makes room for its next key. */
            IMPORT.state = NOT_IMPORTED;
        return engine_run(command, length);
    default:
        return IS_A(SIGNERS) ? run_on_signer(command, length) : run_on_hosts_key(command, length);
    }
}

struct block service_run(uint8_t command, uint32_t length)
{
    static struct {
        struct outcome outcome;
        uint32_t state;
    } result;
    if (refuses_work() || length > held.input)
        return refused;

    wipe(OUTPUT, held.output);
    result.outcome = run(command, length);
    result.state = engine_is_locked() << 1;
    if (key_stays())
        result.state |= 1 | KEY.has_copy << 2 | KEY.form * FORM;
    wipe(INPUT, held.input);
    held.input = 0;
    held.output = is_label(command) ? LABEL_BYTES : output_bytes(command);
    if (has_failed(result.outcome)) {
        wipe(OUTPUT, held.output);
        held.output = 0;
    }
    return (struct block){&result, sizeof result};
}

void service_reset(void)
{
    network_end();
    wipe(INPUT, held.input);
    wipe(OUTPUT, held.output);
    held.public_key = held.input = held.output = 0;
#if HAS_NETWORK
    held.key_aside = 0;
#endif
    held.passing_key = false;
    if (KEY.kind == SESSION_KEY)
        engine_drop_key();
}

void service_tidy(void) { wipe_leftovers(); }
