/* Where the device's own public key lies, and where other people's do. */
#pragma once

#include "engine.h"

/* An imported key, and one that a host or a paste is passing through, each have a place before
 * INPUT. If the keys are too large for that, all three share the place PUBLIC_KEY. */
#define KEY_ROOM ((PUBLIC_KEY_BYTES + 63) / 64 * 64)
#define KEYS_LIE_APART \
    (scheme->signs || 3 * KEY_ROOM + 2 * scheme->scratch_bytes <= scheme->buffer_bytes)
#define PASSING_KEY (KEYS_LIE_APART ? INPUT - KEY_ROOM / 4 : PUBLIC_KEY)
#define IMPORTED_KEY (KEYS_LIE_APART ? INPUT - KEY_ROOM / 2 : PUBLIC_KEY)

/* The console's imported key, for each engine. Only another one or a user's zeroize ends it. */
extern struct imported {
    enum { NOT_IMPORTED, IMPORTED, OVERWRITTEN } state;
    uint32_t form;
} imports[SCHEME_COUNT];

#define IMPORT (imports[scheme_index])

/* Whether writing PASSING_KEY would destroy the only public half of the key that stays. */
static inline bool public_key_is_in_the_way(void)
{
    return !KEYS_LIE_APART && key_stays() && KEY.has_public_key && !KEY.published;
}

/* Notes that PUBLIC_KEY is written. */
static inline void overwrite_public_key(void)
{
    KEY.has_public_key = false;
    if (!KEYS_LIE_APART && IMPORT.state == IMPORTED)
        IMPORT.state = OVERWRITTEN;
}
