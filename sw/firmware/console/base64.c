#include "console/base64.h"

#include "console/text.h"

#define LINE_BYTES 48 /* 64 characters. */
#define EACH_BYTE(value) ((value) * 0x01010101u)

/* `amount` in each byte of `digits` that is at least `limit`, and zero in the others. */
static inline uint32_t from(uint32_t digits, uint32_t limit, uint32_t amount)
{
    uint32_t reached = (digits + EACH_BYTE(128 - limit)) & EACH_BYTE(128);
    return (reached - (reached >> 7)) & EACH_BYTE(amount);
}

/* The four characters for three bytes, worked out side by side in one word. */
static inline uint32_t base64_group(uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t digits = a >> 2 | (a & 3) << 12 | (b & 0xf0) << 4 | (b & 15) << 18 | (c & 0xc0) << 10
                    | (c & 63) << 24;
    return digits + EACH_BYTE('A') + from(digits, 26, 'a' - 26 - 'A')
         - from(digits, 52, 'a' - 26 - ('0' - 52)) - from(digits, 62, '0' + 10 - '+')
         + from(digits, 63, '/' - '+' - 1);
}

static void print_base64_line(const uint8_t *bytes, uint32_t length, uint32_t *line)
{
    uint32_t *next = line, done = 0;
    for (; done < length; done += 3)
        *next++ = base64_group(bytes[done], bytes[done + 1], bytes[done + 2]);
    serial_transfer(line, 4 * (next - line) - (done - length), SERIAL_SEND | SERIAL_PACED);
    for (; done > length; done--)
        serial_put('=');
    print("\n");
}

bool print_base64(const struct rows *rows, bool (*stop)(void))
{
    /* Whole words are appended, so up to three bytes may spill past a line, or past a row. */
    struct {
        uint8_t bytes[LINE_BYTES + 4];
        uint32_t line[LINE_BYTES / 3];
    } scratch;
    uint8_t *bytes = scratch.bytes;
    uint32_t count = 0;
    bool stopped = false;

    const volatile uint32_t *row = rows->words;
    for (uint32_t k = 0; k < rows->count && !stopped; k++, row += rows->stride / 4) {
        const volatile uint32_t *next = row;
        for (int left = rows->length; left > 0 && !stopped; left -= 4) {
            uint32_t word = *next++;
#pragma GCC unroll 4
            for (int lane = 0; lane < 4; lane++)
                bytes[count + lane] = word >> 8 * lane;
            count += left < 4 ? left : 4;
            if (count >= LINE_BYTES) {
                print_base64_line(bytes, LINE_BYTES, scratch.line);
                for (int lane = 0; lane < 3; lane++)
                    bytes[lane] = bytes[LINE_BYTES + lane];
                count -= LINE_BYTES;
                stopped = stop();
            }
        }
    }
    if (count && !stopped) {
        bytes[count] = bytes[count + 1] = 0;
        print_base64_line(bytes, count, scratch.line);
    }
    erase(&scratch, sizeof scratch);
    return !stopped;
}

/* The values of the four characters in a word. Any other character has some value too. */
static inline uint32_t base64_digits(uint32_t text)
{
    uint32_t digits = text + EACH_BYTE(64 + 62 - '+') - from(text, '/', '/' - '+' - 1)
                    - from(text, '0', 63 + 1 - 52) - from(text, 'A', 'A' - '0' + 52 - 64)
                    - from(text, 'a', 'a' - 'A' - 26);
    return digits & EACH_BYTE(63);
}

union word {
    uint32_t whole;
    uint8_t bytes[4];
};

bool read_base64(const struct rows *rows)
{
    volatile uint32_t *row = (volatile uint32_t *)rows->words;
    uint32_t count = 0, column = 0, rows_left = rows->count, spare = 0;
    union word group, word = {0};
    for (;;) {
        int c = serial_next();
        if (opaque(c - '!' + 0u > '~' - '!') | opaque(c == '-') | opaque(c == ':')) {
            if (c == '-' || c == ':' || c == KEY_CTRL_C || c == 0xff)
                return !rows_left && count % 4 == 0 && spare < 3;
            if (c >= 0)
                serial_skip();
            continue;
        }
        serial_skip();
        group.bytes[count++ % 4] = c;
        if (count % 4)
            continue;

        group.whole = base64_digits(group.whole);
        for (int k = 0; k < 3; k++) {
            if (!rows_left) {
                spare++;
                continue;
            }
            uint8_t byte = group.bytes[k] << (2 * k + 2) | group.bytes[k + 1] >> (4 - 2 * k);
            word.bytes[column++ % 4] = byte;
            if (column % 4 && column < rows->length)
                continue;
            row[(column - 1) / 4] = word.whole;
            word.whole = 0;
            if (column < rows->length)
                continue;
            for (column += 3; column / 4 < rows->stride / 4; column += 4)
                row[column / 4] = 0;
            row += rows->stride / 4;
            column = 0;
            if (--rows_left % 16 == 0)
                serial_put('.');
        }
    }
}
