#include "console/commands.h"

#include "console/form.h"
#include "console/paste.h"
#include "console/replies.h"
#include "console/text.h"
#include "console/words.h"
#include "engine.h"
#include "schemes/selftest.h"

#define UNUSED __attribute__((unused))
#define SECRET_KEY_ROWS(buffer) ((struct rows){buffer, 1, MCELIECE_SECRET_KEY_BYTES, 0})

/* A pasted public key waits behind the device's own until its checksum has come, if both fit. */
#define ROOM_FOR_TWO (2 * (PUBLIC_KEY_BYTES + SCRATCH_BYTES) <= BUFFERS_SIZE)
#define PASTED_KEY (PUBLIC_KEY + ROOM_FOR_TWO * PUBLIC_KEY_BYTES / 4)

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
    if (!key.has_public_key && has_key())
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
    print(engine_noise_works() ? "ok" : engine_has_noise() ? "failed" : "none");
    print(key_stays() ? "\nkey: ready" : "\nkey: none");
    print(engine_is_locked() ? ", locked\n" : "\n");
}

static void params(const char *name)
{
    uint32_t index;
    const char *rest = after_set(name, &index);
    if (rest && !*rest) {
        form = index;
        info("");
        return;
    }
    print("error: this device offers");
    for (index = 0; index < FORMS; index++) {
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
    uint32_t own_form = (form & ~1u) | key.semi_systematic;
    if (is_word(which, "pk")) {
        if (has_public_key())
            print_key(key.imported ? key.imported_form : own_form, " PUBLIC", &PUBLIC_KEY_ROWS);
    } else if (is_word(which, "sk")) {
        if (has_key() && run(MCELIECE_OP_EXPORT_KEY, 0, &outcome))
            print_key(own_form, " SECRET", &SECRET_KEY_ROWS(OUTPUT));
        wipe(OUTPUT, MCELIECE_SECRET_KEY_BYTES);
    } else {
        print("error: use export pk or export sk\n");
    }
}

static void fingerprint(UNUSED const char *argument)
{
    struct outcome outcome;
    if (has_public_key() && run(MCELIECE_OP_FINGERPRINT, 0, &outcome))
        print_output("fingerprint: ", 0, HASH_BYTES);
}

/* Reads a paste, and changes to its form. */
static bool take_export(const char *kind, const struct rows *rows)
{
    int index = read_export(kind, rows);
    if (index >= 0)
        form = index;
    return index >= 0;
}

static void print_imported(void)
{
    print("imported: ");
    print_set(form);
    print("\n");
}

static void import_public_key(bool replace)
{
    if (!ROOM_FOR_TWO) {
        if (key.has_public_key && !replace) {
            print("error: two such keys do not fit; import pk replace gives up this one first\n");
            return;
        }
        key.has_public_key = false;
    }
    struct rows rows = PUBLIC_KEY_ROWS;
    rows.words = PASTED_KEY;
    if (!take_export("public", &rows))
        return;
    for (uint32_t k = 0; ROOM_FOR_TWO && k < PUBLIC_KEY_BYTES / 4; k++)
        PUBLIC_KEY[k] = PASTED_KEY[k];
    key.has_public_key = key.imported = true;
    key.imported_form = form;
    print_imported();
    if (MCELIECE_HAS_KEYGEN || MCELIECE_HAS_ENCAP)
        fingerprint("");
}

/* The paste is read even if it must be refused, or its lines would be echoed. */
static void import_secret_key(void)
{
    struct outcome outcome;
    uint32_t earlier_form = form;
    if (take_export("secret", &SECRET_KEY_ROWS(INPUT))) {
        struct key earlier = key;
        if (key.kind == KEPT_KEY) {
            print(KEY_IN_THE_WAY);
        } else if (run(MCELIECE_OP_LOAD_KEY, MCELIECE_SECRET_KEY_BYTES, &outcome)) {
            key = earlier;
            key.kind = CONSOLE_KEY;
            key.semi_systematic = form & 1;
            key.has_public_key &= key.imported; /* Its own would belong to the key that is gone. */
            earlier_form = form;
            print_imported();
        }
    }
    form = earlier_form;
    wipe(INPUT, MCELIECE_SECRET_KEY_BYTES);
}

static void import(const char *which)
{
    const char *rest = after_word(which, "pk");
    if (rest && (!*rest || is_word(rest, "replace")))
        import_public_key(*rest);
    else if (is_word(which, "sk"))
        import_secret_key();
    else
        print("error: use import pk or import sk\n");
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
    else if (key_stays() || key.has_public_key)
        print(KEY_IN_THE_WAY);
    else if (selftest())
        print("self-test: passed\n");
    else
        print_fault();
}

const struct command COMMANDS[] = {
    {"help", help, NO_ARGUMENT, "               list the commands"},
    {"info", info, NO_ARGUMENT, "               describe the device"},
    {"params", params, PUBLIC_ARGUMENT, " NAME        choose the form of this code"},
    {"entropy", entropy, SECRET_ARGUMENT, " HEX        mix 32 or more bytes into the random generator"},
    {"keygen", keygen, SECRET_ARGUMENT, " [SEED_HEX]  make a key pair, from a 32-byte seed if given"},
    {"export", export, PUBLIC_ARGUMENT, " pk|sk       print the public or the secret key in base64"},
    {"import", import, PUBLIC_ARGUMENT, " pk|sk       read a pasted export"},
    {"fingerprint", fingerprint, NO_ARGUMENT, "        hash the public key"},
    {"encap", encap, NO_ARGUMENT, "              make a ciphertext and its shared secret"},
    {"decap", decap, PUBLIC_ARGUMENT, " CT_HEX       recover the shared secret of a ciphertext"},
    {"lock", lock, NO_ARGUMENT, "               refuse to export or replace the secret key, until zeroize"},
    {"zeroize", zeroize, NO_ARGUMENT, "            wipe the secret key and the random generator"},
    {"selftest", test, NO_ARGUMENT, "           check all three operations against known answers"},
    {0},
};
