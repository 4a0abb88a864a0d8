#include "core/source/7dtd/copies.h"

#include "core/source/7dtd/explored.h"

#include <pthread.h>
#include <regex.h>

#define ACCOUNT "(EOS_[0-9a-f]{32}|(Steam_)?[0-9]{17})"
#define SEPARATOR "[-_. ]"
#define COPY_WORD "(bak|bkp|backup|old|orig|original|copy|tmp|temp)[0-9]*"

enum pattern {
    HAS_ACCOUNT,
    IS_ACCOUNT,
    IS_PLATFORM_ID,
    HAS_COPY_MARK,
    PATTERNS
};

static const char *const expressions[PATTERNS] = {
    [HAS_ACCOUNT] = "(^|[^0-9a-z])" ACCOUNT,
    [IS_ACCOUNT] = "^(" ACCOUNT "|(XBL|PSN)_[0-9a-f]+)$",
    [IS_PLATFORM_ID] = "^([0-9]+|[a-z]+_.+)$",
    /* Windows adds " - Copy" in the user's language, and browsers and desktops a number. */
    [HAS_COPY_MARK] = SEPARATOR COPY_WORD "($|" SEPARATOR ")|^" COPY_WORD SEPARATOR
                                          "| - .|\\([^)]+\\)$|~$|[0-9]{4}-[0-9]{2}-[0-9]{2}",
};

static regex_t patterns[PATTERNS];

static void compile_patterns(void)
{
    for (int i = 0; i < PATTERNS; i++)
        if (regcomp(&patterns[i], expressions[i], REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0)
            must(NULL);
}

static bool matches(const char *name, enum pattern pattern)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, compile_patterns);
    return regexec(&patterns[pattern], name, 0, NULL, 0) == 0;
}

bool has_account_ids(const text_list *names)
{
    list_each (name, names)
        if (matches(*name, HAS_ACCOUNT))
            return true;
    return false;
}

bool is_named_as_copy(const char *name, bool is_folder, bool is_beside_accounts)
{
    if (!is_folder && !text_has_ending(name, MAP_ENDING))
        return true;
    char *id = must(strndup(name, strlen(name) - (is_folder ? 0 : strlen(MAP_ENDING))));
    bool is_copy =
        !matches(id, IS_ACCOUNT) && (matches(id, HAS_ACCOUNT) || matches(id, HAS_COPY_MARK) ||
                                     (is_beside_accounts && !matches(id, IS_PLATFORM_ID)));
    free(id);
    return is_copy;
}
