/* Moves bytes to and from an engine's buffers, which take only whole words. */
#pragma once

#include <stdint.h>

#define BUFFER_ALIGNMENT 64

/* The bytes that a buffer of `length` takes, and its place if it ends where `next` begins. */
#define ROOM_FOR(length) (((length) + BUFFER_ALIGNMENT - 1) / BUFFER_ALIGNMENT * BUFFER_ALIGNMENT)
#define JUST_BEFORE(next, length) ((next) - ROOM_FOR(length) / 4)

/* Copies bytes into a buffer, with zeros up to a whole word. */
static inline void buffer_put(volatile uint32_t *buffer, const uint8_t *bytes, uint32_t length)
{
    for (uint32_t done = 0; done < length; done += 4) {
        uint32_t word = 0;
        for (uint32_t k = 0; k < 4 && done + k < length; k++)
            word |= (uint32_t)bytes[done + k] << 8 * k;
        *buffer++ = word;
    }
}

/* Copies bytes out of a buffer, from any `offset`. */
static inline void buffer_get(uint8_t *bytes, const volatile uint32_t *buffer, uint32_t offset,
                              uint32_t length)
{
    uint32_t word = 0;
    for (uint32_t k = offset; k < offset + length; k++, word >>= 8) {
        if (k == offset || k % 4 == 0)
            word = buffer[k / 4] >> k % 4 * 8;
        *bytes++ = word;
    }
}

/* Copies the words that hold the first `length` bytes of one buffer to another. */
static inline void buffer_copy(volatile uint32_t *to, const volatile uint32_t *from, uint32_t length)
{
    for (uint32_t k = 0; 4 * k < length; k++)
        to[k] = from[k];
}

/* Adds the second share of a secret of `length` bytes to the first, and zeroes it. */
static inline void buffer_join(volatile uint32_t *shares, uint32_t length)
{
    for (uint32_t k = 0; k < length / 4; k++) {
        shares[k] ^= shares[length / 4 + k];
        shares[length / 4 + k] = 0;
    }
}

/* Zeroes the first `length` bytes of a buffer, and what the engine may write after them. */
static inline void buffer_wipe(volatile uint32_t *buffer, uint32_t length)
{
    for (uint32_t done = 0; done < length; done += BUFFER_ALIGNMENT)
#pragma GCC unroll 16
        for (int k = 0; k < BUFFER_ALIGNMENT / 4; k++)
            *buffer++ = 0;
}
