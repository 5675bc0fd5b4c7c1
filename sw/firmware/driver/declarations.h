/* The functions that every engine's driver has, such as mceliece_start() and frodo_run(). An
 * engine's header includes this, after it has defined the two macros that give its names. */

#ifdef LITEPQC_EXPORTED
/* Says where an exported engine is, waits for any command that it has, and starts it. Call it before
 * all else. `base` is the address of its registers for the functions of access.h. `buffers` is the
 * memory that its master finds at its input `base`, uncached unless that master is coherent. */
void LITEPQC_NAME(attach)(uintptr_t base, volatile void *buffers);
#endif

/* Readies the engine and wipes its input and output. Call it first, once any SDRAM works. */
void LITEPQC_NAME(start)(void);

/* The same, but only at its first call. */
void LITEPQC_NAME(start_once)(void);

#if LITEPQC_CLOCK_REGISTERS || defined CONFIG_CLOCK_FREQUENCY
/* The clock whose cycles the engine counts. One of its own is known 200 microseconds after that. */
static inline uint32_t LITEPQC_NAME(clock_khz)(void)
{
#if LITEPQC_CLOCK_REGISTERS
    return LITEPQC_NAME(clock_khz_read)();
#else
    return CONFIG_CLOCK_FREQUENCY / 1000;
#endif
}
#endif

/* Begins a command on the first `length` bytes of the input. */
void LITEPQC_NAME(begin)(uint32_t command, uint32_t length);

bool LITEPQC_NAME(busy)(void);

/* The status of the last command that ended, such as MCELIECE_STATUS_OK. If that has left a shared
 * secret in two shares, this joins them in the output. */
uint32_t LITEPQC_NAME(result)(void);

/* Begins a command, waits for it, and returns its result. */
uint32_t LITEPQC_NAME(run)(uint32_t command, uint32_t length);

/* Copy bytes into a buffer, with zeros up to a whole word, and out of one from any `offset`. */
void LITEPQC_NAME(put)(volatile uint32_t *buffer, const uint8_t *bytes, uint32_t length);
void LITEPQC_NAME(get)(uint8_t *bytes, const volatile uint32_t *buffer, uint32_t offset,
                       uint32_t length);

/* Zeroes the first `length` bytes of a buffer, and what the engine may write after them. */
void LITEPQC_NAME(wipe)(volatile uint32_t *buffer, uint32_t length);

#undef LITEPQC_NAME
#undef LITEPQC_CLOCK_REGISTERS
