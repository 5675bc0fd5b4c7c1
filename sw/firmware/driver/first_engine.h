/* Defines DRIVER(name) and ENGINE(name) to give the functions and constants of the first engine. */
#pragma once

#include "engines.h"

#ifdef MCELIECE_NAME
#include "mceliece.h"
#define DRIVER(name) mceliece_##name
#define ENGINE(name) MCELIECE_##name
#elif defined FRODO_NAME
#include "frodo.h"
#define DRIVER(name) frodo_##name
#define ENGINE(name) FRODO_##name
#elif defined XMSS_NAME
#include "xmss.h"
#define DRIVER(name) xmss_##name
#define ENGINE(name) XMSS_##name
#elif defined MLKEM_NAME
#include "mlkem.h"
#define DRIVER(name) mlkem_##name
#define ENGINE(name) MLKEM_##name
#elif defined QTESLA_NAME
#include "qtesla.h"
#define DRIVER(name) qtesla_##name
#define ENGINE(name) QTESLA_##name
#elif defined RLWE_NAME
#include "rlwe.h"
#define DRIVER(name) rlwe_##name
#define ENGINE(name) RLWE_##name
#elif defined SIKE_NAME
#include "sike.h"
#define DRIVER(name) sike_##name
#define ENGINE(name) SIKE_##name
#endif
