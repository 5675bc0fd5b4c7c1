/* The index of a signer that has one, for its driver and for the firmware. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* In a buffer an index has so many bytes, of which the highest is first. */
#define INDEX_BYTES 8

static inline uint64_t get_index(const volatile uint32_t *buffer)
{
    uint64_t index = 0;
    for (uint32_t k = 0; k < INDEX_BYTES; k++)
        index = index << 8 | (uint8_t)(buffer[k / 4] >> k % 4 * 8);
    return index;
}

static inline void put_index(volatile uint32_t *buffer, uint64_t index)
{
    buffer[0] = __builtin_bswap32(index >> 32);
    buffer[1] = __builtin_bswap32(index);
}

/* The engine tells neither which key it has nor where that came from, so a label behind the public
 * key does. It has the origin, and then the public key's bytes from LABEL_NAME_OFFSET on. */
#define LABEL_BYTES 32
#define LABEL_NAME_OFFSET 24
enum {
    ORIGIN_RANDOM = 0x646e6172, /* "rand": no other copy of the key can exist. */
    ORIGIN_SEEDED = 0x64656573, /* "seed": it may have signed before. */
    ORIGIN_STATED = 0x646c6f74, /* "told": the same, but its user has stated the next index. */
};

/* Call it straight after a KEYGEN. */
static inline void label_key(volatile uint32_t *label, const volatile uint32_t *key, bool seeded)
{
    label[0] = seeded ? ORIGIN_SEEDED : ORIGIN_RANDOM;
    for (uint32_t k = 1; k < LABEL_BYTES / 4; k++)
        label[k] = key[LABEL_NAME_OFFSET / 4 + k - 1];
}

static inline bool awaits_index(const volatile uint32_t *label) { return *label == ORIGIN_SEEDED; }

static inline void note_index_stated(volatile uint32_t *label)
{
    if (awaits_index(label))
        *label = ORIGIN_STATED;
}
