#include "platform/fault.h"

#include <generated/csr.h>

enum fault fault;

void report_tests(enum fault outcome)
{
    fault = outcome;
#ifdef CSR_STATUS_LED_STATE_ADDR
    status_led_state_write(1 << CSR_STATUS_LED_STATE_BOOTED_OFFSET
                           | outcome << CSR_STATUS_LED_STATE_FLASHES_OFFSET);
#endif
}
