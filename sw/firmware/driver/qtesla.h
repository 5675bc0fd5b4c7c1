/* The driver of the engine of add_qtesla() or of `litepqc verilog`. It needs no C library.
 *
 * qTESLA is a research scheme, and no standard. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "addresses.h"
#include "statuses.h"

/* Each of these starts the engine if need be, and returns a QTESLA_STATUS_ constant. */

/* Without a `seed` the key is made from the engine's noise. The engine keeps the secret key, in
 * place of any other, and gives a copy unless `secret_key` is null. */
uint32_t qtesla_keygen(uint8_t public_key[QTESLA_PUBLIC_KEY_BYTES], uint8_t *secret_key,
                       const uint8_t *seed);

/* A damaged key gives QTESLA_STATUS_BAD_KEY, and leaves the engine the one that it had. */
uint32_t qtesla_load_key(const uint8_t secret_key[QTESLA_SECRET_KEY_BYTES]);

/* With the engine's key. It draws QTESLA_RANDOM_BYTES, unless `random` gives them. */
uint32_t qtesla_sign(uint8_t signature[QTESLA_SIGNATURE_BYTES], const uint8_t *message,
                     size_t length, const uint8_t *random);

/* QTESLA_STATUS_OK, which is zero, means valid. */
uint32_t qtesla_verify(const uint8_t key[QTESLA_PUBLIC_KEY_BYTES],
                       const uint8_t signature[QTESLA_SIGNATURE_BYTES], const uint8_t *message,
                       size_t length);

/* The rest is as in mceliece.h. */

#define QTESLA_PUBLIC_KEY ((volatile uint32_t *)QTESLA_BUFFERS_BASE)
#define QTESLA_OUTPUT \
    ((volatile uint32_t *)(QTESLA_BUFFERS_BASE + QTESLA_BUFFERS_SIZE - QTESLA_SCRATCH_BYTES))
#define QTESLA_INPUT (QTESLA_OUTPUT - QTESLA_SCRATCH_BYTES / 4)

enum {
    QTESLA_RESUMED = 1 << CSR_QTESLA_COMMAND_RESUMED_OFFSET,
    QTESLA_MORE = 1 << CSR_QTESLA_COMMAND_MORE_OFFSET,
    QTESLA_SUPPLIED = 1 << CSR_QTESLA_COMMAND_SUPPLIED_OFFSET,
};

/* qtesla_start(), qtesla_run() and the other functions. */
#define LITEPQC_NAME(name) qtesla_##name
#define LITEPQC_CLOCK_REGISTERS CSR_QTESLA_CLOCK_KHZ_SIZE
#include "declarations.h"
