/* What the link needs from the application: numbered buffers, and commands that work on them. */
#pragma once

#include <stdint.h>

struct block {
    const volatile void *data; /* Word-aligned, or null if access is refused. */
    uint32_t length;
};

/* Takes the number with which a host has opened its session. Call service_reset() first. */
void service_choose(uint8_t number);

/* Lines of "name=value" that describe the device. */
struct block service_description(void);

struct block service_writable(uint8_t buffer, uint32_t offset, uint32_t length);
struct block service_readable(uint8_t buffer, uint32_t offset, uint32_t length);

/* Runs a command. Its result must stay where it is until the next call or reset. */
struct block service_run(uint8_t command, uint32_t argument);

/* Wipes and forgets whatever a host has left behind. */
void service_reset(void);

/* Wipes what serving requests has left in the CPU. */
void service_tidy(void);
