#include "schemes/schemes.h"

#if SCHEME_COUNT > 1

const struct scheme *scheme, *const SCHEMES[] = {SCHEME_LIST};
uint32_t scheme_index;

void use_scheme(uint32_t index)
{
    scheme = SCHEMES[index];
    scheme_index = index;
}

#endif
