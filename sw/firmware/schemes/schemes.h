/* The schemes that this SoC has, and the one that is in use.
 *
 * With a single scheme, all that `scheme` points to is constant, and the compiler leaves no trace
 * of the structure. A small board has no ROM to spare for it.
 */
#pragma once

#include <generated/soc.h>

/* WITH_ and a scheme's name passes on its arguments only if the SoC has that scheme. */
#ifdef MCELIECE_NAME
#include "schemes/mceliece_scheme.h"
#define WITH_MCELIECE(...) __VA_ARGS__
#else
#define WITH_MCELIECE(...)
#endif
#ifdef FRODO_NAME
#include "schemes/frodo_scheme.h"
#define WITH_FRODO(...) __VA_ARGS__
#else
#define WITH_FRODO(...)
#endif
#ifdef XMSS_NAME
#include "schemes/xmss_scheme.h"
#define WITH_XMSS(...) __VA_ARGS__
#else
#define WITH_XMSS(...)
#endif

#define SCHEME_COUNT (0 WITH_MCELIECE(+1) WITH_FRODO(+1) WITH_XMSS(+1))
#define HAS_SIGNER (0 WITH_XMSS(+1))
#define HAS_KEM (SCHEME_COUNT > HAS_SIGNER)
#define SCHEME_LIST WITH_MCELIECE(&MCELIECE,) WITH_FRODO(&FRODO,) WITH_XMSS(&XMSS,)
#define ALL_NAMES WITH_MCELIECE(MCELIECE_NAMES) WITH_FRODO(FRODO_NAMES) WITH_XMSS(XMSS_NAMES)

/* Each has a comma before it. */
#define CODES WITH_MCELIECE("," MCELIECE_NAME) WITH_FRODO("," FRODO_NAME) WITH_XMSS("," XMSS_NAME)

#if defined MCELIECE_BOARD
#define BOARD MCELIECE_BOARD
#elif defined FRODO_BOARD
#define BOARD FRODO_BOARD
#elif defined XMSS_BOARD
#define BOARD XMSS_BOARD
#else
#define BOARD "LiteX"
#endif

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
