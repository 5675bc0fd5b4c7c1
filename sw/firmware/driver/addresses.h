/* Where each engine's buffers are, and a function for each register, such as frodo_status_read().
 * An export's header has these too. LiteX's functions suit any width of its bus of registers. */
#pragma once

#include "engines.h"

#ifndef LITEPQC_EXPORTED
#include <generated/csr.h>
#include <generated/mem.h>
#endif
