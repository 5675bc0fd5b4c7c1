#include "engine.h"

#include "platform/network.h"
#include "platform/sdram.h"

void enable_interrupts(void (*handler)(void), uint32_t lines);
void wipe_stack_and_registers(void);

struct key keys[SCHEME_COUNT];
struct imported imports[SCHEME_COUNT];

static struct {
    bool noise_works;
    bool stirred;   /* Someone has given it a whole seed. */
    bool harvested; /* The noise source has. */
} generators[SCHEME_COUNT];

#define GENERATOR (generators[scheme_index])

static attendant *attend;

#ifdef KERNEL /* It polls, since CPUs differ in how they take an interrupt. */

static void listen(void) {}
static bool take_ending(void) { return !shows_busy(scheme->registers.status()); }

#else

static volatile bool ended;

__attribute__((interrupt, aligned(4))) static void on_interrupt(void)
{
    for (uint32_t k = 0; k < SCHEME_COUNT; k++) {
        const struct registers *registers = &SCHEMES[k]->registers;
        registers->acknowledge(1);
        while (registers->pending()) {} /* The line must be low before the handler returns. */
    }
    ended = true;
}

static void listen(void)
{
    uint32_t lines = 0;
    for (uint32_t k = 0; k < SCHEME_COUNT; k++) {
        SCHEMES[k]->registers.listen(1);
        lines |= 1 << SCHEMES[k]->interrupt_line;
    }
    enable_interrupts(on_interrupt, lines);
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
    KEY = (struct key){0};
    GENERATOR.stirred = GENERATOR.harvested = false;
}

static struct outcome execute(uint32_t command, uint32_t length)
{
    /* An abort wipes the key, so it is only for the one long command, which replaces that anyway. */
    bool locked = engine_is_locked(), aborted = false;
    bool may_abort = (command & (OPERATION | TO_THE_END)) == OP_KEYGEN
                  && !(locked && KEY.kind != NO_KEY);
    scheme->registers.length(length);
    scheme->registers.command(command & ~TO_THE_END);
    while (!take_ending()) {
        if (attend(may_abort && !aborted)) {
            scheme->registers.abort(1);
            aborted = true;
        }
    }
    struct outcome outcome = {
        /* A command that was aborted may have just ended. */
        .status = aborted ? STATUS_ABORTED : result_in(scheme->registers.status()),
        .attempts = scheme->registers.attempts(),
        .cycles = scheme->registers.cycles(),
    };
    if (outcome.status == STATUS_ABORTED || outcome.status == STATUS_TIMED_OUT
        || IS_FAULT(outcome.status)) {
        forget();
        if (locked) /* Only zeroize may end a lock, or the next key could be exported unawares. */
            execute(OP_LOCK, 0);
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
    GENERATOR.noise_works = execute(OP_HARVEST, length).status == STATUS_OK;
}

enum fault engine_start(attendant *given)
{
    attend = given;
#ifdef CSR_SDRAM_START_ADDR
    enum fault outcome = sdram_start();
    if (outcome)
        return outcome;
#endif
    listen();
    for (uint32_t k = 0; k < SCHEME_COUNT; k++) {
        use_scheme(k);
        enable_engine();
        wipe(INPUT, 2 * scheme->scratch_bytes); /* A reset may have cut a command. */
        while (noise_at_hand() < HARVEST_BYTES) {}
        harvest(1); /* It tells whether the source has passed its start-up test. */
    }
    return NO_FAULT;
}

struct outcome engine_run(uint32_t command, uint32_t length)
{
    uint32_t operation = command & OPERATION;
    bool makes_key = operation == OP_KEYGEN;
    bool draws = makes_key || (operation == OP_ENCAP && IS_A(KEM))
              || (operation == OP_SIGN && IS_A(PLAIN_SIGNER) && scheme->self_test.random_bytes
                  && !(command & RESUMED));
    if ((draws && !(command & SUPPLIED)) || (scheme->masked && operation == OP_DECAP)) {
        /* Only a generator that noise has not yet seeded is worth waiting for more. */
        harvest(GENERATOR.harvested ? noise_at_hand() : HARVEST_BYTES);
        GENERATOR.harvested = GENERATOR.noise_works;
        if (!GENERATOR.noise_works && !GENERATOR.stirred)
            return (struct outcome){STATUS_NOISE_FAILED, 0, 0};
    }
    struct outcome outcome = execute(command, length);
    if (makes_key && outcome.status != STATUS_BAD_OPERATION && outcome.status != STATUS_LOCKED)
        overwrite_public_key();
    if (operation == OP_ZEROIZE) {
        forget();
    } else if (outcome.status == STATUS_NO_KEY) {
        KEY = (struct key){0}; /* After a fault, the engine may wipe itself unasked. */
    } else if (outcome.status == STATUS_OK) {
        if (LEAVES_SHARES && operation == OP_DECAP)
            buffer_join(OUTPUT, HASH_BYTES);
        if (operation == OP_STIR)
            GENERATOR.stirred |= length >= HASH_BYTES;
        if (makes_key || operation == OP_LOAD_KEY)
            KEY = (struct key){SESSION_KEY, command % SUPPLIED / FORM,
                               .has_copy = !makes_key || command & SUPPLIED,
                               .unchecked = !makes_key, .has_public_key = makes_key};
        if (makes_key && IS_A(INDEXED_SIGNER)) /* Without noise, what was stirred in is a seed too. */
            label_key(KEY_LABEL, PUBLIC_KEY, command & SUPPLIED || !GENERATOR.noise_works);
    }
    return outcome;
}

struct outcome engine_run_on(volatile uint32_t *key, uint32_t command, uint32_t length)
{
    scheme->registers.public_key(4 * (key - PUBLIC_KEY));
    struct outcome outcome = engine_run(command, length);
    scheme->registers.public_key(0);
    return outcome;
}

void engine_zeroize(void) { engine_run(OP_ZEROIZE, 0); }

void engine_drop_key(void)
{
    bool was_locked = engine_is_locked();
    engine_zeroize();
    if (was_locked)
        engine_run(OP_LOCK, 0);
}

bool engine_is_locked(void) { return shows_lock(scheme->registers.status()); }

bool engine_noise_works(void) { return GENERATOR.noise_works; }

uint32_t output_bytes(uint32_t command)
{
    if (IS_A(SIGNERS) && (command & (OPERATION | MORE)) == (OP_SIGN | MORE))
        return 0;
    return scheme->output_bytes(command);
}

void wipe(volatile uint32_t *buffer, uint32_t length)
{
#if HAS_NETWORK /* It is many times as fast as the CPU. */
    if (length)
        network_move(buffer, ROOM_FOR(length), NETWORK_ERASE, 0);
    while (length && NETWORK_SHOWS(WRITING)) {}
#else
    buffer_wipe(buffer, length);
#endif
}

void wipe_leftovers(void)
{
    static const uint32_t zero;
    serial_transfer(&zero, sizeof zero, SERIAL_RESTART_CRC);
    wipe_stack_and_registers();
}
