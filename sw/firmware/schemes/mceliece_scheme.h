/* Classic McEliece, as a `struct scheme`. */
#pragma once

#include "driver/mceliece_checks.h"
#include "schemes/scheme.h"

_Static_assert(MCELIECE_SEMI_SYSTEMATIC == 1 * FORM && MCELIECE_CONFIRM == 2 * FORM
               && MCELIECE_SUPPLIED == 1 * SUPPLIED, "forms are numbered by their flags");

#define MCELIECE_NAMES "\ncode=" MCELIECE_NAME "\nprofile=" MCELIECE_PROFILE

#ifdef MCELIECE_SELF_TEST_DIGEST
#define MCELIECE_KNOWN_ANSWER true, MCELIECE_SELF_TEST_DIGEST
#else
#define MCELIECE_KNOWN_ANSWER false, 0
#endif

#ifndef MCELIECE_INTERRUPT /* A KERNEL image polls, and so its SoC needs no interrupts. */
#define MCELIECE_INTERRUPT 0
#endif

static inline uint32_t mceliece_seed_bytes(uint32_t command)
{
    (void)command;
    return MCELIECE_SEED_BYTES;
}

static inline uint32_t mceliece_ciphertext_bytes(uint32_t command)
{
    return MCELIECE_SYNDROME_BYTES + (command & MCELIECE_CONFIRM ? MCELIECE_HASH_BYTES : 0);
}

static inline uint32_t mceliece_bare_output_bytes(uint32_t command)
{
    switch (command & OPERATION) {
    case MCELIECE_OP_ENCRYPT: return MCELIECE_SYNDROME_BYTES;
    case MCELIECE_OP_DECRYPT: return (MCELIECE_CODE_LENGTH + 7) / 8;
    default: return 0;
    }
}

static inline void mceliece_write_evenly_spaced_errors(void)
{
    const uint32_t spacing = MCELIECE_CODE_LENGTH / MCELIECE_ERRORS;
    uint32_t positions = spacing << 16;
    for (uint32_t k = 0; 4 * k < MCELIECE_DRAW_BYTES; k++, positions += 2 * spacing * 0x10001)
        MCELIECE_INPUT[k] = 2 * k < MCELIECE_ERRORS ? positions : 0;
}

static const char *const MCELIECE_SETS[] = {
    MCELIECE_NAME, MCELIECE_NAME "f", MCELIECE_NAME "pc", MCELIECE_NAME "pcf",
};

static const struct scheme MCELIECE = {
    .number = 0,
    .names = MCELIECE_NAMES,
    .profile = MCELIECE_PROFILE,
    .forms = MCELIECE_HAS_CONFIRM ? 4 : 2,
    .sets = MCELIECE_SETS,

    .driver = DRIVER(mceliece),
    .interrupt_line = MCELIECE_INTERRUPT,
    .has_keygen = MCELIECE_HAS_KEYGEN,
    .has_encap = MCELIECE_HAS_ENCAP,
    .has_decap = MCELIECE_HAS_DECAP,

    .public_key = MCELIECE_PUBLIC_KEY,
    .input = MCELIECE_INPUT,
    .output = MCELIECE_OUTPUT,
    .buffer_bytes = BUFFERS_SIZE,
    .scratch_bytes = MCELIECE_SCRATCH_BYTES,
    .rows = MCELIECE_ROWS,
    .row_bytes = MCELIECE_ROW_BYTES,
    .row_stride = MCELIECE_ROW_STRIDE,
    .secret_key_bytes = MCELIECE_SECRET_KEY_BYTES,
    .shared_secret_bytes = MCELIECE_HASH_BYTES,
    .seed_bytes = mceliece_seed_bytes,
    .ciphertext_bytes = mceliece_ciphertext_bytes,
    .longest_form = 2,

    .load_checked = MCELIECE_CAN_CHECK ? mceliece_load_checked : 0,
    .own_output_bytes = mceliece_bare_output_bytes,
    .own_status = MCELIECE_STATUS_BAD_PADDING,
    .own_error = "error: the ciphertext's padding bits are not zero\n",

    .self_test = {1, MCELIECE_DRAW_BYTES, mceliece_write_evenly_spaced_errors, MCELIECE_KNOWN_ANSWER},
};
