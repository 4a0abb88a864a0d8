#include "core/source/7dtd/save.h"

#include "core/source/7dtd/copies.h"
#include "core/source/7dtd/explored.h"
#include "core/source/7dtd/identity.h"
#include "core/source/7dtd/players.h"
#include "core/source/7dtd/terrain.h"
#include "core/source/drawing.h"

#include <stdio.h>
#include <xxhash.h>

#define REGION_ENDING ".7rm"
#define IS_A_COPY                                                                                  \
    "it is named as a copy of a player's map, whose old chunks would replace newer ones; move it " \
    "out of the "                                                                                  \
    "save, or name it as a source with a map of its own"

enum {
    USUAL_CLAIM_SIZE = 41,
    SQUARE_SHIFT = 10, /* 2x2 regions */
};

struct name player_layer(const char *id)
{
    struct name layer = {0};
    size_t length = snprintf(layer.text, sizeof layer.text, "player.%s", id);
    if (length == strspn(layer.text, NAME_CHARACTERS))
        return layer;
    /* The hash keeps apart two ids whose invalid characters are replaced alike. */
    layer = (struct name){0};
    snprintf(layer.text, sizeof layer.text, "player.%.48s-%08x", id, XXH32(id, strlen(id), 0));
    for (char *c = layer.text; *(c += strspn(c, NAME_CHARACTERS));)
        *c = '_';
    return layer;
}

static bool holds_players(const char *folder)
{
    text_list names = {0};
    struct fault ignored;
    bool found = false;
    folder_list(folder, &names, &ignored);
    for (size_t i = 0; i < names.count && !found; i++) {
        char *path = path_join(folder, names.items[i]);
        found = text_has_ending(path, MAP_ENDING) || folder_holds(path, REGION_ENDING);
        free(path);
    }
    text_list_clear(&names);
    return found;
}

static bool holds_entry(const char *folder, const char *name)
{
    char *path = folder_find(folder, name);
    bool found = path;
    free(path);
    return found;
}

static bool recognise(const char *path)
{
    if (!folder_exists(path))
        return text_has_ending(path, MAP_ENDING) || text_has_ending(path, REGION_ENDING) ||
               file_starts_with(path, MAP_FILE_MAGIC, sizeof MAP_FILE_MAGIC);
    return holds_entry(path, "Player") || holds_entry(path, "players.xml") ||
           holds_entry(path, WORLD_STATE_FILE) || strcasecmp(path_base(path), "Player") == 0 ||
           folder_holds(path, REGION_ENDING) || holds_players(path);
}

static void add_map_file(struct survey *survey, const char *folder, const char *name)
{
    struct part *part = survey_add_file(survey, name, path_join(folder, name));
    if (!part)
        return;
    size_t ending = text_has_ending(name, MAP_ENDING) ? strlen(MAP_ENDING) : 0;
    char *id = must(strndup(name, strlen(name) - ending)), *regions = path_join(folder, id);
    part->layer = player_layer(id);
    part->read = map_file_read;
    part->role = folder_holds(regions, REGION_ENDING) ? MAP_FILE_SUPERSEDED : 0;
    free(regions);
    free(id);
}

static void add_region_file(struct survey *survey, const char *folder, const char *name)
{
    char *path = path_join(folder, name);
    struct area area;
    if (!region_file_area(name, &area)) {
        survey_skip(survey, path,
                    "its name is not r.<x>.<z>.7rm of a region in range; if it is a copy, move it "
                    "out of the save");
        free(path);
        return;
    }
    char *part_name = path_join(path_base(folder), name);
    struct part *part = survey_add_file(survey, part_name, path);
    if (part) {
        part->layer = player_layer(path_base(folder));
        part->area = area;
        part->read = region_file_read;
    }
    free(part_name);
}

static bool list_folder(struct survey *survey, const char *folder, text_list *names,
                        struct fault *err)
{
    *list_add(&survey->folders) = text_copy(folder);
    bool ok = folder_list(folder, names, err);
    if (!ok)
        survey_note_denied(survey, folder);
    return ok;
}

static void add_region_files(struct survey *survey, const char *folder, const text_list *names)
{
    list_each (name, names)
        if (strcasestr(*name, REGION_ENDING))
            add_region_file(survey, folder, *name);
}

static void add_player_folder(struct survey *survey, const char *folder)
{
    text_list names = {0};
    struct fault err;
    if (!list_folder(survey, folder, &names, &err))
        *list_add(&survey->errors) = text_copy(err.message);
    add_region_files(survey, folder, &names);
    text_list_clear(&names);
}

/* The folder is that of all players, or of one. */
static bool add_players(struct survey *survey, const char *folder, struct fault *err)
{
    text_list names = {0};
    bool ok = list_folder(survey, folder, &names, err);
    add_region_files(survey, folder, &names);
    bool has_accounts = has_account_ids(&names);
    list_each (name, &names) {
        char *path = path_join(folder, *name);
        bool is_folder = folder_exists(path), is_map = !is_folder && strcasestr(*name, MAP_ENDING);
        bool is_copy = (is_folder || is_map) && is_named_as_copy(*name, is_folder, has_accounts);
        if (is_copy && (is_map || folder_holds(path, REGION_ENDING) || holds_players(path)))
            survey_skip(survey, path, IS_A_COPY);
        else if (is_map)
            add_map_file(survey, folder, *name);
        else if (is_folder)
            add_player_folder(survey, path);
        free(path);
    }
    text_list_clear(&names);
    return ok;
}

static void add_single_file(struct survey *survey, const char *path)
{
    char *folder = path_parent(path);
    if (text_has_ending(path, REGION_ENDING))
        add_region_file(survey, folder, path_base(path));
    else
        add_map_file(survey, folder, path_base(path));
    *list_add(&survey->folders) = folder;
}

static int compare_ages(const void *a, const void *b)
{
    const struct part *first = a, *second = b;
    if (first->modified != second->modified)
        return first->modified < second->modified ? -1 : 1;
    return strcmp(first->name, second->name);
}

/* Nothing records when a chunk was seen, so the newest file has the last word in the main layer.
 * Regions do not overlap, so going square by square gives the same result. The main layer's pages
 * are then stored few times, and a player's coarse pages once for neighbouring regions, which the
 * game tends to save together. */
static int compare_squares(const void *a, const void *b)
{
    struct area first = area_cells(((const struct part *)a)->area, SQUARE_SHIFT),
                second = area_cells(((const struct part *)b)->area, SQUARE_SHIFT);
    int order = memcmp(&first, &second, sizeof first);
    return order ? order : compare_ages(a, b);
}

static void sort_parts(struct survey *survey)
{
    bool only_regions = true;
    list_each (part, &survey->parts)
        only_regions &= part->read == region_file_read;
    list_sort(&survey->parts, only_regions ? compare_squares : compare_ages);
}

static void add_players_file(const struct source *source, struct survey *survey, const char *save)
{
    char *path = folder_find(save, "players.xml");
    struct part *part = path ? survey_add_file(survey, "players.xml", path) : NULL;
    if (part) {
        part->read = players_read;
        part->role = option_count(source->options, &claim_size_option, USUAL_CLAIM_SIZE);
        part->stamp = stamp_mix(part->stamp, &part->role, sizeof part->role);
    }
    *list_add(&survey->folders) = text_copy(save);
}

static bool concerns(const char *name)
{
    return strcasestr(name, ".raw") || strcasestr(name, REGION_ENDING) ||
           strcasestr(name, MAP_ENDING) || strcasecmp(name, "players.xml") == 0 ||
           strcasecmp(name, WORLD_STATE_FILE) == 0;
}

static bool survey_save(const struct source *source, struct survey *survey, struct fault *err)
{
    survey->if_empty = "no player's map in it shows explored ground; the game writes those to the "
                       "folder Player, once someone has played and it has saved";
    if (!folder_exists(source->path)) {
        add_single_file(survey, source->path);
        terrain_survey(source, survey);
        return true;
    }
    survey->concerns = concerns;
    char *players = folder_find(source->path, "Player");
    bool ok = add_players(survey, players ? players : source->path, err);
    sort_parts(survey);
    terrain_survey(source, survey);
    bool is_players = !players && strcasecmp(path_base(source->path), "Player") == 0;
    char *save = is_players ? path_parent(source->path) : text_copy(source->path);
    add_players_file(source, survey, save);
    free(save);
    free(players);
    return ok;
}

const struct source_kind seven_days_save = {
    .id = "7dtd-save",
    .title = "a 7 Days to Die save",
    .only_grows = true,
    .options = (const struct source_option *const[]){&claim_size_option, &flat_option,
                                                     &world_folder_option, NULL},
    .is_private = true,
    .knows_sight = true,
    .axes = {{"x", 1}, {"z", 1}},
    .recognise = recognise,
    .survey = survey_save,
    .identify = save_identify,
    .region_side = 32 * CHUNK_SIDE,
};
