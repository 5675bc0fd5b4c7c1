/* Classic McEliece as a host sees it through the link. docs/link.md lists buffers and commands. */
#include "service.h"

#include "engine.h"

#define TEXT(x) #x
#define NUMBER(x) TEXT(x)

enum buffer { BUFFER_PUBLIC_KEY, BUFFER_INPUT, BUFFER_OUTPUT };
enum { WIPE = 0 }; /* The one command that is not the engine's. */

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
    static const _Alignas(4) char text[] = DESCRIPTION "fault=its SDRAM failed the test at boot\n";
    return (struct block){text, (memory_failed ? sizeof text : sizeof DESCRIPTION) - 1};
}

static struct block part(volatile uint32_t *buffer, uint32_t size, uint32_t offset, uint32_t length)
{
    if (memory_failed || length == 0 || offset > size || length > size - offset)
        return refused;
    return (struct block){buffer + offset / 4, length};
}

struct block service_writable(uint8_t buffer, uint32_t offset, uint32_t length)
{
    struct block block = refused;
    if (buffer == BUFFER_PUBLIC_KEY) {
        block = part(PUBLIC_KEY, PUBLIC_KEY_BYTES, offset, length);
        if (block.data && key_owner == CONSOLE)
            key_owner = NOBODY;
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

static struct outcome run(uint32_t command, uint32_t length)
{
    struct outcome outcome = {MCELIECE_STATUS_OK, 0, 0};
    switch (command & OPERATION) {
    case WIPE:
        return outcome;
    case MCELIECE_OP_KEYGEN:
    case MCELIECE_OP_LOAD_KEY:
        outcome = engine_run(command, length);
        key_owner = outcome.status == MCELIECE_STATUS_OK ? HOST : NOBODY;
        if ((command & OPERATION) == MCELIECE_OP_KEYGEN)
            held.public_key = key_owner == HOST ? PUBLIC_KEY_BYTES : 0;
        return outcome;
    case MCELIECE_OP_EXPORT_KEY:
    case MCELIECE_OP_DECAP:
        if (key_owner != HOST)
            return (struct outcome){MCELIECE_STATUS_NO_KEY, 0, 0};
        return engine_run(command, length);
    default:
        return engine_run(command, length);
    }
}

struct block service_run(uint8_t command, uint32_t length)
{
    static struct outcome outcome;
    if (memory_failed || length > held.input)
        return refused;

    wipe(OUTPUT, held.output);
    outcome = run(command, length);
    wipe(INPUT, held.input);
    held.input = 0;
    held.output = output_bytes(command);
    if (outcome.status != MCELIECE_STATUS_OK) {
        wipe(OUTPUT, held.output);
        held.output = 0;
    }
    return (struct block){&outcome, sizeof outcome};
}

void service_reset(void)
{
    wipe(INPUT, held.input);
    wipe(OUTPUT, held.output);
    held.public_key = held.input = held.output = 0;
    if (key_owner == HOST)
        key_owner = NOBODY;
}
