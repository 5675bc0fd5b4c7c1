#include "console/editor.h"

#include "console/text.h"
#include "link/link.h"
#include "platform/serial.h"

enum { KEY_CTRL_U = 0x15, KEY_UP = 0x100 };

char line[LINE_CHARACTERS + 1];
static char remembered[sizeof line];

/* Arrow keys and the like send ESC, then [ or O, then any digits and a final letter or sign. */
static bool is_in_escape_sequence(uint8_t byte)
{
    static enum { OUTSIDE, AFTER_ESCAPE, INSIDE } state;
    bool inside = state == INSIDE && byte >= ' ';
    if (byte == KEY_ESCAPE)
        state = AFTER_ESCAPE;
    else if (state == AFTER_ESCAPE && (byte == '[' || byte == 'O'))
        state = INSIDE;
    else if (!inside || byte >= '@')
        state = OUTSIDE;
    return inside || state != OUTSIDE;
}

/* The next key, or -1 if a host takes the line. Enter is "\n", whether sent as CR, LF or both. */
static int read_key(void)
{
    static int previous;
    for (;;) {
        int byte = serial_next();
        if (link_has_line())
            return -1;
        if (byte < 0)
            continue;
        serial_skip();
        bool second_half = previous == '\r' && byte == '\n';
        previous = byte;
        if (is_in_escape_sequence(byte)) {
            if (byte == 'A')
                return KEY_UP;
        } else if (!second_half) {
            return is_enter(byte) ? '\n' : byte == '\t' ? ' ' : byte;
        }
    }
}

static bool echoing;
static uint32_t length; /* It goes on counting when the line is full. */

static void show(const char *text)
{
    if (echoing)
        print(text);
}

static void append(char key)
{
    if (length < LINE_CHARACTERS)
        line[length] = key;
    length++;
    if (echoing)
        serial_put(key);
}

static void shorten(uint32_t keep)
{
    for (; length > keep; length--)
        show("\b \b");
}

enum edit read_line(bool echo)
{
    echoing = echo;
    length = 0;
    for (;;) {
        int key = read_key();
        if (key < 0)
            return EDIT_LINK;
        if (key >= ' ' && key < KEY_DELETE) {
            append(key);
        } else if (key == '\b' || key == KEY_DELETE || key == KEY_CTRL_U) {
            shorten(key == KEY_CTRL_U || length == 0 ? 0 : length - 1);
        } else if (key == KEY_UP && *remembered) {
            shorten(0);
            while (remembered[length])
                append(remembered[length]);
        } else if (key == KEY_CTRL_C) {
            show("^C\n");
            return EDIT_CANCELLED;
        } else if (key == '\n') {
            show("\n");
            if (length > LINE_CHARACTERS)
                return EDIT_TOO_LONG;
            line[length] = '\0';
            return EDIT_ENTERED;
        }
    }
}

void remember_line(void)
{
    for (uint32_t k = 0; k < length || remembered[k]; k++)
        remembered[k] = k < length ? line[k] : 0;
}

bool cancelled(void)
{
    while (is_enter(serial_next())) /* Empty lines must not hide what comes after them. */
        serial_skip();
    if (serial_next() != KEY_CTRL_C)
        return false;
    serial_skip();
    return true;
}

bool interrupted(void) { return cancelled() || link_has_line(); }
