#include <generated/soc.h>

#ifdef MCELIECE_NAME /* So a program may compile the whole folder, whichever engines its SoC has. */

#include "buffers.h"
#include "mceliece.h"

void mceliece_start(void)
{
    mceliece_enable_write(1);
    mceliece_wipe(MCELIECE_INPUT, 2 * MCELIECE_SCRATCH_BYTES); /* A reset may have cut a command. */
    mceliece_public_key_write((uintptr_t)MCELIECE_PUBLIC_KEY - BUFFERS_BASE);
    mceliece_input_write((uintptr_t)MCELIECE_INPUT - BUFFERS_BASE);
    mceliece_output_write((uintptr_t)MCELIECE_OUTPUT - BUFFERS_BASE);
}

void mceliece_start_once(void)
{
    static bool started;
    if (!started)
        mceliece_start();
    started = true;
}

void mceliece_begin(uint32_t command, uint32_t length)
{
    mceliece_length_write(length);
    mceliece_command_write(command);
}

bool mceliece_busy(void) { return mceliece_status_read() >> CSR_MCELIECE_STATUS_BUSY_OFFSET & 1; }

uint32_t mceliece_result(void) { return mceliece_status_read() >> CSR_MCELIECE_STATUS_CODE_OFFSET; }

uint32_t mceliece_run(uint32_t command, uint32_t length)
{
    mceliece_begin(command, length);
    while (mceliece_busy()) {}
    return mceliece_result();
}

void mceliece_put(volatile uint32_t *buffer, const uint8_t *bytes, uint32_t length)
{
    buffer_put(buffer, bytes, length);
}

void mceliece_get(uint8_t *bytes, const volatile uint32_t *buffer, uint32_t offset, uint32_t length)
{
    buffer_get(bytes, buffer, offset, length);
}

void mceliece_wipe(volatile uint32_t *buffer, uint32_t length) { buffer_wipe(buffer, length); }

#endif
