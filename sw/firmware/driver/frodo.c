#include "engines.h"

#ifdef FRODO_NAME /* So a program may compile the whole folder, whichever engines its SoC has. */

#include "frodo.h"

#define DRIVER(name) frodo_##name
#define ENGINE(name) FRODO_##name
#include "definitions.h"

#endif
