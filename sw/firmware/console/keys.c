#include "console/keys.h"

#include "console/form.h"
#include "console/paste.h"
#include "console/replies.h"
#include "console/steps.h"
#include "console/text.h"
#include "console/words.h"
#include "engine.h"

#define SECRET_KEY_ROWS(buffer) ((struct rows){buffer, 1, scheme->secret_key_bytes, 0})

static bool may_replace_key(void)
{
    uint32_t status = key_stays() && engine_is_locked() ? STATUS_LOCKED
                    : key_holds_its_place()             ? KEY_IN_THE_WAY
                                                        : STATUS_OK;
    return is_ok(status);
}

void keygen(const char *seed)
{
    struct outcome outcome;
    uint32_t length = scheme->seed_bytes(form_flags());
    if ((*seed && !take_hex(seed, "the seed", length, false)) || !may_replace_key())
        return;
    if (run(OP_KEYGEN | (*seed ? SUPPLIED : 0), length, &outcome)) {
        KEY.kind = CONSOLE_KEY;
        print_notice(true);
        print_number("cycles: ", outcome.cycles);
        print_number(IS_A(INDEXED_SIGNER) ? "trees: " : "attempts: ", outcome.attempts);
        if (!*seed)
            print("note: only this device has the key, until it is reset or loses power\n");
        else if (IS_A(INDEXED_SIGNER))
            print("warning: this seed may have signed before; state the next index with index N\n");
    }
}

static uint32_t run_to_the_end(uint32_t command, uint32_t length)
{
    return engine_run(command | TO_THE_END, length).status;
}

static void wipe_secret_key(void)
{
    wipe(INPUT, scheme->secret_key_bytes);
    wipe(OUTPUT, scheme->secret_key_bytes);
}

/* Checking a KEM's secret key writes its public key, and so brings back one that had to give way. */
static bool has_own_public_key(void)
{
    if (!has_key())
        return false;
    struct key own = KEY;
    bool can_remake = IS_A(KEM) && !KEYS_LIE_APART && scheme->load_checked && !own.unchecked;
    if (!own.has_public_key && can_remake && !run_to_the_end(OP_EXPORT_KEY, 0)) {
        buffer_copy(INPUT, OUTPUT, scheme->secret_key_bytes);
        if (!scheme->load_checked(run_to_the_end)) {
            KEY = own;
            KEY.has_public_key = true;
        }
        wipe_secret_key();
    }
    if (!KEY.has_public_key)
        print("error: the public key is no longer on the device\n");
    return KEY.has_public_key;
}

volatile uint32_t *chosen_public_key(void)
{
    if (IMPORT.state == IMPORTED)
        return IMPORTED_KEY;
    if (!KEYS_LIE_APART && IMPORT.state == OVERWRITTEN)
        print("error: the imported key had to give way; import it again\n");
    else if (has_own_public_key())
        return PUBLIC_KEY;
    return 0;
}

void export(const char *which)
{
    struct outcome outcome;
    uint32_t form = (PRESENT_FORM & ~1u) | (KEY.form & 1);
    if (is_word(which, "pk")) {
        if (has_own_public_key() && print_export(form, " PUBLIC KEY", &PUBLIC_KEY_ROWS))
            KEY.published = true;
    } else if (IS_A(INDEXED_SIGNER)) {
        print("error: use export pk; a copy of the secret key would repeat its indices\n");
    } else if (is_word(which, "sk")) {
        if (has_key() && run(OP_EXPORT_KEY, 0, &outcome)
            && print_export(form, " SECRET KEY", &SECRET_KEY_ROWS(OUTPUT)))
            KEY.has_copy = true;
        wipe_secret_key();
    } else {
        print("error: use export pk or export sk\n");
    }
}

static void print_fingerprint(const char *label, volatile uint32_t *key)
{
    if (is_ok(engine_run_on(key, OP_FINGERPRINT, 0).status))
        print_output(label, 0, HASH_BYTES);
}

void fingerprint(const char *argument)
{
    (void)argument;
    bool imported = IMPORT.state == IMPORTED;
    if (imported ? KEY.has_public_key && key_stays() : has_own_public_key())
        print_fingerprint("fingerprint: ", PUBLIC_KEY);
    if (imported)
        print_fingerprint(key_stays() ? "imported fingerprint: " : "fingerprint: ", IMPORTED_KEY);
}

static void print_imported(uint32_t form)
{
    print("imported: ");
    print_set(form);
    print("\n");
}

static void import_public_key(bool replace)
{
    if (public_key_is_in_the_way() && !replace) {
        print("error: two such keys do not fit; export pk first, or use import pk replace\n");
        return;
    }
    if (!KEYS_LIE_APART)
        overwrite_public_key();
    struct rows rows = PUBLIC_KEY_ROWS;
    rows.words = PASSING_KEY;
    int form = read_key_export("public", &rows);
    if (form < 0)
        return;
    if (IS_A(KEM) && is_blank(rows.words, rows.count, rows.length, rows.stride)) {
        print("error: a part of that key is blank\n");
        return;
    }
    if (KEYS_LIE_APART)
        buffer_copy(IMPORTED_KEY, PASSING_KEY, PUBLIC_KEY_BYTES);
    IMPORT = (struct imported){IMPORTED, form};
    if (!key_stays())
        PRESENT_FORM = form;
    print_imported(form);
    if (IS_A(KEM) && (scheme->has_keygen || scheme->has_encap))
        print_fingerprint("fingerprint: ", IMPORTED_KEY);
}

static uint32_t load(bool unchecked)
{
    return unchecked ? run_to_the_end(OP_LOAD_KEY, scheme->secret_key_bytes)
                     : scheme->load_checked(run_to_the_end);
}

/* The paste is read even if it must be refused, or its lines would be echoed. */
static void import_secret_key(bool unchecked)
{
    int form = read_key_export("secret", &SECRET_KEY_ROWS(INPUT));
    if (form >= 0 && may_replace_key()) {
        if (!unchecked && !scheme->load_checked) {
            print("error: this build cannot check a key; have litepqc convert check it, "
                  "and use import sk unchecked\n");
        } else if (is_ok(load(unchecked))) {
            KEY = (struct key){CONSOLE_KEY, form, .has_copy = true, .unchecked = unchecked,
                               .has_public_key = !unchecked && IS_A(KEM)};
            PRESENT_FORM = form;
            print_imported(form);
        }
    }
    wipe_secret_key();
}

void import(const char *which)
{
    const char *rest = after_word(which, "pk");
    if (rest && (!*rest || is_word(rest, "replace")))
        import_public_key(*rest);
    else if (IS_A(INDEXED_SIGNER))
        print("error: use import pk; a copy of a secret key would repeat its indices\n");
    else if ((rest = after_word(which, "sk")) && (!*rest || is_word(rest, "unchecked")))
        import_secret_key(*rest);
    else
        print("error: use import pk or import sk\n");
}
