/* The console and the link take turns on one serial line. Neither does any cryptography. */
#include "console/console.h"
#include "console/editor.h"
#include "console/text.h"
#include "engine.h"
#include "link/link.h"
#include "schemes/selftest.h"

/* Keeps the link alive during a command. Only whoever has the line can ask for an abort. */
static bool attend_to_line(bool may_abort)
{
    bool unwanted = !link_keep_alive();
    return may_abort && (link_has_line() ? unwanted : cancelled());
}

int main(void)
{
    serial_start();
    enum fault outcome = engine_start(attend_to_line);
    bool quick_start = mceliece_strap_read() >> CSR_MCELIECE_STRAP_QUICK_START_OFFSET & 1;
    if (!outcome && HAS_SELF_TEST && !quick_start)
        selftest();
    else
        report_tests(outcome);
    console_start();
    for (bool person_waits = true;;) {
        console_serve(person_waits);
        person_waits = link_serve();
        if (person_waits)
            print("\n");
    }
}
