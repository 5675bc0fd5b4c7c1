#include "console/text.h"

#define DECIMAL_DIGITS 20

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

/* The CPU cannot divide, so the digits are doubled once for each bit of the value. */
char *write_decimal(char *text, uint64_t value)
{
    char digits[DECIMAL_DIGITS], *end = digits + 1; /* The lowest comes first. */
    digits[0] = 0;
    for (int bit = 0; bit < 64; bit++, value <<= 1) {
        uint32_t carry = value >> 63;
        for (char *digit = digits; digit < end; digit++) {
            uint32_t sum = 2 * *digit + carry;
            carry = sum >= 10;
            *digit = carry ? sum - 10 : sum;
        }
        if (carry)
            *end++ = 1;
    }
    while (end > digits)
        *text++ = '0' + *--end;
    return text;
}

void print_decimal(uint64_t value)
{
    char text[DECIMAL_DIGITS + 1];
    *write_decimal(text, value) = 0;
    print(text);
}

/* All ones if low <= value <= high, and otherwise zero. */
static uint32_t within(uint32_t value, uint32_t low, uint32_t high)
{
    return opaque(value - low <= high - low) * ~0u;
}

/* Hex */

static uint8_t hex_digit(uint32_t digit)
{
    return '0' + digit + (within(digit, 10, 15) & ('a' - '0' - 10));
}

static void print_digit(uint32_t digit) { serial_put(hex_digit(digit)); }

void print_hex_word(uint32_t value)
{
    for (int k = 0; k < 8; k++, value <<= 4)
        print_digit(value >> 28);
}

bool is_hex_word(const char *text, uint32_t value)
{
    for (int k = 0; k < 8; k++, value <<= 4)
        if ((text[k] | 0x20) != hex_digit(value >> 28))
            return false;
    return true;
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
