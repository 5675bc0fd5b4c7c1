/* The keys that each engine has, where they lie in its buffers, and which may give way. */
#pragma once

#include "driver/buffers.h"
#include "driver/index.h"
#include "platform/serial.h"
#include "schemes/schemes.h"

/* INPUT and OUTPUT may hold secrets; PUBLIC_KEY never does. */
#define PUBLIC_KEY (scheme->public_key)
#define INPUT (scheme->input)
#define OUTPUT (scheme->output)
#define PUBLIC_KEY_BYTES (scheme->rows * scheme->row_stride)
#define PUBLIC_KEY_ROWS \
    ((struct rows){PUBLIC_KEY, scheme->rows, scheme->row_bytes, scheme->row_stride})
#define KEY_LABEL (PUBLIC_KEY + PUBLIC_KEY_BYTES / 4) /* Of a key with an index. */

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

/* Whether only a wipe may end it. An index has no copy, so a key with one never gives way. */
static inline bool key_holds_its_place(void)
{
    return KEY.kind == KEPT_KEY || (key_stays() && (IS_A(INDEXED_SIGNER) || !KEY.has_copy));
}

/* An imported key, and one that a host or a paste is passing through, each have a place before
 * INPUT. If the keys are too large for that, all three share the place PUBLIC_KEY. */
#define KEYS_LIE_APART \
    (3 * ROOM_FOR(PUBLIC_KEY_BYTES) + scheme->state_bytes + 2 * scheme->scratch_bytes \
     <= scheme->buffer_bytes)
#define PASSING_KEY (KEYS_LIE_APART ? JUST_BEFORE(INPUT, PUBLIC_KEY_BYTES) : PUBLIC_KEY)
#define IMPORTED_KEY (KEYS_LIE_APART ? JUST_BEFORE(PASSING_KEY, PUBLIC_KEY_BYTES) : PUBLIC_KEY)

/* The console's imported key, for each engine. Only another one or a user's zeroize ends it. */
extern struct imported {
    enum { NOT_IMPORTED, IMPORTED, OVERWRITTEN } state;
    uint32_t form;
} imports[SCHEME_COUNT];

#define IMPORT (imports[scheme_index])

/* Whether writing PASSING_KEY would destroy the only public half of the key that stays. */
static inline bool public_key_is_in_the_way(void)
{
    return !KEYS_LIE_APART && key_stays() && KEY.has_public_key && !(KEY.published | KEY.has_copy);
}

/* Notes that PUBLIC_KEY is written. */
static inline void overwrite_public_key(void)
{
    KEY.has_public_key = false;
    if (!KEYS_LIE_APART && IMPORT.state == IMPORTED)
        IMPORT.state = OVERWRITTEN;
}
