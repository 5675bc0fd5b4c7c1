/* Takes the place of the firmware's own, so that its registers are those of board.c. */
#pragma once

#include <stdint.h>

void csr_write_simple(unsigned long value, unsigned long address);
unsigned long csr_read_simple(unsigned long address);
