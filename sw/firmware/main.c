/* The console and the link take turns on one serial line. Neither does any cryptography. */
#include "console.h"
#include "engine.h"
#include "link.h"
#include "selftest.h"
#include "text.h"

int main(void)
{
    serial_start();
    enum fault outcome = engine_start();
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
