/* Luanti's mod `areas` keeps all areas in one file, as JSON or formerly as a Lua table. */
#include "core/source/claims/format.h"
#include "core/source/luanti/identity.h"

#include <math.h>
#include <stdio.h>

#define FILE_SETTING "areas.filename"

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

/* A relative path starts where the server does, which is mostly beside its settings. */
static bool parse_server_settings(const struct file_text *text, struct file_content *content,
                                  struct fault *err)
{
    (void)err;
    char *named = luanti_setting(text->bytes, FILE_SETTING), *folder = path_parent(text->path);
    if (named && *named) {
        char *path = *named == '/' ? text_copy(named) : path_join(folder, named);
        content->facts = json_mended_string(path);
        free(path);
    }
    free(folder);
    free(named);
    return true;
}

/* Gives the path that the server's settings name, or NULL. Those lie above the worlds' folder. */
static const char *find_named_file(struct gathering *gathering)
{
    char *worlds = path_parent(gathering->folder), *server = path_parent(worlds);
    const char *named = NULL, *folders[] = {worlds, server};
    for (size_t i = 0; i < COUNT(folders) && !named; i++) {
        char *path = path_join(folders[i], "minetest.conf");
        const struct cached_file *file =
            file_cache_read(gathering->cache, path, parse_server_settings);
        named = file->missing_since ? NULL : json_string_value(file->content.facts);
        free(path);
    }
    free(server);
    free(worlds);
    return named;
}

/* The path may be one inside the game's container, so its file is looked for in the world too. */
static void gather_named_file(struct gathering *gathering, const char *named)
{
    const char *world = gathering->folder;
    char *folder = file_exists(named) ? path_parent(named) : text_copy(world);
    char *path = path_join(folder, path_base(named));
    if (!file_exists(path))
        *list_add(&gathering->survey->omissions) = text_format(
            "%s, which " FILE_SETTING " in minetest.conf names, is missing; if it lies elsewhere, "
            "link to it from %s",
            named, path);
    gathering->folder = folder;
    gather_file(gathering, path_base(named), parse_areas);
    gathering->folder = world;
    free(path);
    free(folder);
}

static void gather(struct gathering *gathering)
{
    const char *named = find_named_file(gathering);
    if (named)
        gather_named_file(gathering, named);
    else
        gather_file(gathering, "areas.dat", parse_areas);
}

const struct claim_format areas_format = {"areas", "areas", CLAIMS_LAYER, "areas",
                                          "",      true,    gather};
