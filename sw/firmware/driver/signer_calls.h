/* What the drivers of all signers do alike. A driver's source includes it after definitions.h. */

/* Gives a message to the engine, behind so many bytes that are `already` in the input. */
static uint32_t run_in_parts(uint32_t command, uint32_t already, const uint8_t *message,
                             size_t length)
{
    for (;; command |= ENGINE(RESUMED), already = 0) {
        bool more = length > ENGINE(SCRATCH_BYTES) - already;
        uint32_t part = more ? ENGINE(SCRATCH_BYTES) - already : length;
        DRIVER(put)(ENGINE(INPUT) + already / 4, message, part);
        uint32_t status = DRIVER(run)(command | (more ? ENGINE(MORE) : 0), already + part);
        if (!more || status != ENGINE(STATUS_OK))
            return status;
        message += part;
        length -= part;
    }
}
