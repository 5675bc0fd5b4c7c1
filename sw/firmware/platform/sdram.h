/* The SDRAM of this project's own boards. */
#pragma once

#include "platform/fault.h"

/* Starts the chip and tests its lines. With NO_FAULT, each engine is then out of reset and idle. */
enum fault sdram_start(void);
