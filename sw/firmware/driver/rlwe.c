#include "engines.h"

#ifdef RLWE_NAME /* So a program may compile the whole folder, whichever engines its SoC has. */

#include "rlwe.h"

#define DRIVER(name) rlwe_##name
#define ENGINE(name) RLWE_##name
#include "definitions.h"

#endif
