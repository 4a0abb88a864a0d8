#include "server/maps/describe.h"

#include "core/layer/player.h"
#include "server/config/choices.h"
#include "server/maps/stored.h"
#include "server/maps/traits.h"

static void add_pattern(text_list *patterns, const char *pattern)
{
    if (!name_matches_any(pattern, patterns))
        *list_add(patterns) = text_copy(pattern);
}

void map_add_land(const struct map_settings *map, text_list *patterns)
{
    add_pattern(patterns, WORLD_LAYER);
    const source_list *lists[] = {&map->sources, &map->generators};
    for (size_t i = 0; i < COUNT(lists); i++)
        list_each (source, lists[i])
            if (source->floor.is_set && source->layer.text[0])
                add_pattern(patterns, source->layer.text);
}

json_t *json_patterns(const text_list *patterns)
{
    json_t *array = json_array();
    list_each (pattern, patterns)
        json_append_take(&array, json_string(*pattern));
    return array;
}

void map_take_flags(struct map_settings *map, const struct settings *settings)
{
    if (settings->is_private) {
        text_list_clear(&map->public_layers);
        map->fixed_by[CHOICE_PUBLIC_LAYERS] = "--private";
    }
    if (settings->has_public_history) {
        map->has_public_history = true;
        map->fixed_by[CHOICE_PUBLIC_HISTORY] = "--public-history";
    }
    if (settings->shows_players) {
        map->shows_players = true;
        map->fixed_by[CHOICE_SHOW_PLAYERS] = "--show-players";
    }
    if (settings->explore_radius >= 0) {
        map->explore_radius = settings->explore_radius;
        map->fixed_by[CHOICE_EXPLORE_RADIUS] = "--explore-radius";
    }
}

static void take_stored_choices(struct map_settings *map, struct db *db)
{
    json_t *choices = stored_setting_load(db, STORED_CHOICES, map->id.text);
    for (enum choice choice = 0; choice < MAP_CHOICES; choice++)
        if (map->fixed_by[choice])
            json_object_del(choices, choice_fields[choice].name);
    struct fault err;
    if (choices && !choices_read(map, choices, &err))
        (void)db_fail(db, FAULT_DAMAGED, "in the store, %s", err.message);
    json_decref(choices);
}

static void describe(struct map_settings *map, const struct settings *settings, struct db *db)
{
    map_take_stored_traits(map, db);
    map_take_flags(map, settings);
    bool are_layers_fixed = map->fixed_by[CHOICE_PUBLIC_LAYERS];
    if (!are_layers_fixed && !map->is_private)
        map_add_land(map, &map->public_layers);
    take_stored_choices(map, db);
    if (!are_layers_fixed && settings->is_public)
        map_add_land(map, &map->public_layers);
    if (!map->name && map->subtitle)
        map->name = text_format("%s: %s", map_name(settings_find_map(settings, map->game.text)),
                                map->subtitle);
}

/* A map stands alone while the first map of its game is not served. */
static void join_game(const struct settings *settings, struct map_settings *map, const char *game)
{
    const struct map_settings *first = game ? settings_find_map(settings, game) : NULL;
    if (first)
        map->game = first->game;
}

/* A dimension keeps its place while its files are gone, as after a reset. */
static bool add_former_companion(struct settings *settings, struct db *db, const char *id)
{
    json_t *record = stored_setting_load(db, STORED_COMPANION, id);
    const char *game = "", *subtitle = NULL;
    json_unpack(record, "[ss]", &game, &subtitle);
    const struct map_settings *first = settings_find_map(settings, game);
    bool belongs = first && (first->has_companions || !settings->is_from_file);
    if (belongs) {
        struct map_settings *map = settings_add_map(settings, id);
        join_game(settings, map, game);
        map->subtitle = text_copy(subtitle);
    }
    json_decref(record);
    return belongs;
}

static void add_stored_maps(struct settings *settings, struct db *db)
{
    name_list stored = {0};
    maps_list(db, &stored);
    list_each (id, &stored) {
        if (settings_find_map(settings, id->text) || add_former_companion(settings, db, id->text))
            continue;
        json_t *added = stored_setting_load(db, STORED_ADDED, id->text);
        if (added || !settings->is_from_file)
            join_game(settings, settings_add_map(settings, id->text), json_string_value(added));
        json_decref(added);
    }
    free(stored.items);
}

static void take_stored_history(struct settings *settings, struct db *db)
{
    json_t *stored =
        settings->history_fixed_by ? NULL : stored_setting_load(db, STORED_HISTORY, "");
    struct fault err;
    if (stored && !history_rules_read(&settings->history, stored, &err))
        (void)db_fail(db, FAULT_DAMAGED, "in the store, %s", err.message);
    json_decref(stored);
}

struct settings *maps_describe(struct settings *given, struct db *db)
{
    /* The count of references comes first, and other threads may be changing it. */
    size_t skipped = offsetof(struct settings, given);
    struct settings *settings = NEW(struct settings);
    memcpy((char *)settings + skipped, (const char *)given + skipped, sizeof *given - skipped);
    settings->references = 1;
    settings->given = settings_retain(given);
    settings->maps = (__typeof__(settings->maps)){0};
    list_each (map, &given->maps) {
        struct map_settings *copy = list_add(&settings->maps);
        *copy = *map;
        copy->name = text_copy(map->name);
        copy->subtitle = text_copy(map->subtitle);
        copy->public_layers = text_list_copy(&map->public_layers);
    }
    add_stored_maps(settings, db);
    list_each (map, &settings->maps)
        describe(map, settings, db);
    take_stored_history(settings, db);
    return settings;
}

void maps_record(const struct settings *described, struct db *db)
{
    list_each (map, &described->maps) {
        json_t *patterns = json_patterns(&map->public_layers);
        stored_setting_save(db, STORED_PUBLIC_LAYERS, map->id.text, patterns);
        json_decref(patterns);
        json_t *companion =
            map->subtitle ? json_pack("[so]", map->game.text, json_mended_string(map->subtitle))
                          : NULL;
        stored_setting_save(db, STORED_COMPANION, map->id.text, companion);
        json_decref(companion);
    }
}

static void add_covered(text_list *common, const text_list *patterns, const text_list *cover)
{
    list_each (pattern, patterns)
        if (name_matches_any(*pattern, cover))
            add_pattern(common, *pattern);
}

/* The export's own flags and config may close more than the record does, but open nothing. */
static text_list recorded_layers(const struct map_settings *map, const json_t *record)
{
    text_list recorded = {0}, common = {0};
    for (size_t i = 0; i < json_array_size(record); i++)
        if (json_is_string(json_array_get(record, i)))
            *list_add(&recorded) = text_copy(json_string_value(json_array_get(record, i)));
    if (!map->fixed_by[CHOICE_PUBLIC_LAYERS])
        return recorded;
    add_covered(&common, &recorded, &map->public_layers);
    add_covered(&common, &map->public_layers, &recorded);
    text_list_clear(&recorded);
    return common;
}

void maps_keep_to_recorded(struct settings *described, struct db *db)
{
    list_each (map, &described->maps) {
        json_t *record = stored_setting_load(db, STORED_PUBLIC_LAYERS, map->id.text);
        if (record && !described->is_public) {
            text_list recorded = recorded_layers(map, record);
            text_list_clear(&map->public_layers);
            map->public_layers = recorded;
        }
        json_decref(record);
    }
}
