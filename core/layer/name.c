#include "core/layer/name.h"

#include <fnmatch.h>

struct name name_of(const char *text)
{
    struct name name = {0};
    memcpy(name.text, text, strnlen(text, NAME_LENGTH_MAX));
    return name;
}

bool name_parse(struct name *name, const char *text, const char *what, struct fault *err)
{
    size_t length = strspn(text, NAME_CHARACTERS);
    if (length == 0 || length > NAME_LENGTH_MAX || text[length])
        return fail(
            err, FAULT_INVALID,
            "\"%.80s\" is not a %s name: use 1 to %d letters, digits, \"_\", \".\" or \"-\"", text,
            what, NAME_LENGTH_MAX);
    *name = name_of(text);
    return true;
}

bool name_pattern_check(const char *pattern, struct fault *err)
{
    size_t length = strspn(pattern, NAME_CHARACTERS "*");
    return (length && length <= NAME_LENGTH_MAX && !pattern[length]) ||
           fail(err, FAULT_INVALID, "\"%.80s\" is not a layer name, nor a pattern like \"team.*\"",
                pattern);
}

bool name_matches_any(const char *name, const text_list *patterns)
{
    list_each (pattern, patterns)
        if (text_equal(*pattern, name) || fnmatch(*pattern, name, 0) == 0)
            return true;
    return false;
}

bool layer_list_has(const struct layer_list *list, const char *name)
{
    for (int i = 0; i < list->count; i++)
        if (name_is(&list->names[i], name))
            return true;
    return false;
}

bool layer_list_add(struct layer_list *list, const char *name, struct fault *err)
{
    if (layer_list_has(list, name))
        return true;
    if (list->count == LAYERS_MAX)
        return fail(err, FAULT_PAST_LIMIT, "the limit is %d layers in one request", LAYERS_MAX);
    if (!name_parse(&list->names[list->count], name, "layer", err))
        return false;
    list->count++;
    return true;
}

bool layer_list_parse(struct layer_list *list, const char *text, struct fault *err)
{
    char *copy = text_copy(text), *rest = copy;
    bool ok = true;
    while (ok && rest) {
        rest += strspn(rest, " ");
        ok = layer_list_add(list, strsep(&rest, ","), err);
    }
    free(copy);
    return ok;
}
