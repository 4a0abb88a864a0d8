#include "core/source/luanti/signs.h"

#include <stdio.h>
#include <utf8proc.h>

#define OPT_IN "[map]"
#define CODE_POINTS_KEY "utext"
#define INVENTORY_END "EndInventory\n"

enum {
    VERSION_WITH_PRIVACY = 2,
    TEXT_BYTES_MAX = 4096
};

static uint64_t take_big_endian(struct input *in, size_t size)
{
    return be64toh(input_number(in, size)) >> 8 * (sizeof(uint64_t) - size);
}

/* Newer forks of MineClone store a Lua table, like "return {91,109}". */
static char *text_of_code_points(const char *table)
{
    struct buffer text = {0};
    for (char *end; *(table += strcspn(table, "0123456789")); table = end) {
        long code = strtol(table, &end, 10);
        if (code && code <= INT32_MAX && utf8proc_codepoint_valid((int32_t)code))
            text.size += utf8proc_encode_char((int32_t)code, buffer_reserve(&text, 4));
    }
    buffer_append(&text, "", 1);
    return (char *)text.bytes;
}

/* Many signs have a single line, so the name may follow on the first. */
static char *name_in(struct slice key, struct slice value)
{
    bool is_code_points = slice_compare(key, slice_of_text(CODE_POINTS_KEY)) == 0;
    if ((!is_code_points && slice_compare(key, slice_of_text("text")) != 0) || !value.size ||
        value.size > TEXT_BYTES_MAX)
        return NULL;
    char *stored = must(strndup((const char *)value.start, value.size));
    char *text = is_code_points ? text_of_code_points(stored) : text_trim(stored);
    text_mend_utf8(text);
    char *lines = strncasecmp(text, OPT_IN, strlen(OPT_IN)) == 0
                      ? text_format(OPT_IN "\n%s", text + strlen(OPT_IN))
                      : NULL;
    char *name = lines ? sign_name_of(lines) : NULL;
    free(lines);
    free(text);
    free(stored);
    return name;
}

static void take_node(struct input *in, uint64_t version, sign_list *signs)
{
    int node = (int)take_big_endian(in, 2);
    char *name = NULL;
    for (uint64_t left = take_big_endian(in, 4); left && !in->is_broken; left--) {
        struct slice key = input_take(in, take_big_endian(in, 2));
        struct slice value = input_take(in, take_big_endian(in, 4));
        bool is_private = version >= VERSION_WITH_PRIVACY && input_number(in, 1);
        name = name || is_private ? name : name_in(key, value);
    }
    const unsigned char *end =
        memmem(in->at, in->end - in->at, INVENTORY_END, strlen(INVENTORY_END));
    input_take(in, end ? end - in->at + strlen(INVENTORY_END) : UINT64_MAX);
    if (!name)
        return;
    struct sign *sign = list_add(signs);
    *sign = (struct sign){.x = node & 15, .height = node >> 4 & 15, .y = node >> 8 & 15};
    char *fitting = text_shorten(name, MARKER_TEXT_MAX);
    snprintf(sign->name, sizeof sign->name, "%s", fitting);
    free(fitting);
    free(name);
}

void signs_find(struct slice metadata, sign_list *signs)
{
    if (!metadata.size || !metadata.start[0] ||
        !(bytes_may_hold_sign(metadata.start, metadata.size) ||
          memmem(metadata.start, metadata.size, CODE_POINTS_KEY, strlen(CODE_POINTS_KEY))))
        return;
    struct input in = input_of(metadata);
    uint64_t version = input_number(&in, 1);
    for (uint64_t left = take_big_endian(&in, 2); left && !in.is_broken; left--)
        take_node(&in, version, signs);
}

void signs_remove_within(sign_list *signs, struct area area)
{
    size_t kept = 0;
    list_each (sign, signs)
        if (!areas_overlap(area, area_of_cell(sign->x, sign->y, 0)))
            signs->items[kept++] = *sign;
    signs->count = kept;
}

void signs_give(const sign_list *signs, const struct place_rules *rules, const struct part *part,
                struct sink *sink)
{
    list_each (sign, signs)
        places_add_sign(rules, sink, part, (double[]){sign->x, sign->height, -1.0 - sign->y},
                        sign->name);
}
