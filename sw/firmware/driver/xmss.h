/* The driver of the engine of add_xmss() or of `litepqc verilog`. It needs no C library. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "addresses.h"
#include "statuses.h"

/* Each of these starts the engine if need be, and returns an XMSS_STATUS_ constant. The secret key
 * and its index stay in the engine, and are lost at a reset. */

/* Without a `seed` the key is made from the engine's noise. A key from a seed may have signed
 * before, so it signs only once xmss_skip_to() has stated its next index, which may be 0. So does a
 * key that was made without noise, from nothing but what the program has stirred in.
 *
 * While the engine has a key, this returns KEY_IN_THE_WAY. XMSS_OP_ZEROIZE ends that key. */
uint32_t xmss_keygen(uint8_t key[XMSS_PUBLIC_KEY_BYTES], const uint8_t *seed);

/* It spends the next index, even if it fails. XMSS_STATUS_BAD_INDEX means that none was stated. */
uint32_t xmss_sign(uint8_t signature[XMSS_SIGNATURE_BYTES], const uint8_t *message, size_t length);

/* XMSS_STATUS_OK, which is zero, means valid. It leaves the engine's own key able to sign. */
uint32_t xmss_verify(const uint8_t key[XMSS_PUBLIC_KEY_BYTES],
                     const uint8_t signature[XMSS_SIGNATURE_BYTES], const uint8_t *message,
                     size_t length);

uint32_t xmss_next_index(uint64_t *index);

/* It only moves forward. For a seed's key, save each index where it lasts before you sign with it. */
uint32_t xmss_skip_to(uint64_t index);

/* The rest is as in mceliece.h. */

#define XMSS_PUBLIC_KEY ((volatile uint32_t *)XMSS_BUFFERS_BASE)
#define XMSS_OUTPUT \
    ((volatile uint32_t *)(XMSS_BUFFERS_BASE + XMSS_BUFFERS_SIZE - XMSS_SCRATCH_BYTES))
#define XMSS_INPUT (XMSS_OUTPUT - XMSS_SCRATCH_BYTES / 4)

enum {
    XMSS_RESUMED = 1 << CSR_XMSS_COMMAND_RESUMED_OFFSET,
    XMSS_MORE = 1 << CSR_XMSS_COMMAND_MORE_OFFSET,
    XMSS_SUPPLIED = 1 << CSR_XMSS_COMMAND_SUPPLIED_OFFSET,
};

/* In a buffer an index has so many bytes, and so a signature has zeros before it. */
#define XMSS_LONG_INDEX_BYTES 8
#define XMSS_SIGNATURE_OFFSET (XMSS_LONG_INDEX_BYTES - XMSS_INDEX_BYTES)
#define XMSS_SIGNATURE_END (XMSS_SIGNATURE_OFFSET + XMSS_SIGNATURE_BYTES)

/* The word after a fresh signature has the cycles that the engine's check of it took. */
#define XMSS_CHECK_CYCLES (XMSS_OUTPUT[XMSS_SIGNATURE_END / 4])

/* xmss_start(), xmss_run() and the other functions. */
#define LITEPQC_NAME(name) xmss_##name
#define LITEPQC_CLOCK_REGISTERS CSR_XMSS_CLOCK_KHZ_SIZE
#include "declarations.h"

/* The index that begins a buffer. */
uint64_t xmss_get_index(const volatile uint32_t *buffer);
void xmss_put_index(volatile uint32_t *buffer, uint64_t index);
