#include "console/paste.h"

#include "console/base64.h"
#include "console/editor.h"
#include "console/form.h"
#include "console/text.h"
#include "console/words.h"

static int fail(const char *cause)
{
    print("\nerror: ");
    print(cause);
    print("; nothing was imported\n");
    return -1;
}

/* What is left of a paste must not be echoed, nor run as commands. */
static void drop_paste(void)
{
    static const struct rows nowhere;
    read_base64(&nowhere);
    while (!(serial_peek() & SERIAL_PAUSED))
        if (serial_next() >= 0)
            serial_skip();
}

static int read_export(const char *kind, bool is_key, const struct rows *rows)
{
    uint32_t form = 0;
    bool whole = false;
    print("Paste the export, down to its crc32 line.\n");
    while (read_line(false) <= EDIT_TOO_LONG) {
        const char *words = skip_spaces(line), *rest;
        if ((rest = after(words, "-----begin "))) {
            if (is_key && (after(rest, "public key") || after(rest, "private key"))) {
                drop_paste();
                return fail("that is PEM; paste what litepqc convert --format console makes of it");
            }
            rest = after_set(rest, &form);
            if (!rest || !after(rest, kind) || (!is_key && form != PRESENT_FORM)) {
                drop_paste();
                return fail(is_key          ? "that is another kind of key, or of another set"
                            : IS_A(SIGNERS) ? "that is no signature of the set that info names"
                                            : "that is no ciphertext of the set that info names");
            }
            whole = read_base64(rows);
        } else if ((rest = after_word(words, "crc32:"))) {
            if (!whole || !is_hex_word(rest, crc32(rows)))
                return fail("the paste is damaged or incomplete");
            print("\n");
            return form;
        }
    }
    return fail("cancelled");
}

int read_key_export(const char *kind, const struct rows *rows)
{
    return read_export(kind, true, rows);
}

bool read_long_export(const char *kind, const struct rows *rows)
{
    return (LONG_CIPHERTEXTS || IS_A(SIGNERS)) && read_export(kind, false, rows) >= 0;
}
