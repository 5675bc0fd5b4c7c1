/* The schemes that this SoC has, and the one that is in use.
 *
 * With a single scheme, all that `scheme` points to is constant, and the compiler leaves no trace
 * of the structure. A small board has no ROM to spare for it.
 */
#pragma once

#include <generated/soc.h>

#ifdef MCELIECE_NAME
#include "schemes/mceliece_scheme.h"
#endif
#ifdef FRODO_NAME
#include "schemes/frodo_scheme.h"
#endif

#if defined MCELIECE_NAME && defined FRODO_NAME
#define SCHEME_COUNT 2
#define SCHEME_LIST &MCELIECE, &FRODO
#define CODES MCELIECE_NAME "," FRODO_NAME
#define ALL_NAMES MCELIECE_NAMES FRODO_NAMES
#elif defined MCELIECE_NAME
#define SCHEME_COUNT 1
#define SCHEME_LIST &MCELIECE
#define CODES MCELIECE_NAME
#define ALL_NAMES MCELIECE_NAMES
#else
#define SCHEME_COUNT 1
#define SCHEME_LIST &FRODO
#define CODES FRODO_NAME
#define ALL_NAMES FRODO_NAMES
#endif

#if defined MCELIECE_BOARD
#define BOARD MCELIECE_BOARD
#elif defined FRODO_BOARD
#define BOARD FRODO_BOARD
#else
#define BOARD "LiteX"
#endif

#if SCHEME_COUNT == 1
static const struct scheme *const scheme = SCHEME_LIST;
static const struct scheme *const SCHEMES[] = {SCHEME_LIST};
enum { scheme_index };
static inline void use_scheme(uint32_t index) { (void)index; }
#else
extern const struct scheme *scheme, *const SCHEMES[SCHEME_COUNT];
extern uint32_t scheme_index;

/* Makes `scheme` the one at this place in SCHEMES. No command may be under way. */
void use_scheme(uint32_t index);
#endif
