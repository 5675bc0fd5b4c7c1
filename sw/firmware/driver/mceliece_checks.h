/* The checks of Classic McEliece's keys, for api.c and for the console. */
#pragma once

#include "checks.h"
#include "mceliece.h"

#define MCELIECE_CAN_CHECK MCELIECE_HAS_KEYGEN

/* Loads the secret key in MCELIECE_INPUT by making it again from the seed with which it begins.
 * That writes its public key too. If the result is another key, the engine is wiped. The engine
 * may be locked only while it has no key, and MCELIECE_OUTPUT is left for the caller to wipe. */
static inline uint32_t mceliece_load_checked(runner *run)
{
    /* Where a plain set's attempt succeeds, the f form makes the same key. */
    const uint32_t remake = MCELIECE_OP_KEYGEN | MCELIECE_SEMI_SYSTEMATIC | MCELIECE_SUPPLIED;
    bool locked = shows_lock(mceliece_status_read());
    if (locked)
        run(MCELIECE_OP_ZEROIZE, 0);
    uint32_t status = run(remake, MCELIECE_SEED_BYTES) ?: run(MCELIECE_OP_EXPORT_KEY, 0);
    if (!status && difference(MCELIECE_INPUT, MCELIECE_OUTPUT, MCELIECE_SECRET_KEY_BYTES))
        status = KEY_IS_DAMAGED;
    if (status)
        run(MCELIECE_OP_ZEROIZE, 0);
    if (locked)
        run(MCELIECE_OP_LOCK, 0);
    return status;
}
