#include "platform/network.h"

#if HAS_NETWORK

#include "console/text.h"
#include "schemes/schemes.h"

void network_start(void)
{
    network_end(); /* A kernel may have been loaded again without a reset. */
    network_ip_write(NETWORK_OWN_IP);
    network_port_write(NETWORK_OWN_PORT);
}

void network_end(void)
{
    network_control_write(1 << CSR_NETWORK_CONTROL_FORGET_OFFSET);
    while (NETWORK_SHOWS(WRITING)) {}
}

void network_move(const volatile void *data, uint32_t length, uint32_t how, uint16_t sequence)
{
    uint32_t offset = (uintptr_t)data - (uintptr_t)scheme->public_key;
    network_address_write(scheme_index << CSR_NETWORK_ADDRESS_ENGINE_OFFSET | offset);
    network_words_write((length + 3) / 4);
    network_control_write((uint32_t)sequence << CSR_NETWORK_CONTROL_SEQUENCE_OFFSET | how);
}

char *network_write_ip(char *text)
{
    for (int shift = 0; shift < 32; shift += 8) {
        text = write_decimal(text, network_ip_read() >> shift & 0xff);
        *text++ = '.';
    }
    return text - 1;
}

#ifdef CSR_ETHPHY_MDIO_W_ADDR

enum { MDIO_CLOCK = 1, MDIO_DRIVE = 2, MDIO_HIGH = 4 };
enum { PHYS = 32, READ_STATUS = 0x1801, STATUS_LINK = 1 << 2, NOBODY = 1 << 16 };

/* Sends `count` bits, or listens if not `driving`. Returns the line's level before each edge. */
static uint32_t clock_bits(uint32_t bits, int count, bool driving)
{
    uint32_t heard = 0;
    while (count--) {
        uint32_t level = driving ? MDIO_DRIVE | (bits >> count & 1) * MDIO_HIGH : 0;
        for (uint32_t clock = 0; clock <= MDIO_CLOCK; clock++) {
            for (volatile uint32_t wait = CONFIG_CLOCK_FREQUENCY / 25000000; wait; wait--) {}
            if (clock)
                heard = heard << 1 | ethphy_mdio_r_read();
            ethphy_mdio_w_write(level | clock);
        }
    }
    return heard;
}

/* A PHY that is there pulls the line low before the 16 bits. */
static uint32_t status_of(uint32_t phy)
{
    clock_bits(-1, 32, true);
    clock_bits(READ_STATUS | phy << 5, 14, true);
    return clock_bits(0, 19, false) >> 1;
}

const char *network_link(void)
{
    const char *link = "unknown";
    for (uint32_t phy = 0; phy < PHYS; phy++) {
        serial_peek(); /* A kernel's UART holds only a few bytes. */
        if (status_of(phy) & NOBODY)
            continue;
        if (status_of(phy) & STATUS_LINK) /* The first reading tells of any loss since the last. */
            return "up";
        link = "down";
    }
    return link;
}

#else

const char *network_link(void) { return "unknown"; }

#endif
#endif
