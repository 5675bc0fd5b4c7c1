/* What serial.h promises, on LiteX's own UART and timer. The CPU does the port's work. */
#include "platform/serial.h"

#ifdef KERNEL

#include <generated/soc.h>

#define DEPTH 4096
#define PAUSE_CYCLES (CONFIG_CLOCK_FREQUENCY / 24)
#define PACE_CYCLES (CONFIG_CLOCK_FREQUENCY / 25000) /* As CONSOLE_RATE in soc/peripherals/serial_port.py. */
#define RECEIVED (1 << CSR_UART_EV_PENDING_RX_OFFSET)

static uint16_t queue[DEPTH];
static uint32_t front, back, crc;
static uint32_t last_byte_time;
static bool paused;

static uint32_t now(void)
{
    timer0_update_value_write(1);
    return -timer0_value_read();
}

/* The UART keeps only 16 bytes, so every loop here calls this. */
static void poll(void)
{
    if (uart_rxempty_read()) {
        paused = paused || now() - last_byte_time > PAUSE_CYCLES;
        return;
    }
    for (; back - front < DEPTH && !uart_rxempty_read(); paused = false) {
        queue[back++ % DEPTH] = uart_rxtx_read() | SERIAL_VALID | SERIAL_FIRST * paused;
        uart_ev_pending_write(RECEIVED);
    }
    last_byte_time = now();
}

void serial_start(void)
{
    uart_ev_enable_write(0);
    timer0_en_write(0);
    timer0_load_write(-1);
    timer0_reload_write(-1);
    timer0_en_write(1);
}

uint32_t serial_peek(void)
{
    poll();
    return front != back ? queue[front % DEPTH] : SERIAL_PAUSED * paused;
}

void serial_skip(void)
{
    if (front != back)
        queue[front++ % DEPTH] = 0;
}

uint32_t serial_crc(void) { return crc; }

static void send(uint8_t byte, bool paced)
{
    static uint32_t last_paced_time;
    do
        poll();
    while (uart_txfull_read() || (paced && now() - last_paced_time < PACE_CYCLES));
    uart_rxtx_write(byte);
    if (paced)
        last_paced_time = now();
}

void serial_put(uint8_t byte) { send(byte, true); }

/* The next byte of a frame, or -1 at a pause. */
static int receive(void)
{
    uint32_t rx;
    while (!(rx = serial_peek())) {}
    if (rx & (SERIAL_FIRST | SERIAL_PAUSED))
        return -1;
    serial_skip();
    return rx & SERIAL_BYTE;
}

/* No table, whose place in a cache would tell of the bytes. */
static void add_to_crc(uint8_t byte)
{
    uint32_t sum = ~crc ^ byte;
#pragma GCC unroll 8
    for (int k = 0; k < 8; k++)
        sum = sum >> 1 ^ (0xedb88320 & -(sum & 1));
    crc = ~sum;
}

bool serial_transfer(const volatile void *data, uint32_t length, uint32_t mode)
{
    typedef volatile uint32_t __attribute__((may_alias)) word_t;
    if (mode & SERIAL_RESTART_CRC)
        crc = 0;
    for (word_t *place = (word_t *)data; length; place++) {
        uint32_t word = mode & SERIAL_RECEIVE ? 0 : *place;
        for (int shift = 0; shift < 32 && length; shift += 8, length--) {
            int byte = mode & SERIAL_RECEIVE ? receive() : (uint8_t)(word >> shift);
            if (byte < 0)
                return false;
            if (mode & SERIAL_SEND)
                send(byte, mode & SERIAL_PACED);
            word |= (uint32_t)byte << shift;
            add_to_crc(byte);
        }
        if (mode & SERIAL_RECEIVE)
            *place = word;
        poll();
    }
    return true;
}

#endif
