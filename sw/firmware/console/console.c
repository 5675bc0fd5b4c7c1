#include "console/console.h"

#include "console/commands.h"
#include "console/editor.h"
#include "console/form.h"
#include "console/replies.h"
#include "console/text.h"
#include "console/words.h"
#include "engine.h"

#define LINE_BYTES (LINE_CHARACTERS / 2 + 1) /* The most that parse_hex() can store. */

/* Not inlined, so that its variables are among the leftovers that its caller wipes. */
__attribute__((noinline)) static void execute(const char *words)
{
    for (const struct command *command = COMMANDS; command->name; command++) {
        const char *argument = after_word(words, command->name);
        if (!argument || !is_offered(command))
            continue;
        if (*argument && command->argument == NO_ARGUMENT) {
            print("error: that command takes no argument\n");
        } else {
            if (!*argument || command->argument == PUBLIC_ARGUMENT)
                remember_line();
            command->run(argument);
            wipe(INPUT, LINE_BYTES);
            wipe(OUTPUT, scheme->longest_output);
        }
        return;
    }
    print("error: unknown command; try help\n");
}

void console_start(void)
{
    for (uint32_t k = 0; k < SCHEME_COUNT; k++) {
        use_scheme(k);
        PRESENT_FORM = scheme->registers.strap() & (scheme->forms - 1);
        print(k ? " and " : "\nlitepqc: ");
        print_set(PRESENT_FORM);
    }
    print(" on " BOARD ". Type help for the commands.\n");
    if (fault)
        print_fault();
}

void console_serve(bool prompt_first)
{
    static uint32_t own_scheme; /* A host may have used another in the meantime. */
    use_scheme(own_scheme);
    for (enum edit edit = EDIT_CANCELLED; edit != EDIT_LINK; prompt_first = true) {
        if (prompt_first)
            print("litepqc> ");
        edit = read_line(true);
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
    own_scheme = scheme_index;
}
