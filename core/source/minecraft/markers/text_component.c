#include "core/source/minecraft/markers/text_component.h"

#include "core/base/json.h"
#include "core/base/text.h"

#define FORMAT_SIGN "\xc2\xa7"

enum {
    NESTING_MAX = 8
};

static void append_json(struct buffer *words, const json_t *component, int depth)
{
    if (!component || depth > NESTING_MAX)
        return;
    if (json_is_string(component))
        buffer_append_text(words, json_string_value(component));
    for (size_t i = 0; i < json_array_size(component); i++)
        append_json(words, json_array_get(component, i), depth + 1);
    append_json(words, json_object_get(component, "text"), depth + 1);
    append_json(words, json_object_get(component, "extra"), depth + 1);
}

/* Plain text such as "12" or "[1]" is JSON too, but is no component. */
static bool is_component(const json_t *json)
{
    return json_is_array(json) ? is_component(json_array_get(json, 0))
                               : json_is_string(json) || json_is_object(json) || json_is_null(json);
}

/* A list that mixes strings and compounds wraps each string in a compound, under no name. */
static void append_nbt(struct buffer *words, struct nbt_value component, int depth)
{
    if (!component.tag || depth > NESTING_MAX)
        return;
    char *text = nbt_to_text(component);
    json_t *json = text && !depth ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
    if (is_component(json))
        append_json(words, json, 0);
    else if (text)
        buffer_append_text(words, text);
    json_decref(json);
    free(text);
    struct nbt_items items = nbt_items_of(component);
    for (struct nbt_value item; nbt_items_next(&items, &item);)
        append_nbt(words, item, depth + 1);
    append_nbt(words, nbt_member(component, ""), depth + 1);
    append_nbt(words, nbt_member(component, "text"), depth + 1);
    append_nbt(words, nbt_member(component, "extra"), depth + 1);
}

/* Plugins colour text with a section sign and a letter or digit. */
static void strip_formatting(char *text)
{
    char *out = text;
    for (const char *in = text; *in; in++)
        if (text_starts_with(in, FORMAT_SIGN) && in[2] > ' ' && in[2] <= 'z')
            in += strlen(FORMAT_SIGN);
        else
            *out++ = (char)((unsigned char)*in < ' ' ? ' ' : *in);
    *out = 0;
}

char *text_component_read(struct nbt_value component)
{
    struct buffer words = {0};
    append_nbt(&words, component, 0);
    buffer_append(&words, "", 1);
    strip_formatting((char *)words.bytes);
    char *text = text_trim((char *)words.bytes);
    buffer_clear(&words);
    return text;
}
