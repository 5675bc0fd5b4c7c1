/* Classic McEliece as a host sees it through the link. docs/link.md lists buffers and commands. */
#include "service.h"

#include "engine.h"
#include "selftest.h"

#define TEXT(x) #x
#define NUMBER(x) TEXT(x)

enum buffer { BUFFER_PUBLIC_KEY, BUFFER_INPUT, BUFFER_OUTPUT };

/* The commands and statuses that are not the engine's. */
enum { WIPE = 0, KEEP = 14, SELF_TEST = 15 };
enum { STATUS_KEY_IN_THE_WAY = 16, STATUS_SELF_TEST_FAILED };

static const struct block refused;

/* Bytes at the start of each buffer that this session has put there. */
static struct {
    uint32_t public_key, input, output;
} held;

#define DESCRIPTION                                             \
    "code=" MCELIECE_NAME "\n"                                  \
    "profile=" MCELIECE_PROFILE "\n"                            \
    "board=" MCELIECE_BOARD "\n"                                \
    "rows=" NUMBER(MCELIECE_ROWS) "\n"                          \
    "row_bytes=" NUMBER(MCELIECE_ROW_BYTES) "\n"                \
    "row_stride=" NUMBER(MCELIECE_ROW_STRIDE) "\n"              \
    "input_bytes=" NUMBER(SCRATCH_BYTES) "\n"

struct block service_description(void)
{
    static const _Alignas(4) char memory[] = DESCRIPTION "fault=its SDRAM failed the test at boot\n";
    static const _Alignas(4) char engine[] = DESCRIPTION "fault=it failed its self-test\n";
    if (fault == SELF_TEST_FAILED)
        return (struct block){engine, sizeof engine - 1};
    return (struct block){memory, (fault ? sizeof memory : sizeof DESCRIPTION) - 1};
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
