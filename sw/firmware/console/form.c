#include "console/form.h"

#include "console/text.h"
#include "console/words.h"
#include "engine.h"

_Static_assert(SEMI_SYSTEMATIC << 1 == CONFIRM, "forms are numbered by their flags");
_Static_assert(CSR_MCELIECE_STRAP_SEMI_SYSTEMATIC_OFFSET == 0, "and so is the strap");

static const char *const SUFFIXES[] = {"", "f", "pc", "pcf"};

uint32_t form;

uint32_t form_flags(void) { return form * SEMI_SYSTEMATIC; }

const char *after_set(const char *text, uint32_t *index)
{
    const char *suffix = after(text, MCELIECE_NAME), *rest = 0;
    for (*index = 0; suffix && *index < FORMS; ++*index)
        if ((rest = after_word(suffix, SUFFIXES[*index])))
            break;
    return rest;
}

void print_set(uint32_t index)
{
    print(MCELIECE_NAME);
    print(SUFFIXES[index]);
}
