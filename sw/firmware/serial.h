/* The serial port of soc/serial_port.py. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <generated/csr.h>

/* What serial_peek() returns: a byte in the low bits, and these flags. */
enum {
    SERIAL_BYTE = 0xff,
    SERIAL_FIRST = 1 << CSR_SERIAL_RX_FIRST_OFFSET,
    SERIAL_VALID = 1 << CSR_SERIAL_RX_VALID_OFFSET,
    SERIAL_PAUSED = 1 << CSR_SERIAL_RX_PAUSED_OFFSET,
};

/* How serial_transfer() works. With neither direction it only updates the CRC. */
enum {
    SERIAL_RECEIVE = 1 << CSR_SERIAL_TRANSFER_RECEIVE_OFFSET,
    SERIAL_SEND = 1 << CSR_SERIAL_TRANSFER_SEND_OFFSET,
    SERIAL_RESTART_CRC = 1 << CSR_SERIAL_TRANSFER_RESTART_OFFSET,
};

enum { KEY_CTRL_C = 0x03, KEY_ESCAPE = 0x1b, KEY_DELETE = 0x7f };

static inline bool is_enter(uint8_t byte) { return byte == '\r' || byte == '\n'; }

static inline uint32_t serial_peek(void) { return serial_rx_read(); }
static inline void serial_skip(void) { serial_skip_write(1); }
static inline uint32_t serial_crc(void) { return serial_crc_read(); }

/* The oldest byte received, which stays in the queue, or -1. */
static inline int serial_next(void)
{
    uint32_t rx = serial_peek();
    return rx & SERIAL_VALID ? (int)(rx & SERIAL_BYTE) : -1;
}

void serial_put(uint8_t byte);

/* Moves up to 65535 bytes at a word-aligned address. False if a pause cut them short. */
bool serial_transfer(const volatile void *data, uint32_t length, uint32_t mode);

/* Bytes in memory: `count` rows of `length` bytes, one every `stride`, a multiple of 4. */
struct rows {
    const volatile uint32_t *words;
    uint32_t count, length, stride;
};

/* Their CRC-32, from the port's hardware. */
uint32_t crc32(const struct rows *rows);
