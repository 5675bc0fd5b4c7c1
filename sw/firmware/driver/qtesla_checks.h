/* The check of qTESLA's secret key, for the console. The engine makes all of it while loading. */
#pragma once

#include "checks.h"
#include "qtesla.h"

#define QTESLA_CAN_CHECK QTESLA_HAS_SIGN

static inline uint32_t qtesla_load_checked(runner *run)
{
    return run(QTESLA_OP_LOAD_KEY, QTESLA_SECRET_KEY_BYTES);
}
