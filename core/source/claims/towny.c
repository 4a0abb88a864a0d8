/* Towny keeps a file of `key=value` lines for each town, and one for each cell that a town has. */
#include "core/source/claims/format.h"

#include <math.h>
#include <stdio.h>

#define TEXT_FILES ((const char *[]){".txt", NULL})
#define RUINED_COLOR "#8a8f98"

enum {
    USUAL_CELL_SIDE = 16,
    CELL_SIDE_MAX = 4096
};

struct town {
    const struct cached_file *file;
    struct claim *claim;
};

struct towns {
    LIST(struct town) list;
    json_t *indices;   /* in the list, by name and by UUID */
    json_t *residents; /* by a town's name or UUID */
    int cell_side;     /* 0 if no config says */
};

static json_t *pick(const json_t *values, const char *const *keys)
{
    json_t *picked = json_object();
    for (; *keys; keys++)
        if (*text_at(values, *keys))
            json_object_set(picked, *keys, json_object_get(values, *keys));
    return picked;
}

/* A file that has lost the key of its colour is cut. */
static bool parse_town(const struct file_text *text, struct file_content *content,
                       struct fault *err)
{
    json_t *values = key_values_parse(text);
    content->facts = pick(values, (const char *[]){"name", "uuid", "mayor", "mayorName", "nation",
                                                   "nationName", "residents", "ruined",
                                                   "mapColorHexCode", "townBlocks", NULL});
    bool is_whole =
        value_at(values, "mayor") &&
        (value_at(values, "mapColorHexCode") || !value_at(text->former->facts, "mapColorHexCode"));
    json_decref(values);
    return is_whole || fail(err, FAULT_DAMAGED, "it lacks its `mayor` or `mapColorHexCode`");
}

/* A cell's or a resident's facts are the name or UUID of its town, or "". Old cells name none. */
static bool parse_belonging(const struct file_text *text, struct file_content *content,
                            struct fault *err)
{
    json_t *values = key_values_parse(text);
    const char *former = json_string_value(text->former->facts);
    bool is_cut =
        text_has_ending(text->path, ".data") && former && *former && !value_at(values, "town");
    content->facts = json_string(text_at(values, "town"));
    json_decref(values);
    return !is_cut || fail(err, FAULT_DAMAGED, "it has lost its `town`");
}

static bool parse_settings(const struct file_text *text, struct file_content *content,
                           struct fault *err)
{
    json_t *document = yaml_map_parse(text, err);
    const char *store = text_at(document, "database/database_load");
    store = *store ? store : text_at(document, "plugin/database/database_load");
    content->facts = json_pack("{s:b, s:s}", "is_sql", *store && strcasecmp(store, "flatfile") != 0,
                               "side", text_at(document, "town/town_block_size"));
    json_decref(document);
    return document;
}

static void describe(struct claim *claim, const json_t *facts, const json_t *residents)
{
    const char *nation = text_at(facts, value_at(facts, "nationName") ? "nationName" : "nation");
    bool is_ruined = text_equal(text_at(facts, "ruined"), "true");
    char *color = text_format("#%s", text_at(facts, "mapColorHexCode"));
    char *allegiance = text_format("Nation: %s", nation);
    claim_set_text(claim, "color", is_ruined ? RUINED_COLOR : text_is_color(color) ? color : NULL);
    claim_set_text(claim, "description", is_ruined ? "In ruins" : *nation ? allegiance : NULL);
    free(allegiance);
    free(color);
    people_add(&claim->owners, value_at(facts, "mayor"));
    claim->known_name = text_copy(json_string_value(value_at(facts, "mayorName")));
    claim->members = text_split(text_at(facts, "residents"));
    people_add(&claim->members, json_object_get(residents, text_at(facts, "name")));
    people_add(&claim->members, json_object_get(residents, text_at(facts, "uuid")));
}

/* In 2013 and 2014 a town listed its cells, as "world:[0,0]x,z,price;...|other:...". */
static void add_listed_cells(struct claim *claim, const char *list, const text_list *worlds)
{
    char *copy = text_copy(list), *rest = copy;
    for (char *cells; (cells = strsep(&rest, "|"));) {
        const char *world = strsep(&cells, ":");
        for (char *cell; text_list_has(worlds, world) && (cell = strsep(&cells, ";"));) {
            char *start = strchr(cell, ']') ? strchr(cell, ']') + 1 : cell, *end;
            long x = strtol(start, &end, 10);
            if (end > start && *end == ',')
                claim_add_point(claim, (double)x, (double)strtol(end + 1, NULL, 10));
        }
    }
    free(copy);
}

static void add_town(struct towns *towns, const struct cached_file *file, const text_list *worlds)
{
    const json_t *facts = file->content.facts;
    char *stem = file_stem(file->name);
    const char *name = *text_at(facts, "name") ? text_at(facts, "name") : stem;
    const char *id = *text_at(facts, "uuid") ? text_at(facts, "uuid") : name;
    struct claim *claim = claim_new(worlds->items[0], id, FIGURE_CELLS);
    claim->cell_side = towns->cell_side ? towns->cell_side : USUAL_CELL_SIDE;
    claim_set_text(claim, "name", name);
    describe(claim, facts, towns->residents);
    add_listed_cells(claim, text_at(facts, "townBlocks"), worlds);
    json_object_set_new(towns->indices, name, json_integer((json_int_t)towns->list.count));
    json_object_set_new(towns->indices, id, json_integer((json_int_t)towns->list.count));
    *list_add(&towns->list) = (struct town){file, claim};
    free(stem);
}

static json_t *gather_residents(struct gathering *gathering)
{
    json_t *by_town = json_object();
    folder_each (file, gather_folder(gathering, "data/residents", TEXT_FILES, parse_belonging)) {
        const char *town = json_string_value(file->content.facts);
        if (!town || !*town)
            continue;
        if (!json_object_get(by_town, town))
            json_object_set_new(by_town, town, json_array());
        char *stem = file_stem(file->name);
        json_array_append_new(json_object_get(by_town, town), json_mended_string(stem));
        free(stem);
    }
    return by_town;
}

/* Its file is named "x_z_side.data". Towny ignores those of another side than its own. */
static void add_cell(struct towns *towns, const struct cached_file *file)
{
    const char *town = json_string_value(file->content.facts);
    const json_t *index = town ? json_object_get(towns->indices, town) : NULL;
    long numbers[3];
    char *end = (char *)file->name;
    for (size_t i = 0; i < COUNT(numbers); i++) {
        const char *start = end + (i > 0);
        numbers[i] = strtol(start, &end, 10);
        if (!index || !towns->list.count || end == start || *end != "__."[i])
            return;
    }
    struct claim *claim = towns->list.items[json_integer_value(index)].claim;
    if (!towns->cell_side && !claim->points.count && numbers[2] > 0 && numbers[2] <= CELL_SIDE_MAX)
        claim->cell_side = (int)numbers[2];
    if (numbers[2] == claim->cell_side)
        claim_add_point(claim, (double)numbers[0], (double)numbers[1]);
}

static void gather_towns(struct gathering *gathering, struct towns *towns)
{
    const struct cached_folder *files =
        gather_folder(gathering, "data/towns", TEXT_FILES, parse_town);
    bool has_cells = false;
    folder_each (file, files)
        if (file->has_content)
            add_town(towns, file, gathering->world_names);
        else
            gather_keep(gathering, file->name);
    list_each (world, gathering->world_names) {
        char *path = text_format("data/townblocks/%s", *world);
        const struct cached_folder *cells =
            gather_folder(gathering, path, (const char *[]){".data", NULL}, parse_belonging);
        has_cells |= !cells->is_missing;
        folder_each (file, cells)
            add_cell(towns, file);
        free(path);
    }
    if (files->is_missing || !has_cells)
        gather_keep(gathering, NULL);
}

static bool holds_cells(struct gathering *gathering, const char *folder)
{
    (void)gathering;
    return folder_holds(folder, ".data");
}

static void gather(struct gathering *gathering)
{
    const json_t *config = gather_settings(gathering, "settings/config.yml", parse_settings);
    const json_t *database = gather_settings(gathering, "settings/database.yml", parse_settings);
    if (json_is_true(value_at(database ? database : config, "is_sql"))) {
        gather_note_database(gathering, "database_load of its settings");
        return;
    }
    double side = number_at(config, "side");
    struct towns towns = {.indices = json_object(),
                          .residents = gather_residents(gathering),
                          .cell_side = side >= 1 && side <= CELL_SIDE_MAX ? (int)side : 0};
    gather_towns(gathering, &towns);
    gather_other_worlds(gathering, "data/townblocks", holds_cells);
    list_each (town, &towns.list) {
        claim_list claims = {0};
        claim_list_add_take(&claims, town->claim);
        if (town->claim->points.count)
            gather_claims(gathering, town->file->name, &claims);
        claim_list_clear(&claims);
    }
    free(towns.list.items);
    json_decref(towns.indices);
    json_decref(towns.residents);
}

const struct claim_format towny_format = {"towny", "Towny",         CLAIMS_LAYER,
                                          "towns", "plugins/Towny", .gather = gather};
