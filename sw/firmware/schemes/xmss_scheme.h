/* XMSS, as a `struct scheme`. */
#pragma once

#include "driver/xmss.h"
#include "schemes/scheme.h"

_Static_assert(XMSS_SUPPLIED == 1 * SUPPLIED && XMSS_OP_SIGN == OP_SIGN, "all have these numbers");

#define XMSS_NAMES "\ncode=" XMSS_NAME "\nprofile=" XMSS_PROFILE

#ifndef XMSS_INTERRUPT /* A KERNEL image polls, and so its SoC needs no interrupts. */
#define XMSS_INTERRUPT 0
#endif

bool xmss_passes_self_test(void);

static inline uint32_t xmss_seed_bytes(uint32_t command)
{
    (void)command;
    return XMSS_SEED_BYTES;
}

static inline uint32_t xmss_output_bytes(uint32_t command)
{
    switch (command & OPERATION) {
    case XMSS_OP_SIGN: return command & XMSS_MORE ? 0 : XMSS_SIGNATURE_END + 4;
    case XMSS_OP_NEXT_INDEX: return XMSS_LONG_INDEX_BYTES;
    default: return 0;
    }
}

static const char *const XMSS_SETS[] = {XMSS_NAME};

static const struct scheme XMSS = {
    .number = 2,
    .names = XMSS_NAMES,
    .profile = XMSS_PROFILE,
    .forms = 1,
    .sets = XMSS_SETS,

    .driver = DRIVER(xmss),
    .interrupt_line = XMSS_INTERRUPT,
    .has_keygen = XMSS_HAS_KEYGEN,
    .signs = true,

    .public_key = XMSS_PUBLIC_KEY,
    .input = XMSS_INPUT,
    .output = XMSS_OUTPUT,
    .buffer_bytes = XMSS_BUFFERS_SIZE,
    .scratch_bytes = XMSS_SCRATCH_BYTES,
    .rows = 1,
    .row_bytes = XMSS_PUBLIC_KEY_BYTES,
    .row_stride = XMSS_PUBLIC_KEY_BYTES,
    .tree_bytes = XMSS_TREES_OFFSET - XMSS_PUBLIC_KEY_BYTES + XMSS_LAYERS * XMSS_TREE_BYTES,
    .secret_key_bytes = XMSS_SECRET_KEY_BYTES,
    .seed_bytes = xmss_seed_bytes,

    .own_output_bytes = xmss_output_bytes,
    .own_status = XMSS_STATUS_USED_UP,
    .own_error = "error: the key is used up\n",

    .self_test.passes = XMSS_HAS_SIGN && XMSS_HAS_VERIFY ? xmss_passes_self_test : 0,
};
