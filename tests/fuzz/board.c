/* A board for the firmware on this computer. Its engine gives made-up results, after made-up waits.
 *
 * Standard input has 16 bits for each byte on the line, or PAUSE. Standard output is the line's
 * other direction. The program ends when its input has been used up.
 */
#include <assert.h>
#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine.h"

#define PAUSE 0x100
#define PAUSE_POLLS 8

uint32_t BUFFERS_WORDS[BUFFERS_SIZE / 4];
#ifdef FRODO_NAME
uint32_t FRODO_BUFFERS_WORDS[FRODO_BUFFERS_SIZE / 4];
#endif
#ifdef XMSS_NAME
uint32_t XMSS_BUFFERS_WORDS[XMSS_BUFFERS_SIZE / 4];
#endif

static int next = PAUSE, polls, waits;
static bool after_pause;
static uint32_t crc, status;
static void (*handler)(void);

static void advance(void)
{
    uint16_t token;
    after_pause = next == PAUSE;
    polls = 0;
    if (after_pause)
        fault = NO_FAULT; /* Or one self-test would end all work. */
    if (!fread(&token, sizeof token, 1, stdin))
        exit(EXIT_SUCCESS);
    next = token;
}

static uint32_t peek(void)
{
    if (waits && --waits == 0)
        handler();
    if (next != PAUSE)
        return next | SERIAL_VALID | SERIAL_FIRST * after_pause;
    if (++polls == PAUSE_POLLS)
        advance();
    return SERIAL_PAUSED;
}

/* One made-up engine stands behind the registers of both. */
static unsigned long as_first_engine(unsigned long address)
{
#ifdef FRODO_NAME
    if (address >= CSR_FRODO_BASE && address <= CSR_FRODO_EV_ENABLE_ADDR)
        return address - CSR_FRODO_BASE + CSR_MCELIECE_BASE;
#endif
#ifdef XMSS_NAME
    if (address >= CSR_XMSS_BASE && address <= CSR_XMSS_EV_ENABLE_ADDR)
        return address - CSR_XMSS_BASE + CSR_MCELIECE_BASE;
#endif
    return address;
}

void csr_write_simple(unsigned long value, unsigned long address)
{
    address = as_first_engine(address);
    if (address == CSR_SERIAL_SKIP_ADDR && next != PAUSE)
        advance();
    if (address == CSR_MCELIECE_COMMAND_ADDR) {
        waits = 1 + rand() % 4;
        status = (rand() % 8 ? 0 : rand() % 16) << CSR_MCELIECE_STATUS_CODE_OFFSET | (rand() & 6);
        if ((value & OPERATION) != MCELIECE_OP_KEYGEN || rand() % 2) {
            waits = 0;
            handler();
        }
    }
}

unsigned long csr_read_simple(unsigned long address)
{
    switch (as_first_engine(address)) {
    case CSR_SERIAL_RX_ADDR: return peek();
    case CSR_SERIAL_CRC_ADDR: return crc;
    case CSR_MCELIECE_STATUS_ADDR: return status;
    case CSR_MCELIECE_STRAP_ADDR: return 1 << CSR_MCELIECE_STRAP_QUICK_START_OFFSET;
    case CSR_MCELIECE_CYCLES_ADDR: return 2u * rand();
    default: return 0;
    }
}

void serial_put(uint8_t byte) { putchar(byte); }

bool serial_transfer(const volatile void *data, uint32_t length, uint32_t mode)
{
    volatile uint8_t *byte = (volatile uint8_t *)data;
    assert((uintptr_t)byte % 4 == 0 && length < 1 << 16);
    if (mode & SERIAL_RESTART_CRC)
        crc = 0;
    for (; length; length--, byte++) {
        if (mode & SERIAL_RECEIVE) {
            if (next == PAUSE || after_pause)
                return false;
            /* No guard can lie between INPUT and OUTPUT. Only a signature is written there. */
            assert(byte != (volatile uint8_t *)OUTPUT || (IS_A(SIGNERS) && byte == data));
            *byte = next;
            advance();
        }
        if (mode & SERIAL_SEND)
            putchar(*byte);
        crc = ~crc ^ *byte;
        for (int k = 0; k < 8; k++)
            crc = crc >> 1 ^ (crc & 1) * 0xedb88320;
        crc = ~crc;
    }
    return true;
}

uint32_t crc32(const struct rows *rows) { return rows->count; }

void enable_interrupts(void (*given)(void), uint32_t lines)
{
    for (uint32_t k = 0; k < SCHEME_COUNT; k++) {
        use_scheme(k);
        volatile uint32_t *gap = PUBLIC_KEY + (PUBLIC_KEY_BYTES + scheme->state_bytes) / 4;
        ASAN_POISON_MEMORY_REGION(gap, 4 * ((KEYS_LIE_APART ? IMPORTED_KEY : INPUT) - gap));
    }
    handler = given;
    (void)lines;
}

void wipe_stack_and_registers(void) {}
