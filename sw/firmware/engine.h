/* The engine of the `scheme` that is in use. The console and the link share it. */
#pragma once

#include "key_state.h"
#include "platform/fault.h"
#include "platform/serial.h"

/* Zeroes the first `length` bytes of a buffer, and what the engine may write after them. */
void wipe(volatile uint32_t *buffer, uint32_t length);

struct outcome {
    uint32_t status; /* A STATUS_ constant, or one of the scheme's own. */
    uint32_t attempts;
    uint32_t cycles;
};

/* Called again and again while a command runs. If it `may_abort` that, it returns whether to. */
typedef bool attendant(bool may_abort);

/* Starts every engine. Unless it returns NO_FAULT, and for as long as `fault` stays so, nothing
 * below may be called. */
enum fault engine_start(attendant *attend);

/* Runs a command on the first `length` bytes of INPUT, and waits for it. The attendant
 * may abort a KEYGEN, which leaves a lock in force. A new key is a SESSION_KEY. */
struct outcome engine_run(uint32_t command, uint32_t length);

/* The same for a command that reads a public key, which lies at `key`. */
struct outcome engine_run_on(volatile uint32_t *key, uint32_t command, uint32_t length);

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
    return !(scheme->registers.strap() >> STRAP_NO_NOISE_BIT & 1);
#endif
}

/* Whether the noise source passed its tests when it was last used. */
bool engine_noise_works(void);

/* Bytes that a command writes to OUTPUT. */
uint32_t output_bytes(uint32_t command);

static inline uint32_t ciphertext_bytes(uint32_t flags)
{
    return output_bytes(OP_ENCAP | flags) - scheme->shared_secret_bytes;
}

/* Zeroes what functions that have returned may have left: in the stack, in the CPU's registers and
 * in those of the serial port. The caller's own variables must hold no secret. */
void wipe_leftovers(void);
