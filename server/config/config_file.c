#include "server/config/config_file.h"

#include "server/config/choices.h"
#include "server/config/generators.h"
#include "server/generator/template.h"

#include <stdio.h>

/* Rows leave out the ranges that they do not need. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

#define CONFIG_BYTES_MAX (4 * MIB)
#define SPAN_MIN 1e-6
#define SPAN_MAX 1e15

#define IN_AXIS(member) offsetof(struct axis, member)
#define IN_SOURCE(member) offsetof(struct source, member)
#define IN_LIMITS(member) offsetof(struct limits, member)
#define IN_SETTINGS(member) offsetof(struct settings, member)

static void read_option(const struct entry *entry)
{
    const struct source_option *option = entry->field->detail;
    struct fault err;
    if (option->type == OPTION_PATH) {
        char *path = entry_path(entry);
        json_t *value = path ? option_path_value(path) : NULL;
        if (value)
            source_set_option(entry->target, option, value);
        json_decref(value);
        free(path);
    } else if (option_check(option, entry->value, &err))
        source_set_option(entry->target, option, (json_t *)entry->value);
    else
        entry_refuse(entry, "%s", err.message);
}

static void read_source_path(const struct entry *entry)
{
    const char *text = json_string_value(entry->value);
    char *path = text && template_is_url(text) ? text_copy(text) : entry_path(entry);
    if (path)
        source_set_location(entry->target, path);
    free(path);
}

static void read_title(const struct entry *entry)
{
    const char *text = entry_text(entry);
    if (text && text_is_label(text, TITLE_MAX))
        text_replace(entry->target, text);
    else if (text)
        entry_refuse(entry, "the limit is one line of %d bytes", TITLE_MAX);
}

static void read_floor(const struct entry *entry)
{
    struct floor floor = {.is_set = true};
    if (json_unpack((json_t *)entry->value, "[FF!]", &floor.low, &floor.high) == 0 &&
        floor.low <= floor.high)
        *(struct floor *)entry->target = floor;
    else
        entry_refuse(entry, "must be two heights [low, high], in that order");
}

static bool read_source_fields(const struct entry *entry)
{
    LIST(struct field) fields = {0};
    *list_add(&fields) = (struct field){"path", read_source_path, 0};
    *list_add(&fields) = (struct field){"layer", read_name, IN_SOURCE(layer)};
    *list_add(&fields) = (struct field){"title", read_title, IN_SOURCE(title)};
    *list_add(&fields) = (struct field){"floor", read_floor, IN_SOURCE(floor)};
    option_list options = source_kinds_options();
    list_each (option, &options)
        *list_add(&fields) = (struct field){(*option)->key, read_option, .detail = *option};
    *list_add(&fields) = (struct field){0};
    bool is_object = read_fields(entry, fields.items);
    free(options.items);
    free(fields.items);
    return is_object;
}

static void read_source(const struct entry *entry)
{
    struct source source = {0};
    struct entry own = *entry;
    own.target = &source;
    if (json_is_string(entry->value))
        read_source_path(&own);
    else if (read_source_fields(&own) && !source.path)
        entry_refuse(entry, "a source needs a \"path\"");
    if (!source.path) {
        source_clear(&source);
        return;
    }
    source.origin = text_format("%s: %s", entry->file, entry->place);
    *list_add((source_list *)entry->target) = source;
}

static void read_sources(const struct entry *entry)
{
    read_items(entry, read_source);
}

static void read_icons(const struct entry *entry)
{
    read_path(entry);
    const char *folder = *(char **)entry->target;
    if (folder && !folder_exists(folder))
        entry_refuse(entry, "%s is not a folder", folder);
}

static void read_color(const struct entry *entry)
{
    const char *text = json_string_value(entry->value);
    if (text && text_is_color(text))
        snprintf(entry->target, sizeof "#rrggbbaa", "%s", text);
    else
        entry_refuse(entry, "must be a colour like \"#14181d\"");
}

static void read_zoom(const struct entry *entry)
{
    static const struct field fields[] = {
        {"nearest", read_number, IN_MAP(nearest_zoom), SPAN_MIN, SPAN_MAX},
        {"farthest", read_number, IN_MAP(farthest_zoom), 0, SPAN_MAX},
        {0},
    };
    const struct map_settings *map = entry->target;
    if (read_fields(entry, fields) && map->farthest_zoom && map->nearest_zoom > map->farthest_zoom)
        entry_refuse(entry,
                     "the zoom limits are in the wrong order: nearest (%g) is a wider span than "
                     "farthest (%g)",
                     map->nearest_zoom, map->farthest_zoom);
}

static void read_short_name(const struct entry *entry)
{
    const char *text = entry_text(entry);
    if (text && text_is_label(text, AXIS_NAME_MAX))
        snprintf(entry->target, AXIS_NAME_MAX + 1, "%s", text);
    else if (text)
        entry_refuse(entry, "the limit is one line of %d bytes", AXIS_NAME_MAX);
}

static void read_sign(const struct entry *entry)
{
    double sign = json_number_value(entry->value);
    if (sign == 1 || sign == -1)
        *(int *)entry->target = (int)sign;
    else
        entry_refuse(entry, "must be 1 or -1");
}

static void read_axis(const struct entry *entry)
{
    static const struct field fields[] = {
        {"name", read_short_name, IN_AXIS(name)},
        {"sign", read_sign, IN_AXIS(sign)},
        {0},
    };
    read_fields(entry, fields);
}

static void read_axes(const struct entry *entry)
{
    static const struct field fields[] = {
        {"x", read_axis, IN_MAP(axes[0])},
        {"y", read_axis, IN_MAP(axes[1])},
        {0},
    };
    read_fields(entry, fields);
}

static void read_game_url(const struct entry *entry)
{
    const char *text = entry_text(entry);
    struct fault err;
    if (text && !link_url_parse(entry->target, text, &err))
        entry_refuse(entry, "%s", err.message);
}

/* Links in the path stay, since a secret is often replaced by moving one. */
static void read_password_file(const struct entry *entry)
{
    *(char **)entry->target = entry_path(entry);
}

static void read_game(const struct entry *entry)
{
    static const struct field fields[] = {
        {"url", read_game_url, 0},
        {"password_file", read_password_file, offsetof(struct link_settings, password_file)},
        {0},
    };
    if (json_is_string(entry->value))
        read_game_url(entry);
    else if (read_fields(entry, fields) && !json_member(entry->value, "url"))
        entry_refuse(entry, "a game needs a \"url\"");
}

static void read_map(const struct entry *entry)
{
    static const struct field fields[] = {
        {"id", read_name, IN_MAP(id)},
        CHOICE_FIELDS,
        {"sources", read_sources, IN_MAP(sources)},
        {"dimensions", read_flag, IN_MAP(has_companions)},
        {"watch", read_flag, IN_MAP(watches)},
        {"new_season_on_wipe", read_flag, IN_MAP(starts_seasons)},
        {"keep_markers", read_patterns, IN_MAP(keep_markers)},
        {"game", read_game, IN_MAP(link)},
        {"dimension", read_text, IN_MAP(dimension)},
        {"game_map", read_name, IN_MAP(game)},
        {"scale", read_number, IN_MAP(scale), SCALE_MIN, SCALE_MAX},
        {"icons", read_icons, IN_MAP(icons)},
        {"background", read_color, IN_MAP(background)},
        {"minimap_span", read_number, IN_MAP(minimap_span), SPAN_MIN, SPAN_MAX},
        {"zoom", read_zoom, 0},
        {"axes", read_axes, 0},
        {"unit", read_short_name, IN_MAP(unit)},
        {"max_age", read_integer, IN_MAP(max_age), 0, 366 * 86400},
        {0},
    };
    struct settings *settings = entry->target;
    struct entry own = *entry;
    const struct map_settings *map = own.target = settings_add_map(settings, "");
    if (!read_fields(&own, fields))
        return;
    choices_fix_by_config(own.target, entry->value);
    const json_t *id = json_object_get(entry->value, "id");
    const struct map_settings *first = settings_find_map(settings, map->id.text);
    if (!id || json_is_null(id))
        entry_refuse(entry, "a map needs an \"id\"");
    else if (map->id.text[0] && !map->id.text[strspn(map->id.text, ".")])
        entry_refuse(entry, "an id of dots alone cannot be part of a URL");
    else if (map->id.text[0] && first != map)
        entry_refuse(entry, "the id \"%s\" is repeated: maps[%td] has it too", map->id.text,
                     first - settings->maps.items);
}

static void read_maps(const struct entry *entry)
{
    struct settings *settings = entry->target;
    read_items(entry, read_map);
    list_each (map, &settings->maps)
        if (!map->game.text[0])
            map->game = map->id;
    list_each (map, &settings->maps) {
        const struct map_settings *first = settings_find_map(settings, map->game.text);
        if (!first || !name_is(&first->game, first->id.text))
            entry_refuse(entry, "the game_map of \"%s\" must be a map that has no game_map itself",
                         map->id.text);
    }
}

static void read_address(const struct entry *entry)
{
    const char *text = entry_text(entry);
    struct fault err;
    if (text && !address_parse(entry->target, text, &err))
        entry_refuse(entry, "%s", err.message);
}

/* A browser sends an origin without a closing slash or the usual port. */
static void read_origin(const struct entry *entry)
{
    const char *text = entry_text(entry), *host = text ? strstr(text, "://") : NULL;
    size_t length = host ? strspn(host += strlen("://"), NAME_CHARACTERS ":[]") : 0;
    if (!length || (host[length] && !text_equal(host + length, "/"))) {
        if (text)
            entry_refuse(entry, "must be an origin like \"https://panel.example.org:8443\", "
                                "without a path or a \"*\"");
        return;
    }
    char *origin = *list_add((text_list *)entry->target) =
        must(strndup(text, host + length - text));
    if (text_has_ending(origin,
                        strncasecmp(origin, "https:", strlen("https:")) == 0 ? ":443" : ":80"))
        *strrchr(origin, ':') = '\0';
}

static void read_origins(const struct entry *entry)
{
    read_items(entry, read_origin);
}

static void read_limits(const struct entry *entry)
{
    static const struct field fields[] = {
        {"chunk_batch_mb", read_mebibytes, IN_LIMITS(chunk_batch), 0.001, MEBIBYTES_MAX},
        {"json_body_mb", read_mebibytes, IN_LIMITS(json_body), 0.001, MEBIBYTES_MAX},
        {"in_flight_mb", read_mebibytes, IN_LIMITS(in_flight), 0.001, MEBIBYTES_MAX},
        {"connections", read_integer, IN_LIMITS(connections), 1, 1e6},
        {"streams", read_integer, IN_LIMITS(streams), 0, 1e6},
        {"waypoints", read_integer, IN_LIMITS(waypoints), 0, 1e5},
        {"generator_requests", read_integer, IN_LIMITS(generator.requests), 1, 256},
        {"generator_seconds", read_integer, IN_LIMITS(generator.seconds), 1, 600},
        {"batch_pages", read_integer, IN_LIMITS(batch_pages), 1000, 1e9},
        {"batch_markers", read_integer, IN_LIMITS(batch_markers), 1, 1e9},
        {"live_markers_mb", read_mebibytes, IN_LIMITS(live_markers), 0, MEBIBYTES_MAX},
        {"token_live_markers_mb", read_mebibytes, IN_LIMITS(token_live_markers), 0, MEBIBYTES_MAX},
        {0},
    };
    const struct limits *limits = entry->target;
    if (read_fields(entry, fields) &&
        (limits->chunk_batch > limits->in_flight || limits->json_body > limits->in_flight))
        entry_refuse(entry,
                     "in_flight_mb must be at least as large as chunk_batch_mb and json_body_mb");
}

static void read_settings(const struct entry *entry)
{
    static const struct field fields[] = {
        {"$schema"},
        {"db", read_path, IN_SETTINGS(db)},
        {"listen", read_address, IN_SETTINGS(daemon.address)},
        {"workers", read_integer, IN_SETTINGS(daemon.workers), 1, WORKERS_MAX},
        {"pool_mb", read_mebibytes, IN_SETTINGS(daemon.limits.pool), 0, MEBIBYTES_MAX},
        {"limits", read_limits, IN_SETTINGS(daemon.limits)},
        {"history", read_history, IN_SETTINGS(history)},
        {"access_log", read_flag, IN_SETTINGS(logs_access)},
        {"open_metrics", read_flag, IN_SETTINGS(has_open_metrics)},
        {"write_origins", read_origins, IN_SETTINGS(write_origins)},
        {"default_map", read_name, IN_SETTINGS(default_map)},
        {"maps", read_maps, 0},
        {0},
    };
    const struct settings *settings = entry->target;
    const char *chosen = settings->default_map.text;
    if (read_fields(entry, fields) && *chosen && !settings_find_map(settings, chosen))
        entry_refuse(entry, "default_map: there is no map \"%s\"", chosen);
}

void config_read(struct settings *settings, json_t *config, const char *path,
                 struct diagnostics *diagnostics)
{
    settings->config = json_incref(config);
    read_settings(&(struct entry){path, diagnostics, "", config, settings});
    settings->is_from_file = settings->maps.count;
    if (json_member(config, "history"))
        settings->history_fixed_by = "\"history\" in the config";
}

void config_file_read(struct settings *settings, const char *path, struct diagnostics *diagnostics)
{
    struct buffer content = {0};
    struct fault err;
    json_t *json = NULL;
    if (!file_read(path, CONFIG_BYTES_MAX, &content, &err))
        *list_add(&diagnostics->errors) = text_copy(err.message);
    else if ((json = json_parse(content.bytes, content.size, &err)))
        config_read(settings, json, path, diagnostics);
    else
        *list_add(&diagnostics->errors) = text_format("%s: %s", path, err.message);
    json_decref(json);
    buffer_clear(&content);
}
