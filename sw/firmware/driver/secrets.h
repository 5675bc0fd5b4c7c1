/* What the interfaces of both schemes do with a program's own memory. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* NIST's has a length of this type, and PQClean's a size_t. On a 32-bit RISC-V either may be
 * called in this way. Some return nothing, so a failure is told by bytes that stay zero. */
int randombytes(unsigned char *bytes, unsigned long long length);

static inline void erase(volatile uint8_t *bytes, uint32_t length)
{
    while (length--)
        *bytes++ = 0;
}

/* Fills `bytes`, which must be zero, in one request. False if that has failed. */
static inline bool draw(uint8_t *bytes, uint32_t length)
{
    uint8_t any = 0;
    randombytes(bytes, length);
    for (uint32_t k = 0; k < length; k++)
        any |= bytes[k];
    return any;
}
