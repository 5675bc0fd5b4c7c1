#include "randombytes.h"

#include "every_engine.h"
#include "first_engine.h" /* Any engine's generator will do. */

#ifdef DRIVER /* A SoC may have only engines for which there is no driver here. */

#define DRAWN_BYTES 32

static uint32_t draw(void)
{
    uint32_t status = DRIVER(run)(ENGINE(OP_RANDOM), 0);
    if (status == ENGINE(STATUS_NOT_SEEDED))
        status = DRIVER(run)(ENGINE(OP_HARVEST), HARVEST_BYTES)
              ?: DRIVER(run)(ENGINE(OP_RANDOM), 0);
    return status;
}

__attribute__((weak)) int randombytes(uint8_t *bytes, size_t length)
{
    uint32_t status = ENGINE(STATUS_OK);
    DRIVER(start_once)();
    for (size_t done = 0; done < length && !status; done += DRAWN_BYTES) {
        size_t left = length - done;
        status = draw();
        DRIVER(get)(bytes + done, ENGINE(OUTPUT), 0, left < DRAWN_BYTES ? left : DRAWN_BYTES);
    }
    DRIVER(wipe)(ENGINE(OUTPUT), DRAWN_BYTES);
    for (size_t k = 0; status && k < length; k++)
        ((volatile uint8_t *)bytes)[k] = 0;
    return status;
}

#endif
