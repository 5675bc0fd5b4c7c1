#include "engines.h"

#ifdef MCELIECE_NAME /* So a program may compile the whole folder, whichever engines its SoC has. */

#include "mceliece.h"

#define DRIVER(name) mceliece_##name
#define ENGINE(name) MCELIECE_##name
#include "definitions.h"

#endif
