#include <generated/soc.h>

#ifdef FRODO_NAME /* So a program may compile the whole folder, whichever engines its SoC has. */

#include "buffers.h"
#include "frodo.h"

void frodo_start(void)
{
    frodo_enable_write(1);
    frodo_wipe(FRODO_INPUT, 2 * FRODO_SCRATCH_BYTES); /* A reset may have cut a command. */
    frodo_public_key_write((uintptr_t)FRODO_PUBLIC_KEY - FRODO_BUFFERS_BASE);
    frodo_input_write((uintptr_t)FRODO_INPUT - FRODO_BUFFERS_BASE);
    frodo_output_write((uintptr_t)FRODO_OUTPUT - FRODO_BUFFERS_BASE);
}

void frodo_start_once(void)
{
    static bool started;
    if (!started)
        frodo_start();
    started = true;
}

void frodo_begin(uint32_t command, uint32_t length)
{
    frodo_length_write(length);
    frodo_command_write(command);
}

bool frodo_busy(void) { return frodo_status_read() >> CSR_FRODO_STATUS_BUSY_OFFSET & 1; }

uint32_t frodo_result(void) { return frodo_status_read() >> CSR_FRODO_STATUS_CODE_OFFSET; }

uint32_t frodo_run(uint32_t command, uint32_t length)
{
    frodo_begin(command, length);
    while (frodo_busy()) {}
    return frodo_result();
}

void frodo_put(volatile uint32_t *buffer, const uint8_t *bytes, uint32_t length)
{
    buffer_put(buffer, bytes, length);
}

void frodo_get(uint8_t *bytes, const volatile uint32_t *buffer, uint32_t offset, uint32_t length)
{
    buffer_get(bytes, buffer, offset, length);
}

void frodo_wipe(volatile uint32_t *buffer, uint32_t length) { buffer_wipe(buffer, length); }

#endif
