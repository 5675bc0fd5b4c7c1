#include "engine.h"

#include "platform/sdram.h"

#define HARVEST_BYTES 512

void enable_interrupts(void (*handler)(void), uint32_t lines);
void wipe_stack_and_registers(void);

struct key key;

static attendant *attend;
static bool noise_works;
static bool stirred;   /* Someone has given the generator a whole seed. */
static bool harvested; /* The noise source has. */

#ifdef KERNEL /* It polls, since CPUs differ in how they take an interrupt. */

static void listen(void) {}
static bool take_ending(void) { return !mceliece_busy(); }

#else

static volatile bool ended;

__attribute__((interrupt, aligned(4))) static void on_interrupt(void)
{
    mceliece_ev_pending_write(1);
    while (mceliece_ev_pending_read()) {} /* The line must be low before the handler returns. */
    ended = true;
}

static void listen(void)
{
    mceliece_ev_enable_write(1);
    enable_interrupts(on_interrupt, 1 << MCELIECE_INTERRUPT);
}

static bool take_ending(void)
{
    if (!ended)
        return false;
    ended = false;
    return true;
}

#endif

static void forget(void)
{
    key = (struct key){0};
    stirred = harvested = false;
}

static struct outcome execute(uint32_t command, uint32_t length)
{
    /* An abort wipes the key, so it is only for the one long command, which replaces that anyway. */
    bool locked = engine_is_locked(), aborted = false;
    bool may_abort = (command & (OPERATION | TO_THE_END)) == MCELIECE_OP_KEYGEN
                  && !(locked && key.kind != NO_KEY);
    mceliece_begin(command & ~TO_THE_END, length);
    while (!take_ending()) {
        if (attend(may_abort && !aborted)) {
            mceliece_abort_write(1);
            aborted = true;
        }
    }
    struct outcome outcome = {
        .status = aborted ? MCELIECE_STATUS_ABORTED : mceliece_result(), /* It may have just ended. */
        .attempts = mceliece_attempts_read(),
        .cycles = mceliece_cycles_read(),
    };
    if (outcome.status == MCELIECE_STATUS_ABORTED || outcome.status == MCELIECE_STATUS_TIMED_OUT) {
        forget();
        if (locked) /* Only zeroize may end a lock, or the next key could be exported unawares. */
            execute(MCELIECE_OP_LOCK, 0);
    }
    return outcome;
}

/* How much of a harvest would not have to wait. A source that has failed keeps nobody waiting. */
static uint32_t noise_at_hand(void)
{
#ifdef CSR_NOISE_STATUS_ADDR
    uint32_t gathered = noise_status_read(); /* Its highest bit is `failed`. */
    if (gathered < HARVEST_BYTES)
        return gathered;
#endif
    return HARVEST_BYTES;
}

static void harvest(uint32_t length)
{
    noise_works = execute(MCELIECE_OP_HARVEST, length).status == MCELIECE_STATUS_OK;
}

enum fault engine_start(attendant *given)
{
    attend = given;
#ifdef CSR_SDRAM_START_ADDR
    enum fault outcome = sdram_start();
    if (outcome)
        return outcome;
#endif
    mceliece_start();
    listen();
    while (noise_at_hand() < HARVEST_BYTES) {}
    harvest(1); /* It tells whether the source has passed its start-up test. */
    return NO_FAULT;
}

struct outcome engine_run(uint32_t command, uint32_t length)
{
    uint32_t operation = command & OPERATION;
    bool draws = operation == MCELIECE_OP_KEYGEN || operation == MCELIECE_OP_ENCAP;
    if (draws && !(command & SUPPLIED)) {
        /* Only a generator that noise has not yet seeded is worth waiting for more. */
        harvest(harvested ? noise_at_hand() : HARVEST_BYTES);
        harvested = noise_works;
        if (!noise_works && !stirred)
            return (struct outcome){MCELIECE_STATUS_NOISE_FAILED, 0, 0};
    }
    struct outcome outcome = execute(command, length);
    if (operation == MCELIECE_OP_ZEROIZE) {
        forget();
    } else if (outcome.status == MCELIECE_STATUS_NO_KEY) {
        key = (struct key){0}; /* After a fault, the engine may wipe itself unasked. */
    } else if (outcome.status == MCELIECE_STATUS_OK) {
        if (operation == MCELIECE_OP_STIR)
            stirred |= length >= SEED_BYTES;
        if (operation == MCELIECE_OP_KEYGEN || operation == MCELIECE_OP_LOAD_KEY)
            key = (struct key){SESSION_KEY, command & SEMI_SYSTEMATIC, .has_public_key = draws};
    }
    return outcome;
}

void engine_zeroize(void) { engine_run(MCELIECE_OP_ZEROIZE, 0); }

void engine_drop_key(void)
{
    bool was_locked = engine_is_locked();
    engine_zeroize();
    if (was_locked)
        engine_run(MCELIECE_OP_LOCK, 0);
}

bool engine_is_locked(void)
{
    return mceliece_status_read() >> CSR_MCELIECE_STATUS_LOCKED_OFFSET & 1;
}

bool engine_noise_works(void) { return noise_works; }

uint32_t output_bytes(uint32_t command)
{
    switch (command & OPERATION) {
    case MCELIECE_OP_EXPORT_KEY: return MCELIECE_SECRET_KEY_BYTES;
    case MCELIECE_OP_ENCAP: return ciphertext_bytes(command) + HASH_BYTES;
    case MCELIECE_OP_DECAP:
    case MCELIECE_OP_RANDOM:
    case MCELIECE_OP_FINGERPRINT: return HASH_BYTES;
    case MCELIECE_OP_ENCRYPT: return MCELIECE_SYNDROME_BYTES;
    case MCELIECE_OP_DECRYPT: return (MCELIECE_CODE_LENGTH + 7) / 8;
    default: return 0;
    }
}

void wipe_leftovers(void)
{
    static const uint32_t zero;
    serial_transfer(&zero, sizeof zero, SERIAL_RESTART_CRC);
    wipe_stack_and_registers();
}
