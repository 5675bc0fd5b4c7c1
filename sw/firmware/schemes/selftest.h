/* Known answers through the operations of an engine. */
#pragma once

#include "schemes/schemes.h"

static inline bool has_self_test(void)
{
    if (IS_A(SIGNERS)) /* One of its own brings its own key. */
        return (scheme->has_keygen || scheme->self_test.passes)
            && scheme->has_sign && scheme->has_verify;
    return scheme->has_keygen && scheme->has_encap && scheme->has_decap;
}

/* Tests the engine in use, and reports a failure. It overwrites the key and the buffers, so there
 * must be no key to lose. */
bool selftest(void);
