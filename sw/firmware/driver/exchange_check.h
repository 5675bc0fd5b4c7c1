/* The check of a secret key that holds its public key, by exchanging secrets between the two. A
 * scheme's checks include this, after they have defined these, which it undefines:
 *
 *   CHECK_NAME(name)        the name of one of the driver's functions
 *   CHECK_CONSTANT(name)    that of one of its constants
 *   CHECK_KEY_OFFSET        where the public key begins in the secret key
 *   CHECK_RANDOM_BYTES      of an encapsulation with no flags
 *   CHECK_CIPHERTEXT_BYTES  likewise
 */
#include "buffers.h"
#include "checks.h"

/* Exchanges a secret between the public key and the loaded key. Any bytes will do for its draw. */
static inline uint32_t CHECK_NAME(round_trip)(runner *run)
{
    volatile uint32_t *const input = CHECK_CONSTANT(INPUT), *const output = CHECK_CONSTANT(OUTPUT);
    const uint32_t length = CHECK_CIPHERTEXT_BYTES;
    uint32_t status = run(CHECK_CONSTANT(OP_ENCAP) | CHECK_CONSTANT(SUPPLIED), CHECK_RANDOM_BYTES);
    buffer_copy(input, output, length + CHECK_CONSTANT(HASH_BYTES));
    status = status ?: run(CHECK_CONSTANT(OP_DECAP), length);
    if (!status && difference(input + length / 4, output, CHECK_CONSTANT(HASH_BYTES)))
        status = KEY_IS_DAMAGED;
    return status;
}

/* Loads the secret key in the input, and writes the public key that it holds. If the two do not
 * agree, the engine is wiped. The output is left for the caller to wipe.
 *
 * One wrong entry of the secret can go unseen in an exchange, so there are two. */
static inline uint32_t CHECK_NAME(load_checked)(runner *run)
{
    bool locked = shows_lock(CHECK_NAME(status_read)());
    uint32_t status = run(CHECK_CONSTANT(OP_LOAD_KEY), CHECK_CONSTANT(SECRET_KEY_BYTES));
    if (status)
        return status;
    buffer_copy(CHECK_CONSTANT(PUBLIC_KEY), CHECK_CONSTANT(INPUT) + CHECK_KEY_OFFSET / 4,
                CHECK_CONSTANT(PUBLIC_KEY_BYTES));
    status = CHECK_NAME(round_trip)(run) ?: CHECK_NAME(round_trip)(run);
    if (status)
        run(CHECK_CONSTANT(OP_ZEROIZE), 0);
    if (locked)
        run(CHECK_CONSTANT(OP_LOCK), 0);
    return status;
}

#undef CHECK_NAME
#undef CHECK_CONSTANT
#undef CHECK_KEY_OFFSET
#undef CHECK_RANDOM_BYTES
#undef CHECK_CIPHERTEXT_BYTES
