#include "console/steps.h"

#include "console/form.h"
#include "console/replies.h"
#include "console/text.h"

uint32_t take_hex(const char *text, const char *name, uint32_t least, bool or_more)
{
    int digits = parse_hex(text, INPUT);
    uint32_t bytes = digits / 2;
    if (digits > 0 && digits % 2 == 0 && (or_more ? bytes >= least : bytes == least))
        return bytes;
    print("error: ");
    print(name);
    if (digits < 0) {
        print(" has a character that is not a hex digit\n");
        return 0;
    }
    print(or_more ? " needs an even number of hex digits, at least " : " needs ");
    print_decimal(2 * least);
    print_number(or_more ? ", not " : " hex digits, not ", digits);
    return 0;
}

bool has_key(void)
{
    if (!key_stays())
        print("error: there is no key; make one with keygen\n");
    return key_stays();
}

bool is_ok(uint32_t status)
{
    if (status != STATUS_OK)
        print_status(status);
    return status == STATUS_OK;
}

bool run(uint32_t command, uint32_t length, struct outcome *outcome)
{
    *outcome = engine_run(command | form_flags(), length);
    return is_ok(outcome->status);
}
