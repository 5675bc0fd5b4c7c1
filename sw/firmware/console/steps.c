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

bool has_public_key(void)
{
    if (!KEY.has_public_key && has_key())
        print("error: the public key is no longer on the device\n");
    return KEY.has_public_key;
}

bool run(uint32_t command, uint32_t length, struct outcome *outcome)
{
    *outcome = engine_run(command | form_flags(), length);
    if (outcome->status != STATUS_OK)
        print_status(outcome->status);
    return outcome->status == STATUS_OK;
}
