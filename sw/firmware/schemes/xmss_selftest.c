/* A whole tree could keep the boot waiting for minutes. So this key has only its first leaf, and a
 * path of zeros. That checks a leaf and the joining of nodes, but not a tree's building. */
#include "console/text.h"
#include "engine.h"

#ifdef XMSS_NAME

#include "driver/xmss.h"

#define NODE_WORDS 8
#define SEED_WORDS (XMSS_SEED_BYTES / 4)
#define ROOTS (INPUT + SEED_WORDS + 2 * XMSS_LONG_INDEX_BYTES / 4)

static void write_keys(void)
{
    wipe(INPUT, XMSS_SECRET_KEY_BYTES);
    for (uint32_t k = 0; k < SEED_WORDS; k++)
        INPUT[k] = ~k;
    parse_hex(XMSS_SELF_TEST_ROOTS, ROOTS);

    PUBLIC_KEY[0] = __builtin_bswap32(XMSS_IDENTIFIER);
    for (uint32_t k = 0; k < NODE_WORDS; k++) {
        PUBLIC_KEY[1 + k] = ROOTS[(XMSS_LAYERS - 1) * NODE_WORDS + k];
        PUBLIC_KEY[1 + NODE_WORDS + k] = INPUT[2 * NODE_WORDS + k];
    }
    volatile uint32_t *tree = PUBLIC_KEY + XMSS_TREES_OFFSET / 4;
    for (uint32_t layer = 0; layer < XMSS_LAYERS; layer++, tree += XMSS_TREE_BYTES / 4)
        for (uint32_t level = 0; level < XMSS_HEIGHT / XMSS_LAYERS; level++)
            wipe(tree + ((4 << level) - 3) * NODE_WORDS, 4 * NODE_WORDS);
}

/* The message is the seed, which begins the secret key. */
static uint32_t run(uint32_t operation) { return engine_run(operation, XMSS_SEED_BYTES).status; }

bool xmss_passes_self_test(void)
{
    struct rows signature = {OUTPUT, 1, XMSS_SIGNATURE_END, 0};
    write_keys();
    bool passed = run(XMSS_OP_LOAD_KEY) == STATUS_OK && run(XMSS_OP_SIGN) == STATUS_OK
               && crc32(&signature) == (uint32_t)XMSS_SELF_TEST_DIGEST
               && run(XMSS_OP_VERIFY) == STATUS_OK;
    INPUT[0] ^= 1;
    passed = passed && run(XMSS_OP_VERIFY) == XMSS_STATUS_BAD_SIGNATURE;
    wipe(OUTPUT, output_bytes(XMSS_OP_SIGN));
    return passed;
}

#endif
