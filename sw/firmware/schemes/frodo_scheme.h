/* FrodoKEM, as a `struct scheme`. */
#pragma once

#include "driver/frodo_checks.h"
#include "schemes/scheme.h"

_Static_assert(FRODO_EPHEMERAL == 1 * FORM && FRODO_SUPPLIED == 1 * SUPPLIED,
               "forms are numbered by their flags");

#define FRODO_NAMES "\ncode=" FRODO_NAME "\nprofile=" FRODO_PROFILE

#ifdef FRODO_SELF_TEST_DIGEST
#define FRODO_KNOWN_ANSWER true, FRODO_SELF_TEST_DIGEST
#else
#define FRODO_KNOWN_ANSWER false, 0
#endif

#ifndef FRODO_INTERRUPT /* A KERNEL image polls, and so its SoC needs no interrupts. */
#define FRODO_INTERRUPT 0
#endif

static inline uint32_t frodo_seed_bytes(uint32_t command) { return FRODO_SEED_BYTES(command); }

static inline uint32_t frodo_ciphertext_bytes(uint32_t command)
{
    return FRODO_CIPHERTEXT_BYTES(command);
}

static inline void frodo_write_counted_words(void)
{
    for (uint32_t k = 0; 4 * k < FRODO_RANDOM_BYTES(0); k++)
        FRODO_INPUT[k] = ~k;
}

static const char *const FRODO_SETS[] = {FRODO_NAME, "e" FRODO_NAME};

static const struct scheme FRODO = {
    .number = 1,
    .names = FRODO_NAMES,
    .profile = FRODO_PROFILE,
    .forms = 2,
    .sets = FRODO_SETS,

    .driver = DRIVER(frodo),
    .interrupt_line = FRODO_INTERRUPT,
    .has_keygen = FRODO_HAS_KEYGEN,
    .has_encap = FRODO_HAS_ENCAP,
    .has_decap = FRODO_HAS_DECAP,
    .masked = FRODO_MASKED,

    .public_key = FRODO_PUBLIC_KEY,
    .input = FRODO_INPUT,
    .output = FRODO_OUTPUT,
    .buffer_bytes = FRODO_BUFFERS_SIZE,
    .scratch_bytes = FRODO_SCRATCH_BYTES,
    .rows = 1,
    .row_bytes = FRODO_PUBLIC_KEY_BYTES,
    .row_stride = FRODO_PUBLIC_KEY_BYTES,
    .secret_key_bytes = FRODO_SECRET_KEY_BYTES,
    .shared_secret_bytes = FRODO_HASH_BYTES,
    .seed_bytes = frodo_seed_bytes,
    .ciphertext_bytes = frodo_ciphertext_bytes,
    .longest_form = 0,
    .long_ciphertexts = true,

    .load_checked = FRODO_CAN_CHECK ? frodo_load_checked : 0,
    .own_status = FRODO_STATUS_BAD_KEY,
    .own_error = "error: the secret key has an entry that no key generation gives\n",

    .self_test = {0, FRODO_RANDOM_BYTES(0), frodo_write_counted_words, FRODO_KNOWN_ANSWER},
};
