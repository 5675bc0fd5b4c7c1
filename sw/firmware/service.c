/* Classic McEliece as a host sees it through the link. docs/link.md lists buffers and commands. */
#include "service.h"

#include "engine.h"
#include "schemes/selftest.h"

enum buffer { BUFFER_PUBLIC_KEY, BUFFER_INPUT, BUFFER_OUTPUT };

/* The commands and statuses that are not the engine's. */
enum { WIPE = 0, KEEP = 14, SELF_TEST = 15 };
enum { STATUS_KEY_IN_THE_WAY = 16, STATUS_SELF_TEST_FAILED };

static const struct block refused;

/* Bytes at the start of each buffer that this session has put there. */
static struct {
    uint32_t public_key, input, output;
} held;

#define NAMES "code=" MCELIECE_NAME "\nprofile=" MCELIECE_PROFILE "\nboard=" MCELIECE_BOARD

/* These two write at `end`, and return the new end. */
static char *append(char *end, const char *text)
{
    while (*text)
        *end++ = *text++;
    return end;
}

static char *append_decimal(char *end, uint32_t value)
{
    if (value >= 10)
        end = append_decimal(end, value / 10);
    *end = '0' + value % 10;
    return end + 1;
}

/* Hosts need the numbers in decimal, and LiteX may have spelled their macros in hex. */
struct block service_description(void)
{
    /* With room for the five numbers and a fault. */
    static _Alignas(4) char text[sizeof NAMES SDRAM_ADVICE + 148];
    char *end = append_decimal(append(text, NAMES "\nrows="), MCELIECE_ROWS);
    end = append_decimal(append(end, "\nrow_bytes="), MCELIECE_ROW_BYTES);
    end = append_decimal(append(end, "\nrow_stride="), MCELIECE_ROW_STRIDE);
    end = append_decimal(append(end, "\ninput_bytes="), SCRATCH_BYTES);
    end = append_decimal(append(end, "\nclock_khz="), mceliece_clock_khz());
    if (fault == SELF_TEST_FAILED)
        end = append(end, "\nfault=it failed its self-test");
    else if (fault)
        end = append(end, "\nfault=its SDRAM failed the test at boot" SDRAM_ADVICE);
    return (struct block){text, append(end, "\n") - text};
}

static struct block part(volatile uint32_t *buffer, uint32_t size, uint32_t offset, uint32_t length)
{
    if (fault || length == 0 || offset > size || length > size - offset)
        return refused;
    return (struct block){buffer + offset / 4, length};
}

struct block service_writable(uint8_t buffer, uint32_t offset, uint32_t length)
{
    struct block block = refused;
    if (buffer == BUFFER_PUBLIC_KEY) {
        block = part(PUBLIC_KEY, PUBLIC_KEY_BYTES, offset, length);
        if (block.data)
            key.has_public_key = false;
    } else if (buffer == BUFFER_INPUT) {
        block = part(INPUT, SCRATCH_BYTES, offset, length);
        if (block.data && held.input < offset + length)
            held.input = offset + length;
    }
    return block;
}

struct block service_readable(uint8_t buffer, uint32_t offset, uint32_t length)
{
    switch (buffer) {
    case BUFFER_PUBLIC_KEY: return part(PUBLIC_KEY, held.public_key, offset, length);
    case BUFFER_OUTPUT: return part(OUTPUT, held.output, offset, length);
    default: return refused;
    }
}

static bool has_failed(struct outcome outcome) { return outcome.status != MCELIECE_STATUS_OK; }

static struct outcome only(uint32_t status) { return (struct outcome){status, 0, 0}; }

static struct outcome run(uint32_t command, uint32_t length)
{
    switch (command & OPERATION) {
    case WIPE:
        if (key.kind == SESSION_KEY)
            engine_drop_key();
        return only(MCELIECE_STATUS_OK);
    case KEEP:
        if (key.kind != SESSION_KEY)
            return only(MCELIECE_STATUS_NO_KEY);
        key.kind = KEPT_KEY;
        return only(MCELIECE_STATUS_OK);
    case SELF_TEST:
        if (!HAS_SELF_TEST)
            return only(MCELIECE_STATUS_BAD_OPERATION);
        if (key_stays())
            return only(STATUS_KEY_IN_THE_WAY);
        held.public_key = 0;
        return only(selftest() ? MCELIECE_STATUS_OK : STATUS_SELF_TEST_FAILED);
    case MCELIECE_OP_KEYGEN:
    case MCELIECE_OP_LOAD_KEY: {
        if (key.kind == KEPT_KEY)
            return only(STATUS_KEY_IN_THE_WAY);
        struct outcome outcome = engine_run(command, length);
        if ((command & OPERATION) == MCELIECE_OP_KEYGEN)
            held.public_key = has_failed(outcome) ? 0 : PUBLIC_KEY_BYTES;
        return outcome;
    }
    default:
        return engine_run(command, length);
    }
}

struct block service_run(uint8_t command, uint32_t length)
{
    static struct {
        struct outcome outcome;
        uint32_t state;
    } result;
    if (fault || length > held.input)
        return refused;

    wipe(OUTPUT, held.output);
    result.outcome = run(command, length);
    result.state = key_stays() | engine_is_locked() << 1;
    wipe(INPUT, held.input);
    held.input = 0;
    held.output = output_bytes(command);
    if (has_failed(result.outcome)) {
        wipe(OUTPUT, held.output);
        held.output = 0;
    }
    return (struct block){&result, sizeof result};
}

void service_reset(void)
{
    wipe(INPUT, held.input);
    wipe(OUTPUT, held.output);
    held.public_key = held.input = held.output = 0;
    if (key.kind == SESSION_KEY)
        engine_drop_key();
}

void service_tidy(void) { wipe_leftovers(); }
