/* Which engines there are, and their constants. They are the exports whose headers `litepqc verilog`
 * has put in this folder, or else those of a LiteX SoC. */
#pragma once

#if __has_include("mceliece_registers.h")
#include "mceliece_registers.h"
#endif
#if __has_include("frodo_registers.h")
#include "frodo_registers.h"
#endif
#if __has_include("xmss_registers.h")
#include "xmss_registers.h"
#endif
#if __has_include("mlkem_registers.h")
#include "mlkem_registers.h"
#endif
#if __has_include("qtesla_registers.h")
#include "qtesla_registers.h"
#endif
#if __has_include("rlwe_registers.h")
#include "rlwe_registers.h"
#endif
#if __has_include("sike_registers.h")
#include "sike_registers.h"
#endif

#ifndef LITEPQC_EXPORTED
#include <generated/soc.h>
#endif
