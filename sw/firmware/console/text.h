/* Printing and parsing. No branch or address here depends on the value of a byte of data. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "platform/serial.h"

/* Hides a value from the optimiser, which might otherwise turn a mask back into a branch. */
static inline uint32_t opaque(uint32_t value)
{
    __asm__("" : "+r"(value));
    return value;
}

/* Zeroes memory even if it is never read again. */
void erase(void *data, uint32_t length);

/* Prints text, with CR LF for each "\n". */
void print(const char *text);
void print_decimal(uint64_t value);
void print_hex_word(uint32_t value);
void print_hex(const volatile uint32_t *words, uint32_t offset, uint32_t length);

/* Writes the digits of a public number, and returns their end. */
char *write_decimal(char *text, uint64_t value);

/* Whether `text` begins with what print_hex_word() prints. It stops at a wrong digit. */
bool is_hex_word(const char *text, uint32_t value);

/* Stores hex digits, two to a byte, and returns how many there are, or -1 if anything else is
 * there but spaces, colons and a leading 0x. `words` needs room for them all. */
int parse_hex(const char *text, volatile uint32_t *words);
