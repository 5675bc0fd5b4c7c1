/* The check of a secret key that begins with its seed, by making it again. A scheme's checks include
 * this, after they have defined these, which it undefines:
 *
 *   CHECK_NAME(name)      the name of one of the driver's functions
 *   CHECK_CONSTANT(name)  that of one of its constants
 *   CHECK_FLAGS           those of the command that makes a key of any form
 */
#include "checks.h"

/* Loads the secret key in the input by making it again from the seed with which it begins. That
 * writes its public key too. If the result is another key, the engine is wiped. The engine may be
 * locked only while it has no key, and the output is left for the caller to wipe. */
static inline uint32_t CHECK_NAME(load_checked)(runner *run)
{
    const uint32_t remake = CHECK_CONSTANT(OP_KEYGEN) | CHECK_FLAGS | CHECK_CONSTANT(SUPPLIED);
    const uint32_t length = CHECK_CONSTANT(SECRET_KEY_BYTES);
    bool locked = shows_lock(CHECK_NAME(status_read)());
    if (locked)
        run(CHECK_CONSTANT(OP_ZEROIZE), 0);
    uint32_t status = run(remake, CHECK_CONSTANT(SEED_BYTES));
    status = status ?: run(CHECK_CONSTANT(OP_EXPORT_KEY), 0);
    if (!status && difference(CHECK_CONSTANT(INPUT), CHECK_CONSTANT(OUTPUT), length))
        status = KEY_IS_DAMAGED;
    if (status)
        run(CHECK_CONSTANT(OP_ZEROIZE), 0);
    if (locked)
        run(CHECK_CONSTANT(OP_LOCK), 0);
    return status;
}

#undef CHECK_NAME
#undef CHECK_CONSTANT
#undef CHECK_FLAGS
