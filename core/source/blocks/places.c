#include "core/source/blocks/places.h"

#include "core/layer/player.h"
#include "core/source/drawing.h"

#include <math.h>

#define OPT_IN "[map]"

enum {
    PART_MARKERS_MAX = 1000
};

const struct source_option markers_option = {
    .key = "markers",
    .flag = "no-markers",
    .type = OPTION_ON_BY_DEFAULT,
    .help = "leave out a world's saved players, spawn, border and signs",
    .purpose = "this choice of markers is for Minecraft and Luanti",
};

static const struct marker_look spawn_look = {"spawns", "spawn", "#26a69a"},
                                sign_look = {"signs", "pin", "#c8894a"},
                                banner_look = {"banners", "flag", "#e5484d"},
                                position_look = {"players", "player", "#4fc3f7"},
                                bed_look = {"beds", "bed", "#81c784"},
                                death_look = {"deaths", "skull", "#90a4ae"};

struct place_rules place_rules_of(const struct source *source)
{
    struct drawing drawing = drawing_of(source);
    return (struct place_rules){option_is_on(source->options, &markers_option), source->layer,
                                drawing.has_heights ? drawing.lowest : -HEIGHT_LIMIT,
                                drawing.has_heights ? drawing.highest : HEIGHT_LIMIT};
}

int64_t place_rules_stamp(const struct place_rules *rules)
{
    int facts[] = {rules->is_on, rules->lowest, rules->highest};
    return stamp_mix(0, facts, sizeof facts);
}

static json_t *json_rounded(double value)
{
    return json_plain_number(round(value * 100) / 100);
}

json_t *fields_at_position(const struct marker_look *look, const double position[3])
{
    return json_pack("{s:s, s:s, s:s, s:o, s:o, s:o}", "group", look->group, "icon", look->icon,
                     "color", look->color, "x", json_rounded(position[0]), "height",
                     json_rounded(position[1]), "y", json_rounded(-position[2]));
}

json_t *fields_at_block(const struct marker_look *look, const double position[3])
{
    return fields_at_position(look, (double[]){position[0] + 0.5, position[1], position[2] + 0.5});
}

void sink_add_marker(struct sink *sink, const struct part *part, json_t *fields, const char *layer,
                     const char *id, const char *name)
{
    char *fitting = text_shorten(name, MARKER_TEXT_MAX);
    json_object_update_new(fields,
                           json_pack("{s:s, s:s, s:s}", "layer", layer, "id", id, "name", fitting));
    struct fault err;
    struct marker *marker = marker_new(fields, &err);
    if (marker)
        *list_add(&sink->markers) = marker;
    else
        sink_warn(sink, "%s: %s is passed over: %s", part->path, id, err.message);
    json_decref(fields);
    free(fitting);
}

void places_add(const struct place_rules *rules, struct sink *sink, const struct part *part,
                json_t *fields, const char *id, const char *name)
{
    const json_t *height = json_object_get(fields, "height");
    json_object_set_new(fields, "discoverable", json_true());
    if (!height ||
        (json_number_value(height) >= rules->lowest && json_number_value(height) <= rules->highest))
        sink_add_marker(sink, part, fields, rules->layer.text, id, name);
    else
        json_decref(fields);
}

static void add_block(const struct place_rules *rules, struct sink *sink, const struct part *part,
                      const char *kind, json_t *fields, const double position[3], const char *name)
{
    char *id = text_format("%s_%.0f_%.0f_%.0f", kind, position[0], position[1], position[2]);
    if (sink->markers.count < PART_MARKERS_MAX)
        places_add(rules, sink, part, json_incref(fields), id, name);
    else
        sink_warn(sink, "%s: %s is passed over: a region gives at most %d markers", part->path, id,
                  PART_MARKERS_MAX);
    json_decref(fields);
    free(id);
}

void places_add_spawn(const struct place_rules *rules, struct sink *sink, const struct part *part,
                      const double position[3])
{
    json_t *fields = fields_at_block(&spawn_look, position);
    if (isnan(position[1]))
        json_object_del(fields, "height");
    places_add(rules, sink, part, fields, "spawn", "World spawn");
}

void places_add_sign(const struct place_rules *rules, struct sink *sink, const struct part *part,
                     const double position[3], const char *name)
{
    add_block(rules, sink, part, "sign", fields_at_block(&sign_look, position), position, name);
}

void places_add_banner(const struct place_rules *rules, struct sink *sink, const struct part *part,
                       const double position[3], const char *name)
{
    add_block(rules, sink, part, "banner", fields_at_block(&banner_look, position), position, name);
}

char *sign_name_of(const char *lines)
{
    char *copy = text_copy(lines), *rest = copy, *first = text_trim(strsep(&rest, "\n"));
    bool opts_in = strcasecmp(first, OPT_IN) == 0;
    text_list words = {0};
    while (opts_in && rest) {
        char *line = text_trim(strsep(&rest, "\n"));
        if (*line)
            *list_add(&words) = line;
        else
            free(line);
    }
    char *name = words.count ? text_list_join(&words, " ") : text_copy(opts_in ? "Sign" : NULL);
    text_list_clear(&words);
    free(first);
    free(copy);
    return name;
}

bool bytes_may_hold_sign(const void *bytes, size_t size)
{
    const size_t length = strlen(OPT_IN);
    for (const char *start = bytes, *at = start;
         size >= length && (at = memchr(at, OPT_IN[0], size - length + 1 - (at - start))); at++)
        if (strncasecmp(at, OPT_IN, length) == 0)
            return true;
    return false;
}

static void add_belonging(struct sink *sink, const struct part *part,
                          const struct saved_player *player, json_t *fields, const char *id,
                          const char *label)
{
    char *name = text_format("%s: %s", player->name ? player->name : player->id, label);
    sink_add_marker(sink, part, fields, player_private_layer(player->id).text, id, name);
    free(name);
}

void sink_add_player(struct sink *sink, const struct part *part, const struct saved_player *player)
{
    struct name layer = player_private_layer(player->id);
    size_t markers = sink->markers.count;
    if (player->has_position) {
        json_t *fields = fields_at_position(&position_look, player->position);
        json_object_set_new(fields, "edge", json_true());
        if (player->has_heading)
            json_object_set_new(
                fields, "heading",
                json_plain_number(fmod(fmod(round(player->heading), 360) + 360, 360)));
        sink_add_marker(sink, part, fields, layer.text, LAST_SEEN_MARKER,
                        player->name ? player->name : player->id);
    }
    if (player->has_bed)
        add_belonging(sink, part, player, fields_at_block(&bed_look, player->bed), "bed", "bed");
    if (player->has_death)
        add_belonging(sink, part, player, fields_at_block(&death_look, player->death), "death",
                      "last death");
    if (player->name && sink->markers.count > markers)
        *list_add(&sink->titles) = (struct title){layer, text_copy(player->name)};
    *list_add(&sink->players) =
        (struct known_player){text_copy(player->id), .name = text_copy(player->name)};
}
