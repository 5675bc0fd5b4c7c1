/* Random bytes from the engine's generator, which its noise source seeds.
 *
 * It returns 0, or else a status of the engine and only zeros. Without a noise source, STIR
 * 32 bytes in first, and again after each call of api.h, since those wipe the generator. A program
 * may define its own randombytes, which then takes the place of this one.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

int randombytes(uint8_t *bytes, size_t length);
