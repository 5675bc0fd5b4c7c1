#include "console/words.h"

#include <stddef.h>

const char *skip_spaces(const char *text)
{
    while (*text == ' ')
        text++;
    return text;
}

const char *after(const char *text, const char *prefix)
{
    for (; *prefix; text++, prefix++)
        if (!*text || (*text | 0x20) != (*prefix | 0x20))
            return NULL;
    return text;
}

const char *after_word(const char *text, const char *word)
{
    text = after(text, word);
    return text && (*text == ' ' || !*text) ? skip_spaces(text) : NULL;
}

bool is_word(const char *text, const char *word)
{
    text = after_word(text, word);
    return text && !*text;
}
