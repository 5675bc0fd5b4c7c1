#include "engines.h"

#ifdef SIKE_NAME /* So a program may compile the whole folder, whichever engines its SoC has. */

#include "sike.h"

#define DRIVER(name) sike_##name
#define ENGINE(name) SIKE_##name
#include "definitions.h"

#endif
