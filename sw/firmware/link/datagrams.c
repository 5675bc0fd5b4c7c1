#include "link/datagrams.h"

#if HAS_NETWORK

#include <tables/link.h>

#define RESULT_WORDS 4

struct answer {
    uint32_t kind;
    uint32_t words[RESULT_WORDS];
};

static struct {
    uint32_t next; /* The sequence of the request that is due. */
    uint32_t left; /* The words that the WRITE before it still lacked at the end. */
    struct answer answers[KEPT_ANSWERS];
} progress;

static bool has_failed; /* The last request. */

void datagrams_begin(const uint32_t *keys)
{
    if (NETWORK_SHOWS(KEYED)) /* Taking the same keys again would repeat their nonces. */
        return;
    progress.next = has_failed = 0;
    for (uint32_t k = 0; k < KEYS_BYTES / 4; k++)
        network_key_write(keys[k]);
    network_key_write(0); /* The bus holds its last word. */
}

struct block datagrams_end(void)
{
    if (NETWORK_SHOWS(KEYED))
        progress.left = network_left_read();
    network_end();
    return (struct block){&progress, sizeof progress};
}

static void reply(uint16_t sequence, const struct answer *answer)
{
    network_reply_write((uint32_t)sequence << 16 | answer->kind);
    for (uint32_t k = 0; k < RESULT_WORDS; k++)
        network_reply_write(answer->words[k]);
}

/* False if the block is refused. */
static bool move(struct block block, uint32_t how, uint16_t sequence)
{
    if (block.data)
        network_move(block.data, block.length, how, sequence);
    return block.data;
}

static void take(void) { network_control_write(1 << CSR_NETWORK_CONTROL_TAKEN_OFFSET); }

/* The data of a WRITE wait behind it until it is taken, and so until they are allowed. */
static bool carry_out(uint32_t head, uint32_t length, uint32_t offset, uint32_t *words)
{
    uint8_t kind = head & ~FOLLOWS, target = head >> 8;
    if ((head & FOLLOWS && has_failed) || offset % NETWORK_WORD_BYTES)
        return false;
    if (kind == WRITE)
        return move(service_writable(target, offset, length), NETWORK_ALLOW, head >> 16);
    if (kind == READ)
        return move(service_readable(target, offset, length), NETWORK_SEND, head >> 16);
    const volatile uint32_t *result = kind == RUN ? service_run(target, length).data : 0;
    for (uint32_t k = 0; result && k < RESULT_WORDS; k++)
        words[k] = result[k];
    return result;
}

void datagrams_serve(void)
{
    if (!NETWORK_SHOWS(ASKED) || NETWORK_SHOWS(REPLYING))
        return;
    uint32_t head = network_head_read(), length = network_length_read();
    uint32_t offset = network_offset_read(), left = network_left_read();
    uint8_t kind = head & ~FOLLOWS;
    uint16_t sequence = head >> 16, behind = progress.next - sequence;
    struct answer *answer = &progress.answers[sequence % KEPT_ANSWERS];

    if (kind == READ && NETWORK_SHOWS(SENDING))
        return;
    if (kind == PING) {
        reply(sequence, &(struct answer){PONG, {progress.next, left, NETWORK_SHOWS(SENDING)}});
    } else if (!behind && !left) {
        answer->words[0] = 0;
        answer->kind = carry_out(head, length, offset, answer->words) ? DONE : REFUSED;
        has_failed = answer->kind == REFUSED || answer->words[0];
        progress.next++;
        if (kind != READ || has_failed) /* Its data are the answer. */
            reply(sequence, answer);
    } else if (behind && behind < 0x8000 && kind == READ) {
        if (!carry_out(head & ~FOLLOWS, length, offset, 0))
            reply(sequence, &(struct answer){REFUSED, {0}});
    } else if (behind && behind <= KEPT_ANSWERS) {
        reply(sequence, answer);
    }
    take();
}

#endif
