#include "console/commands.h"

#include "console/form.h"
#include "console/replies.h"
#include "console/text.h"
#include "console/words.h"
#include "engine.h"
#include "schemes/selftest.h"

#define UNUSED __attribute__((unused))

/* Steps of a command. Each prints its own error, and returns whether the command may go on. */

/* Puts `text` in INPUT. Returns its bytes, which must be `least`, or more if `or_more`; else 0. */
static uint32_t take_hex(const char *text, const char *name, uint32_t least, bool or_more)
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

static bool has_key(void)
{
    if (!key_stays())
        print("error: there is no key; make one with keygen\n");
    return key_stays();
}

static bool has_public_key(void)
{
    if (has_key() && !key.has_public_key)
        print("error: the public key is no longer on the device\n");
    return key.has_public_key;
}

static const char KEY_IN_THE_WAY[] = "error: that would overwrite the key; zeroize it first\n";

static bool run(uint32_t command, uint32_t length, struct outcome *outcome)
{
    *outcome = engine_run(command | form_flags(), length);
    if (outcome->status != MCELIECE_STATUS_OK)
        print_status(outcome->status);
    return outcome->status == MCELIECE_STATUS_OK;
}

/* Commands */

static void help(UNUSED const char *argument)
{
    for (const struct command *command = COMMANDS; command->name; command++) {
        print(command->name);
        print(command->help);
        print("\n");
    }
}

static void info(UNUSED const char *argument)
{
    print("params: ");
    print_set(form);
    print("\nprofile: " MCELIECE_PROFILE "\nboard: " MCELIECE_BOARD "\nnoise source: ");
    print(engine_noise_works() ? "ok" : "failed");
    print(key_stays() ? "\nkey: ready" : "\nkey: none");
    print(engine_is_locked() ? ", locked\n" : "\n");
}

static void params(const char *name)
{
    if (choose_form(name)) {
        info("");
        return;
    }
    print("error: this device offers");
    for (uint32_t index = 0; index < FORMS; index++) {
        print(" ");
        print_set(index);
    }
    print("\n");
}

static void entropy(const char *hex)
{
    struct outcome outcome;
    uint32_t length = take_hex(hex, "entropy", SEED_BYTES, true);
    if (length && run(MCELIECE_OP_STIR, length, &outcome))
        print_number("bytes mixed in: ", length);
}

static void keygen(const char *seed)
{
    struct outcome outcome;
    if (*seed && !take_hex(seed, "the seed", SEED_BYTES, false))
        return;
    if (key.kind == KEPT_KEY) {
        print(KEY_IN_THE_WAY);
    } else if (run(MCELIECE_OP_KEYGEN | (*seed ? SUPPLIED : 0), SEED_BYTES, &outcome)) {
        key.kind = CONSOLE_KEY;
        print_number("cycles: ", outcome.cycles);
        print_number("attempts: ", outcome.attempts);
    }
}

static void export(const char *which)
{
    struct outcome outcome;
    if (is_word(which, "pk")) {
        if (has_public_key())
            print_key(" PUBLIC", PUBLIC_KEY_ROWS);
    } else if (is_word(which, "sk")) {
        if (has_key() && run(MCELIECE_OP_EXPORT_KEY, 0, &outcome))
            print_key(" SECRET", (struct rows){OUTPUT, 1, MCELIECE_SECRET_KEY_BYTES, 0});
        wipe(OUTPUT, MCELIECE_SECRET_KEY_BYTES);
    } else {
        print("error: use export pk or export sk\n");
    }
}

static void encap(UNUSED const char *argument)
{
    struct outcome outcome;
    uint32_t length = ciphertext_bytes(form_flags());
    if (has_public_key() && run(MCELIECE_OP_ENCAP, 0, &outcome)) {
        print_output("ct: ", 0, length);
        print_output("ss: ", length, HASH_BYTES);
        print_number("cycles: ", outcome.cycles);
        print_number("attempts: ", outcome.attempts);
    }
}

static void decap(const char *ciphertext)
{
    struct outcome outcome;
    uint32_t length = ciphertext_bytes(form_flags());
    if (has_key() && take_hex(ciphertext, "the ciphertext", length, false)
        && run(MCELIECE_OP_DECAP, length, &outcome)) {
        print_output("ss: ", 0, HASH_BYTES);
        print_number("cycles: ", outcome.cycles);
    }
}

static void lock(UNUSED const char *argument)
{
    struct outcome outcome;
    if (run(MCELIECE_OP_LOCK, 0, &outcome))
        print(key_stays() ? "the key is locked\n" : "the next key will be locked\n");
}

static void zeroize(UNUSED const char *argument)
{
    struct outcome outcome;
    if (run(MCELIECE_OP_ZEROIZE, 0, &outcome))
        print("the engine is wiped\n");
}

static void test(UNUSED const char *argument)
{
    if (!HAS_SELF_TEST)
        print_status(MCELIECE_STATUS_BAD_OPERATION);
    else if (key_stays())
        print(KEY_IN_THE_WAY);
    else if (selftest())
        print("self-test: passed\n");
    else
        print_fault();
}

const struct command COMMANDS[] = {
    {"help", help, false, "               list the commands"},
    {"info", info, false, "               describe the device"},
    {"params", params, true, " NAME        choose the form of this code"},
    {"entropy", entropy, true, " HEX        mix 32 or more bytes into the random generator"},
    {"keygen", keygen, true, " [SEED_HEX]  make a key pair, from a 32-byte seed if given"},
    {"export", export, true, " pk|sk       print the public or the secret key in base64"},
    {"encap", encap, false, "              make a ciphertext and its shared secret"},
    {"decap", decap, true, " CT_HEX       recover the shared secret of a ciphertext"},
    {"lock", lock, false, "               refuse to export or replace the secret key, until zeroize"},
    {"zeroize", zeroize, false, "            wipe the secret key and the random generator"},
    {"selftest", test, false, "           check all three operations against known answers"},
    {0},
};
