/* The network port of soc/peripherals/network.py. In a SoC that has none, the calls do nothing. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <generated/csr.h>
#include <generated/soc.h>

#ifdef NETWORK_DATA_BYTES

#define HAS_NETWORK true

/* What network_move() can do with a block. */
enum {
    NETWORK_ALLOW = 1 << CSR_NETWORK_CONTROL_ALLOW_OFFSET,
    NETWORK_ERASE = 1 << CSR_NETWORK_CONTROL_ERASE_OFFSET,
    NETWORK_SEND = 1 << CSR_NETWORK_CONTROL_SEND_OFFSET,
};

#define NETWORK_SHOWS(field) (network_status_read() >> CSR_NETWORK_STATUS_##field##_OFFSET & 1)

void network_start(void);

/* Wipes the session's keys, and whatever is on its way. */
void network_end(void);

/* Begins to move bytes of the buffers of the scheme in use, in whole words of the memory. */
void network_move(const volatile void *data, uint32_t length, uint32_t how, uint16_t sequence);

/* Writes our address with its dots, and returns its end. */
char *network_write_ip(char *text);

/* "up" if a PHY on the management bus has a link, "down" if none has, or else "unknown". */
const char *network_link(void);

#else

#define HAS_NETWORK false

static inline void network_start(void) {}
static inline void network_end(void) {}

#endif
