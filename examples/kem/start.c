/* Runs around main(), so that a program need not know that it is on a LiteX SoC. */
#include <irq.h>
#include <libbase/uart.h>

int __real_main(void);
int __wrap_main(void);

int __wrap_main(void)
{
    irq_setmask(0);
    irq_setie(1);
    uart_init();
    return __real_main();
}
