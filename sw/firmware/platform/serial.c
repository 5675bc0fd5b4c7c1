#include "platform/serial.h"

#ifndef KERNEL

enum {
    FULL = 1 << CSR_SERIAL_STATUS_FULL_OFFSET,
    BUSY = 1 << CSR_SERIAL_STATUS_BUSY_OFFSET,
    CUT = 1 << CSR_SERIAL_STATUS_CUT_OFFSET,
};

void serial_put(uint8_t byte)
{
    while (serial_status_read() & FULL) {}
    serial_tx_write(byte);
}

/* Keeps the compiler from moving memory accesses across the start or end of a transfer. */
static void barrier(void) { __asm__ volatile("" ::: "memory"); }

bool serial_transfer(const volatile void *data, uint32_t length, uint32_t mode)
{
    uint32_t status;
    barrier();
    serial_address_write((uintptr_t)data);
    serial_transfer_write(length | mode);
    do
        status = serial_status_read();
    while (status & BUSY);
    barrier();
    return !(status & CUT);
}

#endif

uint32_t crc32(const struct rows *rows)
{
    const volatile uint32_t *row = rows->words;
    for (uint32_t k = 0; k < rows->count; k++, row += rows->stride / 4)
        serial_transfer(row, rows->length, k ? 0 : SERIAL_RESTART_CRC);
    return serial_crc();
}
