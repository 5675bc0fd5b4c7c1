/* The engine of the `scheme` that is in use, and its buffers. The console and the link share it. */
#pragma once

#include "platform/fault.h"
#include "platform/serial.h"
#include "schemes/schemes.h"

/* INPUT and OUTPUT may hold secrets; PUBLIC_KEY never does. */
#define PUBLIC_KEY (scheme->public_key)
#define INPUT (scheme->input)
#define OUTPUT (scheme->output)
#define PUBLIC_KEY_BYTES (scheme->rows * scheme->row_stride)
#define PUBLIC_KEY_ROWS \
    ((struct rows){PUBLIC_KEY, scheme->rows, scheme->row_bytes, scheme->row_stride})

static inline void wipe(volatile uint32_t *buffer, uint32_t length)
{
    scheme->driver.wipe(buffer, length);
}

struct outcome {
    uint32_t status; /* A STATUS_ constant, or one of the scheme's own. */
    uint32_t attempts;
    uint32_t cycles;
};

/* The secret key in each engine. A wipe clears all of this. */
extern struct key {
    enum {
        NO_KEY,
        SESSION_KEY, /* A host's, for one operation. */
        CONSOLE_KEY, /* It stays until it is wiped or, if it `has_copy`, replaced. */
        KEPT_KEY,    /* It stays until it is wiped. */
    } kind;
    uint8_t form;        /* The one that it was made in. */
    bool has_copy;       /* It was exported, imported or made from a given seed. */
    bool unchecked;      /* It was loaded as it came, and may not follow from its seed. */
    bool has_public_key; /* PUBLIC_KEY holds its other half. */
    bool published;      /* Someone has that half too. */
} keys[SCHEME_COUNT];

#define KEY (keys[scheme_index])

static inline bool key_stays(void) { return KEY.kind >= CONSOLE_KEY; }

/* Whether only a wipe may end it. A signer's index has no copy, so its key never gives way. */
static inline bool key_holds_its_place(void)
{
    return KEY.kind == KEPT_KEY || (key_stays() && (scheme->signs || !KEY.has_copy));
}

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
    return !(scheme->driver.strap() >> STRAP_NO_NOISE_BIT & 1);
#endif
}

/* Whether the noise source passed its tests when it was last used. */
bool engine_noise_works(void);

/* Bytes that a command writes to OUTPUT. */
uint32_t output_bytes(uint32_t command);

/* Zeroes what functions that have returned may have left: in the stack, in the CPU's registers and
 * in those of the serial port. The caller's own variables must hold no secret. */
void wipe_leftovers(void);
