/* What the checks of the KEMs' keys share. No branch here depends on a secret. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "every_engine.h"
#include "statuses.h"

/* Runs a command on an engine's input, and returns its status. */
typedef uint32_t runner(uint32_t command, uint32_t length);

/* Whether a public key repeats one word four times, as an erased sector does and no real key. */
static inline bool is_blank(const volatile uint32_t *row, uint32_t rows, uint32_t length,
                            uint32_t stride)
{
    uint32_t last = ~*row, repeats = 0;
    for (; rows; rows--, row += stride / 4) {
        for (uint32_t k = 0; k < length / 4; k++) {
            uint32_t word = row[k];
            repeats = word == last ? repeats + 1 : 0;
            last = word;
            if (repeats == 3)
                return true;
        }
    }
    return false;
}

/* Nonzero if the first `length` bytes of two buffers differ. */
static inline uint32_t difference(const volatile uint32_t *a, const volatile uint32_t *b,
                                  uint32_t length)
{
    uint32_t found = 0;
    for (; length > 4; length -= 4)
        found |= *a++ ^ *b++;
    return found | (*a ^ *b) << 8 * (4 - length);
}
