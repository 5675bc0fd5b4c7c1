/* The two functions that a program defines for an exported engine. Each moves one whole register,
 * whose `address` is its offset plus the base that was given to mceliece_attach() or its like.
 *
 * The driver reaches the buffers through a pointer, so these must also keep the order. A write must
 * reach the engine after all earlier accesses, to the buffers too, and before any later read. A read
 * must end before any later access begins. Linux's writel() and readl() are of this kind.
 */
#pragma once

#include <stdint.h>

uint32_t litepqc_read(uintptr_t address);
void litepqc_write(uintptr_t address, uint32_t value);
