#include "console.h"

#include "editor.h"
#include "engine.h"
#include "selftest.h"
#include "text.h"
#include "words.h"

#define UNUSED __attribute__((unused))
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define LINE_BYTES (LINE_CHARACTERS / 2 + 1) /* The most that parse_hex() can store. */

_Static_assert(SEMI_SYSTEMATIC << 1 == CONFIRM, "forms are numbered by their flags");
_Static_assert(CSR_MCELIECE_STRAP_SEMI_SYSTEMATIC_OFFSET == 0, "and so is the strap");

static const char *const SUFFIXES[] = {"", "f", "pc", "pcf"};
#define FORMS (MCELIECE_HAS_CONFIRM ? 4u : 2u)

static uint32_t form; /* The index of the current suffix. */

static uint32_t form_flags(void) { return form * SEMI_SYSTEMATIC; }

/* Printing */

static void print_set(uint32_t index)
{
    print(MCELIECE_NAME);
    print(SUFFIXES[index]);
}

static void print_fault(void)
{
    print("error: the ");
    print(fault == SELF_TEST_FAILED ? "self-test failed" : "SDRAM failed its test");
    print(", so nothing can be done\n");
}

static void print_number(const char *label, uint32_t value)
{
    print(label);
    print_decimal(value);
    print("\n");
}

static void print_output(const char *label, uint32_t offset, uint32_t length)
{
    print(label);
    print_hex(OUTPUT, offset, length);
    print("\n");
}

static void print_armour(const char *edge, const char *kind)
{
    print("-----");
    print(edge);
    print_set((form & ~1u) | key.semi_systematic);
    print(kind);
    print(" KEY-----\n");
}

static void print_key(const char *kind, struct rows rows)
{
    print_armour("BEGIN ", kind);
    if (!print_base64(&rows, interrupted)) {
        print("error: the export was interrupted\n");
        return;
    }
    print_armour("END ", kind);
    print_number("bytes: ", rows.count * rows.length);
    print("crc32: ");
    print_hex_word(crc32(&rows));
    print("\n");
}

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
static const char LEFT_OUT[] = "error: this device was built without an operation that this needs\n";

static bool run(uint32_t command, uint32_t length, struct outcome *outcome)
{
    *outcome = engine_run(command | form_flags(), length);
    switch (outcome->status) {
    case MCELIECE_STATUS_OK:
        return true;
    case MCELIECE_STATUS_BAD_OPERATION:
        print(LEFT_OUT);
        return false;
    case MCELIECE_STATUS_NOISE_FAILED:
    case MCELIECE_STATUS_NOT_SEEDED:
        print("error: the noise source has failed; supply random bytes with entropy HEX\n");
        return false;
    case MCELIECE_STATUS_BAD_PADDING:
        print("error: the ciphertext's padding bits are not zero\n");
        return false;
    case MCELIECE_STATUS_LOCKED:
        print("error: the key is locked; only zeroize ends that\n");
        return false;
    case MCELIECE_STATUS_ABORTED:
        print("error: interrupted; the engine is wiped\n");
        return false;
    case MCELIECE_STATUS_TIMED_OUT:
        print("error: the engine timed out, and is wiped\n");
        return false;
    default:
        print_number("error: the engine failed with status ", outcome->status);
        return false;
    }
}

/* Commands */

static void help(const char *argument);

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
    const char *suffix = after(name, MCELIECE_NAME);
    for (uint32_t index = 0; suffix && index < FORMS; index++) {
        if (is_word(suffix, SUFFIXES[index])) {
            form = index;
            info("");
            return;
        }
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
        print(LEFT_OUT);
    else if (key_stays())
        print(KEY_IN_THE_WAY);
    else if (selftest())
        print("self-test: passed\n");
    else
        print_fault();
}

static const struct command {
    const char *name;
    void (*run)(const char *argument);
    const char *help; /* It begins with two spaces if the command takes no argument. */
} COMMANDS[] = {
    {"help", help, "               list the commands"},
    {"info", info, "               describe the device"},
    {"params", params, " NAME        choose the form of this code"},
    {"entropy", entropy, " HEX        mix 32 or more bytes into the random generator"},
    {"keygen", keygen, " [SEED_HEX]  make a key pair, from a 32-byte seed if given"},
    {"export", export, " pk|sk       print the public or the secret key in base64"},
    {"encap", encap, "              make a ciphertext and its shared secret"},
    {"decap", decap, " CT_HEX       recover the shared secret of a ciphertext"},
    {"lock", lock, "               refuse to export or replace the secret key, until zeroize"},
    {"zeroize", zeroize, "            wipe the secret key and the random generator"},
    {"selftest", test, "           check all three operations against known answers"},
};

static void help(UNUSED const char *argument)
{
    for (uint32_t k = 0; k < COUNT(COMMANDS); k++) {
        const struct command *command = &COMMANDS[k];
        print(command->name);
        print(command->help);
        print("\n");
    }
}

/* Not inlined, so that its variables are among the leftovers that its caller wipes. */
__attribute__((noinline)) static void execute(const char *line)
{
    for (uint32_t k = 0; k < COUNT(COMMANDS); k++) {
        const struct command *command = &COMMANDS[k];
        const char *argument = after_word(line, command->name);
        if (!argument)
            continue;
        if (*argument && command->help[1] == ' ') {
            print("error: that command takes no argument\n");
        } else {
            command->run(argument);
            wipe(INPUT, LINE_BYTES);
            wipe(OUTPUT, output_bytes(MCELIECE_OP_ENCAP | CONFIRM));
        }
        return;
    }
    print("error: unknown command; try help\n");
}

void console_start(void)
{
    form = mceliece_strap_read() % FORMS;
    print("\nlitepqc: ");
    print_set(form);
    print(" on " MCELIECE_BOARD ". Type help for the commands.\n");
    if (fault)
        print_fault();
}

void console_serve(bool prompt_first)
{
    static char line[LINE_CHARACTERS + 1];
    for (enum edit edit = EDIT_CANCELLED; edit != EDIT_LINK; prompt_first = true) {
        if (prompt_first)
            print("litepqc> ");
        edit = read_line(line);
        const char *words = skip_spaces(line);
        if (edit == EDIT_TOO_LONG)
            print_number("error: the line is too long; the limit is ", LINE_CHARACTERS);
        else if (edit == EDIT_ENTERED && fault)
            print_fault();
        else if (edit == EDIT_ENTERED && *words)
            execute(words);
        erase(line, sizeof line);
        wipe_leftovers();
    }
}
