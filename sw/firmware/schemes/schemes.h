/* The schemes that this SoC has, and the one that is in use.
 *
 * With a single scheme, all that `scheme` points to is constant, and the compiler leaves no trace
 * of the structure. A small board has no ROM to spare for it.
 */
#pragma once

#include "schemes/scheme.h"

#include <tables/schemes.h>

#if SCHEME_COUNT == 1
static const struct scheme *const scheme = {SCHEME_LIST};
static const struct scheme *const SCHEMES[] = {SCHEME_LIST};
enum { scheme_index };
static inline void use_scheme(uint32_t index) { (void)index; }
#else
extern const struct scheme *scheme, *const SCHEMES[SCHEME_COUNT];
extern uint32_t scheme_index;

/* Makes `scheme` the one at this place in SCHEMES. No command may be under way. */
void use_scheme(uint32_t index);
#endif

/* Whether the scheme in use is of one of these `kinds`. Code for a kind that the SoC lacks goes. */
#define IS_A(kinds) (!(KINDS & ~(kinds)) || (KINDS & (kinds) && scheme->kind & (kinds)))

/* Likewise, a SoC has code for these two defences only if one of its engines has them. */
#define LEAVES_SHARES (HAS_SHARES && scheme->leaves_shares)
#define IS_FAULT(status) (HAS_REDUNDANCY && scheme->redundant && (status) == STATUS_FAULT)

/* Lets the engine in use leave reset, and tells it where its buffers are. */
static inline void enable_engine(void)
{
    scheme->registers.enable(1);
    scheme->registers.public_key(0);
    scheme->registers.input(4 * (scheme->input - scheme->public_key));
    scheme->registers.output(4 * (scheme->output - scheme->public_key));
}
