#include "console/commands.h"

#include "console/form.h"
#include "console/keys.h"
#include "console/paste.h"
#include "console/replies.h"
#include "console/signing.h"
#include "console/steps.h"
#include "console/text.h"
#include "console/words.h"
#include "engine.h"
#include "platform/network.h"
#include "schemes/selftest.h"

#define ALL (KEM | SIGNERS)
#define COPYABLE (KEM | PLAIN_SIGNER)

#define UNUSED __attribute__((unused))
#define CIPHERTEXT_ROWS(buffer) ((struct rows){buffer, 1, ciphertext_bytes(form_flags()), 0})

static void decap(const char *ciphertext);

static const char PASTED_DECAP[] = "              recover the shared secret of a pasted ciphertext";

static void help(UNUSED const char *argument)
{
    for (const struct command *command = COMMANDS; command->name; command++) {
        if (!is_offered(command))
            continue;
        print(command->name);
        print(command->run == decap && LONG_CIPHERTEXTS ? PASTED_DECAP : command->help);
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
#if HAS_NETWORK
    char ip[sizeof "255.255.255.255."];
    *network_write_ip(ip) = 0;
    print("ethernet: ");
    print(ip);
    print(", link ");
    print(network_link());
    print("\n");
#endif
}

static void params(const char *name)
{
    uint32_t earlier = scheme_index, form;
    for (uint32_t k = 0; k < SCHEME_COUNT; k++) {
        use_scheme(k);
        const char *rest = after_set(name, &form);
        if (rest && !*rest) {
            PRESENT_FORM = IMPORT.form = form;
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

/* False if the user has interrupted it. */
static bool print_ciphertext(void)
{
    struct rows rows = CIPHERTEXT_ROWS(OUTPUT);
    if (LONG_CIPHERTEXTS)
        return print_export(PRESENT_FORM, " CIPHERTEXT", &rows);
    print_output("ct: ", 0, rows.length);
    return true;
}

static UNUSED void encap(UNUSED const char *argument)
{
    volatile uint32_t *key = chosen_public_key();
    if (!key)
        return;
    uint32_t own_form = PRESENT_FORM;
    if (IMPORT.state == IMPORTED)
        PRESENT_FORM = IMPORT.form;
    struct outcome outcome = engine_run_on(key, OP_ENCAP | form_flags(), 0);
    print_notice(false);
    if (is_ok(outcome.status) && print_ciphertext()) {
        print_output("ss: ", ciphertext_bytes(form_flags()), scheme->shared_secret_bytes);
        print_number("cycles: ", outcome.cycles);
        print_number("attempts: ", outcome.attempts);
    }
    PRESENT_FORM = own_form;
}

/* Puts it in INPUT. A paste is read even without a key, or its lines would be run as commands. */
static bool take_ciphertext(const char *hex)
{
    struct rows rows = CIPHERTEXT_ROWS(INPUT);
    if (!LONG_CIPHERTEXTS)
        return has_key() && take_hex(hex, "the ciphertext", rows.length, false);
    if (*hex)
        print("error: type decap alone, and then paste the ciphertext that encap has printed\n");
    return !*hex && read_long_export("ciphertext", &rows) && has_key();
}

static void decap(const char *ciphertext)
{
    struct outcome outcome;
    if (take_ciphertext(ciphertext) && run(OP_DECAP, 0, &outcome)) {
        print_notice(false);
        print_output("ss: ", 0, scheme->shared_secret_bytes);
        print_number("cycles: ", outcome.cycles);
    }
    if (LONG_CIPHERTEXTS) /* The console wipes only as much as a line can hold. */
        wipe(INPUT, ciphertext_bytes(form_flags()));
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
    IMPORT.state = NOT_IMPORTED;
    if (run(OP_ZEROIZE, 0, &outcome))
        print("the engine is wiped\n");
}

static void test(UNUSED const char *argument)
{
    if (!has_self_test())
        print_status(STATUS_BAD_OPERATION);
    else if (key_stays() || IMPORT.state == IMPORTED)
        print_status(KEY_IN_THE_WAY);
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
#if KINDS & COPYABLE
    {"export", export, PUBLIC_ARGUMENT, COPYABLE, " pk|sk       print the public or the secret key in base64"},
    {"import", import, PUBLIC_ARGUMENT, COPYABLE, " pk|sk       read a pasted export"},
#endif
#if KINDS & KEM
    {"fingerprint", fingerprint, NO_ARGUMENT, KEM, "        hash the public key"},
    {"encap", encap, NO_ARGUMENT, KEM, "              make a ciphertext and its shared secret"},
    {"decap", decap, PUBLIC_ARGUMENT, KEM, " CT_HEX       recover the shared secret of a ciphertext"},
#endif
#if KINDS & INDEXED_SIGNER
    {"export", export, PUBLIC_ARGUMENT, INDEXED_SIGNER, " pk          print the public key in base64"},
    {"import", import, PUBLIC_ARGUMENT, INDEXED_SIGNER, " pk          read a pasted export"},
    {"sign", sign, PUBLIC_ARGUMENT, INDEXED_SIGNER, " HEX           spend an index on a signature of this message"},
#endif
#if KINDS & PLAIN_SIGNER
    {"sign", sign, PUBLIC_ARGUMENT, PLAIN_SIGNER, " HEX           sign this message"},
#endif
#if KINDS & SIGNERS
    {"verify", verify, PUBLIC_ARGUMENT, SIGNERS, " HEX         check a pasted signature of this message"},
#endif
#if KINDS & INDEXED_SIGNER
    {"index", next_index, PUBLIC_ARGUMENT, INDEXED_SIGNER, " [N]          show the key's next index, or skip forward to N"},
#endif
    {"lock", lock, NO_ARGUMENT, ALL, "               refuse to export or replace the secret key, until zeroize"},
    {"zeroize", zeroize, NO_ARGUMENT, ALL, "            wipe the secret key and the random generator"},
    {"selftest", test, NO_ARGUMENT, KEM, "           check all three operations against known answers"},
#if KINDS & SIGNERS
    {"selftest", test, NO_ARGUMENT, SIGNERS, "           check signing and verifying against a known answer"},
#endif
    {0},
};
