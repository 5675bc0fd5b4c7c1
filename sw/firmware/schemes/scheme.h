/* What the console and the link know of a scheme and its engine. soc/toolchain/tables.py writes one
 * such structure for each engine of a SoC, from the scheme's description. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <generated/csr.h>
#include <generated/mem.h>
#include <generated/soc.h>
#include <tables/operations.h>

#include "driver/checks.h"

/* Every engine has these bits in its register `strap`. */
enum { STRAP_QUICK_START_BIT = 2, STRAP_NO_NOISE_BIT = 3 };

/* A command is an OPERATION, the number of a form times FORM, and any of the other flags. This one
 * is the firmware's own: nobody may abort the command. */
enum { TO_THE_END = 1 << 8 };

/* The kinds of scheme, as bits. A key with an index must never be copied. */
#define KEM 1
#define PLAIN_SIGNER 2
#define INDEXED_SIGNER 4
#define SIGNERS (PLAIN_SIGNER | INDEXED_SIGNER)

struct registers {
    uint32_t (*status)(void), (*attempts)(void), (*cycles)(void), (*strap)(void), (*pending)(void);
    void (*public_key)(uint32_t), (*input)(uint32_t), (*output)(uint32_t), (*length)(uint32_t);
    void (*command)(uint32_t), (*abort)(uint32_t), (*enable)(uint32_t);
    void (*listen)(uint32_t), (*acknowledge)(uint32_t);
};

/* LiteX's functions for the registers of the peripheral called `name`. */
#define REGISTERS(name) { \
    name##_status_read, name##_attempts_read, name##_cycles_read, name##_strap_read, \
    name##_ev_pending_read, \
    name##_public_key_write, name##_input_write, name##_output_write, name##_length_write, \
    name##_command_write, name##_abort_write, name##_enable_write, \
    name##_ev_enable_write, name##_ev_pending_write, \
}

struct scheme {
    uint32_t number; /* By which a host asks for it. */
    uint32_t kind;
    const char *names; /* Its lines `code` and `profile` of the link's description. */
    const char *profile;
    uint32_t forms; /* A power of two. */
    const char *const *sets; /* The name of each form. A key keeps bit 0 of its number. */

    struct registers registers;
    uint32_t (*clock_khz)(void); /* It is null if the engine has the CPU's clock. */
    uint32_t interrupt_line;
    bool has_keygen, has_encap, has_decap, has_sign, has_verify;

    /* The public key begins the `buffer_bytes`. The other two have `scratch_bytes` each. */
    volatile uint32_t *public_key, *input, *output;
    uint32_t buffer_bytes, scratch_bytes;
    uint32_t rows, row_bytes, row_stride; /* Of a public key. */
    uint32_t state_bytes; /* A signer may need so many more behind that, which are public too. */
    uint32_t secret_key_bytes;
    uint32_t (*seed_bytes)(uint32_t command), (*output_bytes)(uint32_t command);
    uint32_t longest_output; /* Of ENCAP or SIGN, in any form. */

    /* Only a KEM has these. If it is `masked`, DECAP draws from the random generator. */
    uint32_t shared_secret_bytes;
    bool masked;
    bool leaves_shares; /* DECAP writes two, whose XOR is the shared secret. */
    bool redundant;     /* A command may end with STATUS_FAULT. */

    /* Only a signer has these. In the output, zeros come before a signature. If it `counts_check`,
     * the word after a fresh one has the cycles that the engine's check of it took. */
    uint32_t signature_offset, signature_bytes;
    bool counts_check;
    uint64_t indices;

    /* Loads the secret key in the input if it is sound. It is null if the build cannot tell. */
    uint32_t (*load_checked)(runner *run);

    /* The status with which it refuses a user's input, and the console's line for that. */
    uint32_t own_status;
    const char *own_error;

    struct {
        /* The first `counted_bytes` of a KEM's `random_bytes` count in steps. The rest are zero,
         * and so are all of a signer's. It has none if its signing draws none. */
        uint32_t form, random_bytes, counted_bytes, first_word, step;
        bool has_digest;
        uint32_t digest;
        bool (*passes)(void); /* If it is not null, this is a signer's whole test. */
    } self_test;
};
