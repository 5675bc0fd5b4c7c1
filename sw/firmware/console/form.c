#include "console/form.h"

#include "console/text.h"
#include "console/words.h"

uint32_t forms[SCHEME_COUNT];

const char *after_set(const char *text, uint32_t *form)
{
    const char *rest = 0;
    for (*form = 0; *form < scheme->forms; ++*form)
        if ((rest = after_word(text, scheme->sets[*form])))
            break;
    return rest;
}

void print_set(uint32_t form) { print(scheme->sets[form]); }
