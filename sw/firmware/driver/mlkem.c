#include "engines.h"

#ifdef MLKEM_NAME /* So a program may compile the whole folder, whichever engines its SoC has. */

#include "mlkem.h"

#define DRIVER(name) mlkem_##name
#define ENGINE(name) MLKEM_##name
#include "definitions.h"

#endif
