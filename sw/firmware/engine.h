/* The Classic McEliece engine and its buffers, which the console and the link share. */
#pragma once

#include "driver/mceliece.h"
#include "platform/fault.h"
#include "platform/serial.h"

#ifndef MCELIECE_BOARD
#define MCELIECE_BOARD "LiteX"
#endif

#define SEED_BYTES MCELIECE_SEED_BYTES
#define HASH_BYTES MCELIECE_HASH_BYTES

/* INPUT and OUTPUT may hold secrets; PUBLIC_KEY never does. */
#define PUBLIC_KEY_BYTES (MCELIECE_ROWS * MCELIECE_ROW_STRIDE)
#define SCRATCH_BYTES MCELIECE_SCRATCH_BYTES
#define PUBLIC_KEY MCELIECE_PUBLIC_KEY
#define PUBLIC_KEY_ROWS \
    ((struct rows){PUBLIC_KEY, MCELIECE_ROWS, MCELIECE_ROW_BYTES, MCELIECE_ROW_STRIDE})
#define INPUT MCELIECE_INPUT
#define OUTPUT MCELIECE_OUTPUT
#define wipe mceliece_wipe

/* A command is an MCELIECE_OP_ constant and any of these flags. */
enum {
    OPERATION = (1 << CSR_MCELIECE_COMMAND_OPERATION_SIZE) - 1,
    SEMI_SYSTEMATIC = MCELIECE_SEMI_SYSTEMATIC,
    CONFIRM = MCELIECE_CONFIRM,
    SUPPLIED = MCELIECE_SUPPLIED,
    TO_THE_END = 1 << 8, /* The firmware's own: nobody may abort it. */
};

struct outcome {
    uint32_t status; /* An MCELIECE_STATUS_ constant. */
    uint32_t attempts;
    uint32_t cycles;
};

/* The secret key in the engine. A wipe clears all of this. */
extern struct key {
    enum {
        NO_KEY,
        SESSION_KEY, /* A host's, for one operation. */
        CONSOLE_KEY, /* It stays until it is wiped, or another takes its place. */
        KEPT_KEY,    /* It stays until it is wiped. */
    } kind;
    bool semi_systematic;
    bool has_public_key; /* PUBLIC_KEY holds one: its other half, unless that was `imported`. */
    bool imported;
    uint8_t imported_form;
} key;

static inline bool key_stays(void) { return key.kind >= CONSOLE_KEY; }

/* Called again and again while a command runs. If it `may_abort` that, it returns whether to. */
typedef bool attendant(bool may_abort);

/* Unless it returns NO_FAULT, and for as long as `fault` stays so, nothing below may be called. */
enum fault engine_start(attendant *attend);

/* Runs a command on the first `length` bytes of INPUT, and waits for it. The attendant
 * may abort a KEYGEN, which leaves a lock in force. A new key is a SESSION_KEY. */
struct outcome engine_run(uint32_t command, uint32_t length);

/* Wipes the key, the lock and the random generator. */
void engine_zeroize(void);

/* The same, but a lock is put back for the next key. */
void engine_drop_key(void);

bool engine_is_locked(void);

static inline bool engine_has_noise(void)
{
#ifdef CSR_NOISE_STATUS_ADDR
    return true;
#else
    return !(mceliece_strap_read() >> CSR_MCELIECE_STRAP_NO_NOISE_OFFSET & 1);
#endif
}

/* Whether the noise source passed its tests when it was last used. */
bool engine_noise_works(void);

static inline uint32_t ciphertext_bytes(uint32_t command)
{
    return MCELIECE_SYNDROME_BYTES + (command & CONFIRM ? HASH_BYTES : 0);
}

/* Bytes that a command writes to OUTPUT. */
uint32_t output_bytes(uint32_t command);

/* Zeroes what functions that have returned may have left: in the stack, in the CPU's registers and
 * in those of the serial port. The caller's own variables must hold no secret. */
void wipe_leftovers(void);
