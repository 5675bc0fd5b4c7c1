/* The check of SIKE's secret keys, for the console. */
#pragma once

#include "sike.h"

#define SIKE_CAN_CHECK SIKE_HAS_KEYGEN

/* sike_load_checked(). Damage to the string s cannot be seen. */
#define CHECK_NAME(name) sike_##name
#define CHECK_CONSTANT(name) SIKE_##name
#define CHECK_FLAGS 0
#include "remake_check.h"
