/* Luanti's mod `areas` keeps all areas in one file, as JSON or formerly as a Lua table. */
#include "core/source/claims/format.h"

#include <math.h>
#include <stdio.h>

/* Gives the areas by their ids, which count from 1. */
static json_t *parse_table(const struct file_text *text, struct fault *err)
{
    if (text->bytes[strspn(text->bytes, BYTE_ORDER_MARK " \t\r\n")] != '[')
        return text_starts_with(text->bytes, "null") ? json_object() : lua_table_parse(text, err);
    json_t *list = json_parse(text->bytes, text->size, err), *area;
    json_t *table = list ? json_object() : NULL;
    size_t index;
    json_array_foreach (list, index, area) {
        char id[24];
        snprintf(id, sizeof id, "%zu", index + 1);
        json_object_set(table, id, area);
    }
    json_decref(list);
    return table;
}

/* A second owner is a child with the same box. Gives its parent, or NULL for any other area. */
static json_t *find_shared(const json_t *table, const json_t *area)
{
    char id[400];
    snprintf(id, sizeof id, "%.0f", number_at(area, "parent"));
    json_t *parent = json_object_get(table, id);
    return parent && parent != area &&
                   json_equal(value_at(parent, "pos1"), value_at(area, "pos1")) &&
                   json_equal(value_at(parent, "pos2"), value_at(area, "pos2"))
               ? parent
               : NULL;
}

/* Lists each second owner under "others" of the area that was shared first. */
static void merge_shared(json_t *table)
{
    enum {
        GENERATIONS_MAX = 16
    };
    const char *id;
    json_t *area;
    json_object_foreach (table, id, area) {
        json_t *first = NULL, *parent = find_shared(table, area);
        for (int i = 0; parent && i < GENERATIONS_MAX; i++, parent = find_shared(table, parent))
            first = parent;
        if (first && !json_is_array(json_object_get(first, "others")))
            json_object_set_new(first, "others", json_array());
        if (first)
            json_array_append_new(json_object_get(first, "others"),
                                  json_string(text_at(area, "owner")));
    }
}

static bool add_area(claim_list *claims, const char *id, const json_t *area)
{
    struct claim *claim = claim_new("", id, FIGURE_BLOCKS);
    double low = number_at(area, "pos1/y"), high = number_at(area, "pos2/y");
    if (!claim_add_point(claim, number_at(area, "pos1/x"), number_at(area, "pos1/z")) ||
        !claim_add_point(claim, number_at(area, "pos2/x"), number_at(area, "pos2/z")) ||
        !isfinite(low + high)) {
        claim_release(claim);
        return false;
    }
    claim->noun = "area";
    claim_set_text(claim, "name", text_at(area, "name"));
    claim_set_data_take(claim, "heights",
                        json_pack("[oo]", json_plain_number(low), json_plain_number(high)));
    people_add(&claim->owners, value_at(area, "owner"));
    people_add(&claim->owners, value_at(area, "others"));
    claim_list_add_take(claims, claim);
    return true;
}

static bool parse_areas(const struct file_text *text, struct file_content *content,
                        struct fault *err)
{
    json_t *table = parse_table(text, err), *area;
    const char *id;
    merge_shared(table);
    json_object_foreach (table, id, area)
        if (json_is_object(area) && !find_shared(table, area) &&
            !add_area(&content->claims, id, area))
            *list_add(&content->skipped) = text_copy(id);
    json_decref(table);
    return table;
}

static void gather(struct gathering *gathering)
{
    gather_file(gathering, "areas.dat", parse_areas);
}

const struct claim_format areas_format = {"areas", "areas", CLAIMS_LAYER, "areas",
                                          "",      true,    gather};
