#include "randombytes.h"

#include "mceliece.h"

#define HARVEST_BYTES 512

static uint32_t draw(void)
{
    uint32_t status = mceliece_run(MCELIECE_OP_RANDOM, 0);
    if (status == MCELIECE_STATUS_NOT_SEEDED)
        status = mceliece_run(MCELIECE_OP_HARVEST, HARVEST_BYTES)
              ?: mceliece_run(MCELIECE_OP_RANDOM, 0);
    return status;
}

__attribute__((weak)) int randombytes(uint8_t *bytes, size_t length)
{
    uint32_t status = MCELIECE_STATUS_OK;
    mceliece_start_once();
    for (size_t done = 0; done < length && !status; done += MCELIECE_SEED_BYTES) {
        size_t left = length - done;
        status = draw();
        mceliece_get(bytes + done, MCELIECE_OUTPUT, 0,
                     left < MCELIECE_SEED_BYTES ? left : MCELIECE_SEED_BYTES);
    }
    mceliece_wipe(MCELIECE_OUTPUT, MCELIECE_SEED_BYTES);
    for (size_t k = 0; status && k < length; k++)
        ((volatile uint8_t *)bytes)[k] = 0;
    return status;
}
