/* The checks of FrodoKEM's keys, for frodo_api.c and for the console. */
#pragma once

#include "buffers.h"
#include "checks.h"
#include "frodo.h"

#define FRODO_CAN_CHECK (FRODO_HAS_ENCAP && FRODO_HAS_DECAP)

/* Exchanges a secret between the public key and the loaded key. Any bytes will do for its draw. */
static inline uint32_t frodo_round_trip(runner *run)
{
    const uint32_t length = FRODO_CIPHERTEXT_BYTES(0);
    uint32_t status = run(FRODO_OP_ENCAP | FRODO_SUPPLIED, FRODO_RANDOM_BYTES(0));
    buffer_copy(FRODO_INPUT, FRODO_OUTPUT, length + FRODO_HASH_BYTES);
    status = status ?: run(FRODO_OP_DECAP, length);
    if (!status && difference(FRODO_INPUT + length / 4, FRODO_OUTPUT, FRODO_HASH_BYTES))
        status = KEY_IS_DAMAGED;
    return status;
}

/* Loads the secret key in FRODO_INPUT, and writes the public key that it holds. If the two do not
 * agree, the engine is wiped. FRODO_OUTPUT is left for the caller to wipe.
 *
 * A wrong hash always spoils an exchange. One wrong entry of S goes unseen in at most one exchange
 * of 2^16, so there are two. */
static inline uint32_t frodo_load_checked(runner *run)
{
    bool locked = shows_lock(frodo_status_read());
    uint32_t status = run(FRODO_OP_LOAD_KEY, FRODO_SECRET_KEY_BYTES);
    if (status)
        return status;
    buffer_copy(FRODO_PUBLIC_KEY, FRODO_INPUT + FRODO_HASH_BYTES / 4, FRODO_PUBLIC_KEY_BYTES);
    status = frodo_round_trip(run) ?: frodo_round_trip(run);
    if (status)
        run(FRODO_OP_ZEROIZE, 0);
    if (locked)
        run(FRODO_OP_LOCK, 0);
    return status;
}
