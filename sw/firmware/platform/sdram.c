/* Starts the SDRAM, and tests its lines. */
#include "platform/sdram.h"

#include <generated/csr.h>
#include <generated/soc.h>
#include <stdbool.h>
#include <stdint.h>

#include "platform/ddr3.h"
#include "schemes/schemes.h"

#ifdef CSR_SDRAM_START_ADDR /* In other SoCs, the BIOS has done this. */

#ifdef SDRAM_IS_DDR3

/* With a quick start, the simulator's chip needs no levelling, which would take it seconds. */
static bool initialise(void)
{
    return SCHEMES[0]->registers.strap() >> STRAP_QUICK_START_BIT & 1 || ddr3_level();
}

#else

enum {
    WE = 1 << CSR_SDRAM_COMMAND_WE_OFFSET,
    CAS = 1 << CSR_SDRAM_COMMAND_CAS_OFFSET,
    RAS = 1 << CSR_SDRAM_COMMAND_RAS_OFFSET,
    PRECHARGE_ALL = RAS | WE | 1 << 10,
    REFRESH = RAS | CAS,
    SET_MODE = RAS | CAS | WE | SDRAM_CAS_LATENCY << 4 | SDRAM_BURST / 2,
    POWER_UP_CYCLES = CONFIG_CLOCK_FREQUENCY / 5000, /* 200 microseconds. */
    COMMAND_CYCLES = 16,
};

static void wait(unsigned cycles)
{
    /* No round of this loop takes less than four cycles. */
    for (unsigned round = 0; round < cycles / 4; round++)
        __asm__ volatile("nop; nop");
}

static void send(uint32_t command)
{
    sdram_command_write(command);
    wait(COMMAND_CYCLES);
}

static bool initialise(void)
{
    wait(POWER_UP_CYCLES);
    send(PRECHARGE_ALL);
    for (int i = 0; i < 8; i++)
        send(REFRESH);
    send(SET_MODE);
    return true;
}

#endif

/* Walks a one and a zero across the data lines. Two words, so that no line can float. */
static bool data_lines_work(void)
{
    volatile uint32_t *memory = SCHEMES[0]->public_key;
    for (uint32_t bit = 1; bit; bit <<= 1) {
        memory[0] = bit;
        memory[1] = ~bit;
        if (memory[0] != bit || memory[1] != ~bit)
            return false;
    }
    return true;
}

/* The probes are word 0 of each engine's buffers, and those that differ from it in one bit. */
static uint32_t next_probe(uint32_t index)
{
    return index ? 2 * index : 1;
}

/* Each probe gets a value of its own, whose halves differ, since a chip may be 16 bits wide. */
static uint32_t mark(uint32_t number)
{
    return (0x5a00 | number) << 16 | 0xa500 | number;
}

static void mark_probes(void)
{
    for (uint32_t k = 0, number = 0; k < SCHEME_COUNT; k++)
        for (uint32_t index = 0; index < SCHEMES[k]->buffer_bytes / 4; index = next_probe(index))
            SCHEMES[k]->public_key[index] = mark(number++);
}

static bool probes_hold(void)
{
    for (uint32_t k = 0, number = 0; k < SCHEME_COUNT; k++)
        for (uint32_t index = 0; index < SCHEMES[k]->buffer_bytes / 4; index = next_probe(index))
            if (SCHEMES[k]->public_key[index] != mark(number++))
                return false;
    return true;
}

enum fault sdram_start(void)
{
    bool is_ready = initialise();
    sdram_start_write(1);
    if (!is_ready)
        return LEVELLING_FAILED;
    if (!data_lines_work())
        return DATA_LINES_FAILED;
    mark_probes();
    if (!probes_hold())
        return ADDRESS_LINES_FAILED;

    /* The records lie beyond the CPU's reach, but the engine wipes them as it leaves reset. If the
       address line that sets them apart is broken, it wipes a probe instead. */
    for (uint32_t k = 0; k < SCHEME_COUNT; k++) {
        SCHEMES[k]->registers.enable(1);
        while (shows_busy(SCHEMES[k]->registers.status())) {}
    }
    return probes_hold() ? NO_FAULT : ADDRESS_LINES_FAILED;
}

#endif
