/* What LiteX's generated headers expect from its C library. */
#pragma once

#include <stdint.h>

#ifndef __HW_COMMON_H /* ddr3.c has LiteX's own file of this name. */

static inline void csr_write_simple(unsigned long value, unsigned long address)
{
    *(volatile uint32_t *)address = value;
}

static inline unsigned long csr_read_simple(unsigned long address)
{
    return *(volatile uint32_t *)address;
}

#endif
