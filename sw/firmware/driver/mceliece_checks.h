/* The checks of Classic McEliece's keys, for api.c and for the console. */
#pragma once

#include "checks.h"
#include "mceliece.h"

#define MCELIECE_CAN_CHECK MCELIECE_HAS_KEYGEN

/* mceliece_load_checked(). Where a plain set's attempt succeeds, the f form makes the same key. */
#define CHECK_NAME(name) mceliece_##name
#define CHECK_CONSTANT(name) MCELIECE_##name
#define CHECK_FLAGS MCELIECE_SEMI_SYSTEMATIC
#include "remake_check.h"
