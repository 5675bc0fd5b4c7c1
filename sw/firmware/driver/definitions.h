/* The functions of declarations.h. A driver's source includes this once, after it has defined
 * DRIVER(name) and ENGINE(name) to give its own functions and constants. */
#include "buffers.h"
#include "every_engine.h"

#define OFFSET(buffer) ((uintptr_t)ENGINE(buffer) - (uintptr_t)ENGINE(PUBLIC_KEY))

#ifdef LITEPQC_EXPORTED
uintptr_t DRIVER(register_base), DRIVER(buffer_base);

void DRIVER(attach)(uintptr_t base, volatile void *buffers)
{
    DRIVER(register_base) = base;
    DRIVER(buffer_base) = (uintptr_t)buffers;
    while (DRIVER(busy)()) {} /* A program that was killed may have left a command running. */
    DRIVER(start)();
}
#endif

void DRIVER(start)(void)
{
    DRIVER(enable_write)(1);
    DRIVER(wipe)(ENGINE(INPUT), 2 * ENGINE(SCRATCH_BYTES)); /* A reset may have cut a command. */
    DRIVER(public_key_write)(0);
    DRIVER(input_write)(OFFSET(INPUT));
    DRIVER(output_write)(OFFSET(OUTPUT));
}

void DRIVER(start_once)(void)
{
    static bool started;
    if (!started)
        DRIVER(start)();
    started = true;
}

/* The engine of a masked profile may leave its shared secret in two shares. */
#if ENGINE(SECRET_SHARES) > 1
static bool leaves_shares;

static void note_command(uint32_t command)
{
    leaves_shares = operation_in(command) == ENGINE(OP_DECAP);
}

static void join_shares(uint32_t result)
{
    if (leaves_shares && result == ENGINE(STATUS_OK))
        buffer_join(ENGINE(PUBLIC_KEY) + DRIVER(output_read)() / 4, ENGINE(HASH_BYTES));
    leaves_shares = false;
}
#else
static void note_command(uint32_t command) { (void)command; }
static void join_shares(uint32_t result) { (void)result; }
#endif

void DRIVER(begin)(uint32_t command, uint32_t length)
{
    note_command(command);
    DRIVER(length_write)(length);
    DRIVER(command_write)(command);
}

bool DRIVER(busy)(void) { return shows_busy(DRIVER(status_read)()); }

uint32_t DRIVER(result)(void)
{
    uint32_t status = DRIVER(status_read)();
    if (!shows_busy(status))
        join_shares(result_in(status));
    return result_in(status);
}

uint32_t DRIVER(run)(uint32_t command, uint32_t length)
{
    DRIVER(begin)(command, length);
    while (DRIVER(busy)()) {}
    return DRIVER(result)();
}

void DRIVER(put)(volatile uint32_t *buffer, const uint8_t *bytes, uint32_t length)
{
    buffer_put(buffer, bytes, length);
}

void DRIVER(get)(uint8_t *bytes, const volatile uint32_t *buffer, uint32_t offset, uint32_t length)
{
    buffer_get(bytes, buffer, offset, length);
}

void DRIVER(wipe)(volatile uint32_t *buffer, uint32_t length) { buffer_wipe(buffer, length); }
