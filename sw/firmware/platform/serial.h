/* The serial port of soc/peripherals/serial_port.py, or in a KERNEL image its likeness in uart.c. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <generated/csr.h>

/* What serial_peek() returns: a byte in the low bits, and these flags. */
enum { SERIAL_BYTE = 0xff, SERIAL_FIRST = 1 << 8, SERIAL_VALID = 1 << 9, SERIAL_PAUSED = 1 << 10 };

/* How serial_transfer() works. With neither direction it only updates the CRC. */
enum {
    SERIAL_RECEIVE = 1 << 16,
    SERIAL_SEND = 1 << 17,
    SERIAL_RESTART_CRC = 1 << 18,
    SERIAL_PACED = 1 << 19, /* No faster than a terminal reads. */
};

enum { KEY_CTRL_C = 0x03, KEY_ESCAPE = 0x1b, KEY_DELETE = 0x7f };

static inline bool is_enter(uint8_t byte) { return byte == '\r' || byte == '\n'; }

#ifdef KERNEL
void serial_start(void);
uint32_t serial_peek(void);
void serial_skip(void);
uint32_t serial_crc(void);
#else
_Static_assert(SERIAL_PAUSED == 1 << CSR_SERIAL_RX_PAUSED_OFFSET, "these are the port's bits");
_Static_assert(SERIAL_PACED == 1 << CSR_SERIAL_TRANSFER_PACED_OFFSET, "and so are these");
static inline void serial_start(void) {}
static inline uint32_t serial_peek(void) { return serial_rx_read(); }
static inline void serial_skip(void) { serial_skip_write(1); }
static inline uint32_t serial_crc(void) { return serial_crc_read(); }
#endif

/* The oldest byte received, which stays in the queue, or -1. */
static inline int serial_next(void)
{
    uint32_t rx = serial_peek();
    return rx & SERIAL_VALID ? (int)(rx & SERIAL_BYTE) : -1;
}

/* Sends a byte of the console, which is paced. */
void serial_put(uint8_t byte);

/* Moves up to 65535 bytes at a word-aligned address. False if a pause cut them short. */
bool serial_transfer(const volatile void *data, uint32_t length, uint32_t mode);

/* Bytes in memory: `count` rows of `length` bytes, one every `stride`, a multiple of 4. */
struct rows {
    const volatile uint32_t *words;
    uint32_t count, length, stride;
};

/* Their CRC-32, as serial_transfer() computes it. */
uint32_t crc32(const struct rows *rows);
