/* What is the same in every engine, for the driver and for the firmware. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The noise that seeds a random generator. */
#define HARVEST_BYTES 512

static inline uint32_t operation_in(uint32_t command) { return command & 15; }

/* What a value of the register `status` tells. */
static inline bool shows_busy(uint32_t status) { return status & 1; }
static inline bool shows_key(uint32_t status) { return status >> 1 & 1; }
static inline bool shows_lock(uint32_t status) { return status >> 2 & 1; }
static inline uint32_t result_in(uint32_t status) { return status >> 4; }
