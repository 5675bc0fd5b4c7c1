/* The console and the link take turns on one serial line. Neither does any cryptography. */
#include "console/console.h"
#include "console/editor.h"
#include "console/text.h"
#include "engine.h"
#include "link/link.h"
#include "platform/network.h"
#include "schemes/selftest.h"

/* Keeps the link alive during a command. Only whoever has the line can ask for an abort. */
static bool attend_to_line(bool may_abort)
{
    bool unwanted = !link_keep_alive();
    return may_abort && (link_has_line() ? unwanted : cancelled());
}

static void test_engines(void)
{
    for (uint32_t k = 0; k < SCHEME_COUNT && !fault; k++) {
        use_scheme(k);
        if (has_self_test() && !(scheme->registers.strap() >> STRAP_QUICK_START_BIT & 1))
            selftest();
    }
}

int main(void)
{
    serial_start();
    network_start();
    use_scheme(0);
    fault = engine_start(attend_to_line);
    test_engines();
    report_tests(fault);
    console_start();
    for (bool person_waits = true;;) {
        console_serve(person_waits);
        person_waits = link_serve();
        if (person_waits)
            print("\n");
    }
}
