#include "console/text.h"

#define LINE_BYTES 48 /* Of base64: 64 characters. */

void erase(void *data, uint32_t length)
{
    for (volatile uint8_t *byte = data; length; length--)
        *byte++ = 0;
}

void print(const char *text)
{
    for (; *text; text++) {
        if (*text == '\n')
            serial_put('\r');
        serial_put(*text);
    }
}

void print_decimal(uint32_t value)
{
    if (value >= 10)
        print_decimal(value / 10);
    serial_put('0' + value % 10);
}

/* Hides a value from the optimiser, which might otherwise turn a mask back into a branch. */
static inline uint32_t opaque(uint32_t value)
{
    __asm__("" : "+r"(value));
    return value;
}

/* All ones if low <= value <= high, and otherwise zero. */
static uint32_t within(uint32_t value, uint32_t low, uint32_t high)
{
    return opaque(value - low <= high - low) * ~0u;
}

/* Hex */

static void print_digit(uint32_t digit)
{
    serial_put('0' + digit + (within(digit, 10, 15) & ('a' - '0' - 10)));
}

void print_hex_word(uint32_t value)
{
    for (int k = 0; k < 8; k++, value <<= 4)
        print_digit(value >> 28);
}

void print_hex(const volatile uint32_t *words, uint32_t offset, uint32_t length)
{
    for (uint32_t k = offset; k < offset + length; k++) {
        uint8_t byte = words[k / 4] >> k % 4 * 8;
        print_digit(byte >> 4);
        print_digit(byte & 15);
    }
}

int parse_hex(const char *text, volatile uint32_t *words)
{
    uint32_t count = 0, word = 0, valid = ~0u;
    if (text[0] && opaque((text[0] ^ '0') | ((text[1] | 0x20) ^ 'x')) == 0)
        text += 2;
    for (; *text; text++) {
        uint32_t c = *text, lower = c | 0x20;
        if (opaque(c == ' ') | opaque(c == ':'))
            continue;
        uint32_t decimal = within(c, '0', '9'), letter = within(lower, 'a', 'f');
        valid &= decimal | letter;
        word |= ((decimal & (c - '0')) | (letter & (lower - 'a' + 10))) << (count % 8 ^ 1) * 4;
        words[count / 8] = word;
        if (++count % 8 == 0)
            word = 0;
    }
    return valid ? (int)count : -1;
}

/* Base64 */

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
