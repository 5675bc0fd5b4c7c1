#include "console/replies.h"

#include "console/base64.h"
#include "console/editor.h"
#include "console/form.h"
#include "console/text.h"
#include "engine.h"

void print_number(const char *label, uint32_t value)
{
    print(label);
    print_decimal(value);
    print("\n");
}

void print_output(const char *label, uint32_t offset, uint32_t length)
{
    print(label);
    print_hex(OUTPUT, offset, length);
    print("\n");
}

static void print_armour(const char *edge, uint32_t form, const char *kind)
{
    print("-----");
    print(edge);
    print_set(form);
    print(kind);
    print("-----\n");
}

bool print_export(uint32_t form, const char *kind, const struct rows *rows)
{
    print_armour("BEGIN ", form, kind);
    if (!print_base64(rows, interrupted)) {
        print("error: the export was interrupted\n");
        return false;
    }
    print_armour("END ", form, kind);
    print_number("bytes: ", rows->count * rows->length);
    print("crc32: ");
    print_hex_word(crc32(rows));
    print("\n");
    return true;
}

void print_status(uint32_t status)
{
    switch (status) {
    case STATUS_BAD_OPERATION:
        print("error: this device was built without an operation that this needs\n");
        break;
    case STATUS_NOISE_FAILED:
    case STATUS_NOT_SEEDED:
        print(engine_has_noise() ? "error: the noise source has failed"
                                 : "error: there is no noise source");
        print("; supply random bytes with entropy HEX\n");
        break;
    case STATUS_LOCKED:
        print("error: the key is locked; only zeroize ends that\n");
        break;
    case KEY_IN_THE_WAY:
        print("error: that would overwrite the key; zeroize it first\n");
        break;
    case KEY_IS_DAMAGED:
        print("error: that key is damaged; the engine is wiped\n");
        break;
    case STATUS_ABORTED:
        print("error: interrupted; the engine is wiped\n");
        break;
    case STATUS_TIMED_OUT:
        print("error: the engine timed out, and is wiped\n");
        break;
    default:
        if (status == scheme->own_status)
            print(scheme->own_error);
        else if (IS_FAULT(status))
            print("error: the engine has found a fault in itself, and is wiped\n");
        else
            print_number("error: the engine failed with status ", status);
    }
}

void print_fault(void)
{
    print("error: the ");
    if (FAILED_LEVELLING)
        print("DDR3 failed its read levelling");
    else
        print(fault == SELF_TEST_FAILED ? "self-test failed" : "SDRAM failed its test");
    print(", so nothing can be done");
    print(fault == SELF_TEST_FAILED ? "\n" : SDRAM_ADVICE "\n");
}
