/* The console and the link take turns on one serial line. Neither does any cryptography. */
#include "console.h"
#include "engine.h"
#include "link.h"
#include "text.h"

int main(void)
{
    engine_start();
    console_start();
    for (bool person_waits = true;;) {
        console_serve(person_waits);
        person_waits = link_serve();
        if (person_waits)
            print("\n");
    }
}
