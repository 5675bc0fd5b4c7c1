#include "engine.h"

#include "link.h"

#define ALIGNMENT 64
#define HARVEST_BYTES 512

_Static_assert(PUBLIC_KEY_BYTES + 2 * SCRATCH_BYTES <= BUFFERS_SIZE, "the public key is too large");
_Static_assert(MCELIECE_SECRET_KEY_BYTES <= SCRATCH_BYTES, "the secret key is too large");

int sdram_start(void);
void enable_interrupts(void (*handler)(void), uint32_t lines);

enum owner key_owner;
bool memory_failed;

static volatile bool finished;
static bool noise_works;
static bool stirred; /* Someone has given the generator a whole seed. */

__attribute__((interrupt, aligned(4))) static void on_interrupt(void)
{
    mceliece_ev_pending_write(1);
    while (mceliece_ev_pending_read()) {} /* The line must be low before the handler returns. */
    finished = true;
}

static struct outcome execute(uint32_t command, uint32_t length)
{
    finished = false;
    mceliece_length_write(length);
    mceliece_command_write(command);
    while (!finished)
        link_keep_alive();
    return (struct outcome){
        .status = mceliece_status_read() >> CSR_MCELIECE_STATUS_CODE_OFFSET,
        .attempts = mceliece_attempts_read(),
        .cycles = mceliece_cycles_read(),
    };
}

static void harvest(void)
{
    noise_works = execute(MCELIECE_OP_HARVEST, HARVEST_BYTES).status == MCELIECE_STATUS_OK;
}

void engine_start(void)
{
#ifdef CSR_SDRAM_BASE
    memory_failed = sdram_start() != 0;
    if (memory_failed)
        return;
#endif
    wipe(INPUT, SCRATCH_BYTES); /* A reset may have come in the middle of a command. */
    wipe(OUTPUT, SCRATCH_BYTES);
    mceliece_public_key_write((uintptr_t)PUBLIC_KEY - BUFFERS_BASE);
    mceliece_input_write((uintptr_t)INPUT - BUFFERS_BASE);
    mceliece_output_write((uintptr_t)OUTPUT - BUFFERS_BASE);
    mceliece_ev_enable_write(1);
    enable_interrupts(on_interrupt, 1 << MCELIECE_INTERRUPT);
    harvest();
}

struct outcome engine_run(uint32_t command, uint32_t length)
{
    uint32_t operation = command & OPERATION;
    bool draws = operation == MCELIECE_OP_KEYGEN || operation == MCELIECE_OP_ENCAP;
    if (draws && !(command & SUPPLIED)) {
        harvest();
        if (!noise_works && !stirred)
            return (struct outcome){MCELIECE_STATUS_NOISE_FAILED, 0, 0};
    }
    struct outcome outcome = execute(command, length);
    if (operation == MCELIECE_OP_STIR && outcome.status == MCELIECE_STATUS_OK)
        stirred |= length >= SEED_BYTES;
    return outcome;
}

bool engine_noise_works(void) { return noise_works; }

uint32_t output_bytes(uint32_t command)
{
    switch (command & OPERATION) {
    case MCELIECE_OP_EXPORT_KEY: return MCELIECE_SECRET_KEY_BYTES;
    case MCELIECE_OP_ENCAP: return ciphertext_bytes(command) + HASH_BYTES;
    case MCELIECE_OP_DECAP: return HASH_BYTES;
    default: return 0;
    }
}

void wipe(volatile uint32_t *buffer, uint32_t length)
{
    for (uint32_t done = 0; done < length; done += ALIGNMENT)
#pragma GCC unroll 16
        for (int k = 0; k < ALIGNMENT / 4; k++)
            *buffer++ = 0;
}
