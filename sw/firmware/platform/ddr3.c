/* Has LiteX's own code, which its BIOS also uses, start and level a DDR3. */
#include "platform/ddr3.h"

#include <generated/soc.h>

#ifdef SDRAM_IS_DDR3

/* The library's test of the memory needs `main_ram`. Ours is in sdram.c. */
#define SDRAM_TEST_DISABLE

/* It is included, and not linked, because it keeps to itself whether the levelling has worked. */
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Weverything"
#include <include/hw/common.h>
#include <liblitedram/accessors.c>
#include <liblitedram/sdram.c>
#pragma clang diagnostic pop

bool ddr3_level(void)
{
    sdram_init();
    sdram_software_control_on();
    int errors = 0;
    for (int byte = 0; byte < SDRAM_PHY_MODULES; byte++)
        errors += run_test_pattern(byte, 0);
    sdram_software_control_off();
    return !errors;
}

#endif
