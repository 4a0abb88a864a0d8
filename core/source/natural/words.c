#include "core/source/natural/words.h"

#include <ctype.h>
#include <string.h>

static struct words spell(const char *name, size_t length)
{
    struct words words = {"_"};
    char *last = words.text;
    for (size_t i = 0; i < length && last < words.text + WORDS_BYTES - sizeof "_#_$"; i++) {
        unsigned char letter = name[i];
        char next = (char)(isalpha(letter) ? tolower(letter) : isdigit(letter) ? '#' : '_');
        if (*last != '_' && next != '_' && (*last == '#') != (next == '#'))
            *++last = '_';
        if (next != *last || isalpha(letter))
            *++last = next;
    }
    if (*last != '_')
        *++last = '_';
    *++last = '$';
    return words;
}

static size_t mod_length(const char *name, size_t length)
{
    const char *colon = memrchr(name, ':', length);
    return colon ? colon + 1 - name : 0;
}

struct words words_of(const char *name, size_t length)
{
    size_t skipped = mod_length(name, length);
    return spell(name + skipped, length - skipped);
}

struct words words_of_mod(const char *name, size_t length)
{
    return spell(name, mod_length(name, length));
}

bool words_match(const struct words *words, const char *patterns)
{
    size_t length = strlen(words->text);
    for (const char *at = patterns; *at; at += *at == ' ') {
        size_t size = strcspn(at, " ");
        if (*at == '^' ? strncmp(words->text + 1, at + 1, size - 1) == 0
                       : memmem(words->text, length, at, size) != NULL)
            return true;
        at += size;
    }
    return false;
}
