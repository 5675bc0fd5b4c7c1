#include "console/commands.h"

#include "console/form.h"
#include "console/paste.h"
#include "console/replies.h"
#include "console/signing.h"
#include "console/steps.h"
#include "console/text.h"
#include "console/words.h"
#include "engine.h"
#include "schemes/selftest.h"

#define UNUSED __attribute__((unused))
#define SECRET_KEY_ROWS(buffer) ((struct rows){buffer, 1, scheme->secret_key_bytes, 0})
#define CIPHERTEXT_ROWS(buffer) ((struct rows){buffer, 1, scheme->ciphertext_bytes(form_flags()), 0})

/* A pasted public key waits behind the device's own until its checksum has come, if both fit.
 * A signer has its trees there, but its keys are short. */
#define ROOM_FOR_TWO (2 * (PUBLIC_KEY_BYTES + scheme->scratch_bytes) <= scheme->buffer_bytes)
#define PASTED_KEY (scheme->signs ? INPUT : PUBLIC_KEY + ROOM_FOR_TWO * PUBLIC_KEY_BYTES / 4)

static const char KEY_IN_THE_WAY[] = "error: that would overwrite the key; zeroize it first\n";

static void decap(const char *ciphertext);

static const char PASTED_DECAP[] = "              recover the shared secret of a pasted ciphertext";

static void help(UNUSED const char *argument)
{
    for (const struct command *command = COMMANDS; command->name; command++) {
        if (!is_offered(command))
            continue;
        print(command->name);
        print(command->run == decap && scheme->long_ciphertexts ? PASTED_DECAP : command->help);
        print("\n");
    }
}

static void info(UNUSED const char *argument)
{
    print("params: ");
    print_set(PRESENT_FORM);
    print("\nprofile: ");
    print(scheme->profile);
    print("\nboard: " BOARD "\nnoise source: ");
    print(engine_noise_works() ? "ok" : engine_has_noise() ? "failed" : "none");
    print(key_stays() ? "\nkey: ready" : "\nkey: none");
    print(engine_is_locked() ? ", locked\n" : "\n");
}

static void params(const char *name)
{
    uint32_t earlier = scheme_index, form;
    for (uint32_t k = 0; k < SCHEME_COUNT; k++) {
        use_scheme(k);
        const char *rest = after_set(name, &form);
        if (rest && !*rest) {
            PRESENT_FORM = form;
            info("");
            return;
        }
    }
    print("error: this device offers");
    for (uint32_t k = 0; k < SCHEME_COUNT; k++) {
        use_scheme(k);
        for (form = 0; form < scheme->forms; form++) {
            print(" ");
            print_set(form);
        }
    }
    print("\n");
    use_scheme(earlier);
}

static void entropy(const char *hex)
{
    struct outcome outcome;
    uint32_t length = take_hex(hex, "entropy", HASH_BYTES, true);
    if (length && run(OP_STIR, length, &outcome))
        print_number("bytes mixed in: ", length);
}

static void keygen(const char *seed)
{
    struct outcome outcome;
    uint32_t length = scheme->seed_bytes(form_flags());
    if (*seed && !take_hex(seed, "the seed", length, false))
        return;
    if (key_holds_its_place()) {
        print(KEY_IN_THE_WAY);
    } else if (run(OP_KEYGEN | (*seed ? SUPPLIED : 0), length, &outcome)) {
        KEY.kind = CONSOLE_KEY;
        print_number("cycles: ", outcome.cycles);
        print_number(scheme->signs ? "trees: " : "attempts: ", outcome.attempts);
        if (scheme->signs && *seed)
            print("warning: this seed may have signed before; state the next index with index N\n");
    }
}

static void export(const char *which)
{
    struct outcome outcome;
    uint32_t own_form = (PRESENT_FORM & ~1u) | KEY.odd_form;
    if (is_word(which, "pk")) {
        uint32_t form = KEY.imported ? KEY.imported_form : own_form;
        if (has_public_key())
            print_export(form, " PUBLIC KEY", &PUBLIC_KEY_ROWS);
    } else if (scheme->signs) {
        print("error: use export pk; a copy of the secret key would repeat its indices\n");
    } else if (is_word(which, "sk")) {
        if (has_key() && run(OP_EXPORT_KEY, 0, &outcome))
            print_export(own_form, " SECRET KEY", &SECRET_KEY_ROWS(OUTPUT));
        wipe(OUTPUT, scheme->secret_key_bytes);
    } else {
        print("error: use export pk or export sk\n");
    }
}

static void fingerprint(UNUSED const char *argument)
{
    struct outcome outcome;
    if (has_public_key() && run(OP_FINGERPRINT, 0, &outcome))
        print_output("fingerprint: ", 0, HASH_BYTES);
}

/* Reads a paste, and changes to its form. */
static bool take_export(const char *kind, const struct rows *rows)
{
    int index = read_key_export(kind, rows);
    if (index >= 0)
        PRESENT_FORM = index;
    return index >= 0;
}

static void print_imported(void)
{
    print("imported: ");
    print_set(PRESENT_FORM);
    print("\n");
}

static void import_public_key(bool replace)
{
    if (!ROOM_FOR_TWO) {
        if (KEY.has_public_key && !replace) {
            print("error: two such keys do not fit; import pk replace gives up this one first\n");
            return;
        }
        KEY.has_public_key = false;
    }
    struct rows rows = PUBLIC_KEY_ROWS;
    rows.words = PASTED_KEY;
    if (!take_export("public", &rows))
        return;
    for (uint32_t k = 0; ROOM_FOR_TWO && k < PUBLIC_KEY_BYTES / 4; k++)
        PUBLIC_KEY[k] = PASTED_KEY[k];
    KEY.has_public_key = KEY.imported = true;
    KEY.imported_form = PRESENT_FORM;
    print_imported();
    if (!scheme->signs && (scheme->has_keygen || scheme->has_encap))
        fingerprint("");
}

/* The paste is read even if it must be refused, or its lines would be echoed. */
static void import_secret_key(void)
{
    struct outcome outcome;
    uint32_t earlier_form = PRESENT_FORM;
    if (take_export("secret", &SECRET_KEY_ROWS(INPUT))) {
        struct key earlier = KEY;
        if (key_holds_its_place()) {
            print(KEY_IN_THE_WAY);
        } else if (run(OP_LOAD_KEY, scheme->secret_key_bytes, &outcome)) {
            KEY = earlier;
            KEY.kind = CONSOLE_KEY;
            KEY.odd_form = PRESENT_FORM & 1;
            KEY.has_public_key &= KEY.imported; /* Its own would belong to the key that is gone. */
            earlier_form = PRESENT_FORM;
            print_imported();
        }
    }
    PRESENT_FORM = earlier_form;
    wipe(INPUT, scheme->secret_key_bytes);
}

static void import(const char *which)
{
    const char *rest = after_word(which, "pk");
    if (rest && (!*rest || is_word(rest, "replace")))
        import_public_key(*rest);
    else if (scheme->signs)
        print("error: use import pk; a copy of a secret key would repeat its indices\n");
    else if (is_word(which, "sk"))
        import_secret_key();
    else
        print("error: use import pk or import sk\n");
}

/* False if the user has interrupted it. */
static bool print_ciphertext(void)
{
    struct rows rows = CIPHERTEXT_ROWS(OUTPUT);
    if (scheme->long_ciphertexts)
        return print_export(PRESENT_FORM, " CIPHERTEXT", &rows);
    print_output("ct: ", 0, rows.length);
    return true;
}

static UNUSED void encap(UNUSED const char *argument)
{
    struct outcome outcome;
    if (has_public_key() && run(OP_ENCAP, 0, &outcome) && print_ciphertext()) {
        print_output("ss: ", scheme->ciphertext_bytes(form_flags()), scheme->shared_secret_bytes);
        print_number("cycles: ", outcome.cycles);
        print_number("attempts: ", outcome.attempts);
    }
}

/* Puts it in INPUT. A paste is read even without a key, or its lines would be run as commands. */
static bool take_ciphertext(const char *hex)
{
    struct rows rows = CIPHERTEXT_ROWS(INPUT);
    if (!scheme->long_ciphertexts)
        return has_key() && take_hex(hex, "the ciphertext", rows.length, false);
    if (*hex)
        print("error: type decap alone, and then paste the ciphertext that encap has printed\n");
    return !*hex && read_long_export("ciphertext", &rows) && has_key();
}

static void decap(const char *ciphertext)
{
    struct outcome outcome;
    if (take_ciphertext(ciphertext) && run(OP_DECAP, 0, &outcome)) {
        print_output("ss: ", 0, scheme->shared_secret_bytes);
        print_number("cycles: ", outcome.cycles);
    }
    if (scheme->long_ciphertexts) /* The console wipes only as much as a line can hold. */
        wipe(INPUT, scheme->ciphertext_bytes(form_flags()));
}

static void lock(UNUSED const char *argument)
{
    struct outcome outcome;
    if (run(OP_LOCK, 0, &outcome))
        print(key_stays() ? "the key is locked\n" : "the next key will be locked\n");
}

static void zeroize(UNUSED const char *argument)
{
    struct outcome outcome;
    if (run(OP_ZEROIZE, 0, &outcome))
        print("the engine is wiped\n");
}

static void test(UNUSED const char *argument)
{
    if (!has_self_test())
        print_status(STATUS_BAD_OPERATION);
    else if (key_stays() || KEY.has_public_key)
        print(KEY_IN_THE_WAY);
    else if (selftest())
        print("self-test: passed\n");
    else
        print_fault();
}

const struct command COMMANDS[] = {
    {"help", help, NO_ARGUMENT, ALL, "               list the commands"},
    {"info", info, NO_ARGUMENT, ALL, "               describe the device"},
    {"params", params, PUBLIC_ARGUMENT, ALL, " NAME        choose one of the device's sets"},
    {"entropy", entropy, SECRET_ARGUMENT, ALL, " HEX        mix 32 or more bytes into the random generator"},
    {"keygen", keygen, SECRET_ARGUMENT, ALL, " [SEED_HEX]  make a key pair, from a seed if given"},
#if HAS_KEM
    {"export", export, PUBLIC_ARGUMENT, KEMS, " pk|sk       print the public or the secret key in base64"},
    {"import", import, PUBLIC_ARGUMENT, KEMS, " pk|sk       read a pasted export"},
    {"fingerprint", fingerprint, NO_ARGUMENT, KEMS, "        hash the public key"},
    {"encap", encap, NO_ARGUMENT, KEMS, "              make a ciphertext and its shared secret"},
    {"decap", decap, PUBLIC_ARGUMENT, KEMS, " CT_HEX       recover the shared secret of a ciphertext"},
#endif
#if HAS_SIGNER
    {"export", export, PUBLIC_ARGUMENT, SIGNERS, " pk          print the public key in base64"},
    {"import", import, PUBLIC_ARGUMENT, SIGNERS, " pk          read a pasted export"},
    {"sign", sign, PUBLIC_ARGUMENT, SIGNERS, " HEX           spend an index on a signature of this message"},
    {"verify", verify, PUBLIC_ARGUMENT, SIGNERS, " HEX         check a pasted signature of this message"},
    {"index", next_index, PUBLIC_ARGUMENT, SIGNERS, " [N]          show the key's next index, or skip forward to N"},
#endif
    {"lock", lock, NO_ARGUMENT, ALL, "               refuse to export or replace the secret key, until zeroize"},
    {"zeroize", zeroize, NO_ARGUMENT, ALL, "            wipe the secret key and the random generator"},
    {"selftest", test, NO_ARGUMENT, KEMS, "           check all three operations against known answers"},
#if HAS_SIGNER
    {"selftest", test, NO_ARGUMENT, SIGNERS, "           check signing and verifying against a known answer"},
#endif
    {0},
};
