/* What the console and the link need to know of a scheme and its engine. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "driver/checks.h"

/* Every engine has these numbers, and these bits in its registers. */
enum {
    OP_KEYGEN = 1, OP_ENCAP, OP_DECAP, OP_LOAD_KEY, OP_EXPORT_KEY,
    OP_STIR, OP_HARVEST, OP_LOCK, OP_ZEROIZE,
    OP_FINGERPRINT = 12, OP_RANDOM,
    OP_SIGN = OP_ENCAP, OP_VERIFY,
};
enum {
    STATUS_OK, STATUS_BAD_OPERATION, STATUS_BAD_ADDRESS, STATUS_NO_KEY, STATUS_NOT_SEEDED,
    STATUS_NOISE_FAILED = 7, STATUS_LOCKED, STATUS_ABORTED, STATUS_TIMED_OUT,
};
enum { STATUS_BUSY_BIT = 0, STATUS_LOCKED_BIT = 2, STATUS_CODE_SHIFT = 4 };
enum { STRAP_QUICK_START_BIT = 2, STRAP_NO_NOISE_BIT = 3 };

/* A command is an operation, the number of a form times FORM, and any of the other flags. */
enum {
    OPERATION = 0xf,
    FORM = 1 << 4,
    SUPPLIED = 1 << 6,
    TO_THE_END = 1 << 8, /* The firmware's own: nobody may abort it. */
};

#define HASH_BYTES 32 /* Of a fingerprint, of RANDOM's output, and of a seed for the generator. */

struct driver {
    void (*start)(void);
    void (*begin)(uint32_t command, uint32_t length);
    void (*wipe)(volatile uint32_t *buffer, uint32_t length);
    uint32_t (*clock_khz)(void);
    uint32_t (*status)(void), (*attempts)(void), (*cycles)(void), (*strap)(void), (*pending)(void);
    void (*abort)(uint32_t), (*enable)(uint32_t), (*listen)(uint32_t), (*acknowledge)(uint32_t);
    void (*point_to_key)(uint32_t offset);
};

/* That of the peripheral called `name`: its functions in driver/, and LiteX's for its registers. */
#define DRIVER(name) { \
    name##_start, name##_begin, name##_wipe, name##_clock_khz, \
    name##_status_read, name##_attempts_read, name##_cycles_read, name##_strap_read, \
    name##_ev_pending_read, \
    name##_abort_write, name##_enable_write, name##_ev_enable_write, name##_ev_pending_write, \
    name##_public_key_write, \
}

struct scheme {
    uint32_t number;   /* By which a host asks for it. */
    const char *names; /* Its lines `code` and `profile` of the link's description. */
    const char *profile;
    uint32_t forms; /* A power of two. */
    const char *const *sets; /* The name of each form. A key keeps bit 0 of its number. */

    struct driver driver;
    uint32_t interrupt_line;
    bool has_keygen, has_encap, has_decap;
    bool masked; /* DECAP then draws from the random generator. */
    bool signs;  /* It is no KEM, and has SIGN and VERIFY. */

    /* The public key begins the `buffer_bytes`. The other two have `scratch_bytes` each. */
    volatile uint32_t *public_key, *input, *output;
    uint32_t buffer_bytes, scratch_bytes;
    uint32_t rows, row_bytes, row_stride; /* Of a public key. */
    uint32_t tree_bytes; /* A signer needs so many more behind that, which are public too. */
    uint32_t secret_key_bytes, shared_secret_bytes;
    uint32_t (*seed_bytes)(uint32_t command), (*ciphertext_bytes)(uint32_t command);
    uint32_t longest_form; /* Its ciphertext is the longest. */
    bool long_ciphertexts; /* They do not fit a line of the console. */

    /* Loads the secret key in the input if it is sound. It is null if the build cannot tell. */
    uint32_t (*load_checked)(runner *run);

    /* If it has operations that other schemes lack, the bytes that each writes. */
    uint32_t (*own_output_bytes)(uint32_t command);
    /* The status with which it refuses a user's input, and the console's line for that. */
    uint32_t own_status;
    const char *own_error;

    struct {
        uint32_t form, random_bytes;
        void (*write_random)(void); /* Puts those in the input. */
        bool has_digest;
        uint32_t digest;
        bool (*passes)(void); /* A signer has this in place of the others. */
    } self_test;
};
