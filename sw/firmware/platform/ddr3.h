/* The DDR3 of this project's own boards. */
#pragma once

#include <stdbool.h>

/* Starts the chip, and levels the reading of each byte. False if one has no setting that works. */
bool ddr3_level(void);
