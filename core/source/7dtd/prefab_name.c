#include "core/source/7dtd/prefab_name.h"

#include "core/base/text.h"

#include <ctype.h>

/* Sizes, variants and the game's filing say nothing to a player. */
static const char *const silent[] = {"sm", "md", "med", "lg", "flr", "k", "settlement", "utility"};

/* The game puts these nouns first, to sort by them. */
static const char *const nouns[] = {"store", "house",        "hotel",     "site",
                                    "base",  "installation", "apartment", "business"};

static const char *const spellings[][2] = {
    {"autoparts", "auto parts"},
    {"bombshelter", "bomb shelter"},
    {"carlot", "car lot"},
    {"celltower", "cell tower"},
    {"co", "company"},
    {"countrytown", "country town"},
    {"fastfood", "fast food"},
    {"oldwest", "old west"},
    {"watertower", "water tower"},
};

static bool is_among(const char *word, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcasecmp(word, words[i]) == 0)
            return true;
    return false;
}

static const char *spelled_out(const char *word)
{
    for (size_t i = 0; i < COUNT(spellings); i++)
        if (strcasecmp(word, spellings[i][0]) == 0)
            return spellings[i][1];
    return word;
}

static text_list words_of(const char *name)
{
    text_list words = {0};
    char *copy = text_copy(name), *rest = copy;
    for (char *word; (word = strsep(&rest, "_ "));) {
        for (size_t end = strlen(word); end && isdigit((unsigned char)word[end - 1]);)
            word[--end] = '\0';
        if (*word && !is_among(word, silent, COUNT(silent)))
            *list_add(&words) = text_copy(spelled_out(word));
    }
    free(copy);
    return words;
}

static void capitalise(char *word)
{
    *word = (char)toupper((unsigned char)*word);
}

char *prefab_title(const char *name)
{
    text_list words = words_of(name);
    if (!words.count)
        return text_copy(name);
    char *first = words.items[0];
    if (is_among(first, nouns, COUNT(nouns))) {
        memmove(words.items, words.items + 1, (words.count - 1) * sizeof *words.items);
        words.items[words.count - 1] = first;
    }
    capitalise(words.items[0]);
    if (words.count > 1 && text_equal(first, "Trader"))
        capitalise(words.items[1]);
    char *title = text_list_join(&words, " ");
    text_list_clear(&words);
    return title;
}
