/* The config and PATCH /settings write choices alike, so both are read here. */
#pragma once

#include "server/config/fields.h"
#include "server/config/settings.h"

#define IN_MAP(member) offsetof(struct map_settings, member)

/* These are rows of a table of fields, in the order of enum choice. */
/* clang-format off */
#define CHOICE_FIELDS                                                                              \
    {"name", read_map_name, IN_MAP(name)},                                                         \
    {"public_layers", read_patterns, IN_MAP(public_layers)},                                       \
    {"public_history", read_flag, IN_MAP(has_public_history)},                                     \
    {"show_players", read_flag, IN_MAP(shows_players)},                                            \
    {"explore_radius", read_number, IN_MAP(explore_radius), 0, 1e9}
/* clang-format on */

extern const struct field choice_fields[];

entry_reader read_map_name; /* The target is a char *. */
entry_reader read_patterns; /* The target is a text_list, which is replaced. */
entry_reader read_history;  /* The target is a struct history_rules. */

/* Fixes the choices that a map's object in the config makes. */
void choices_fix_by_config(struct map_settings *map, const json_t *object);
/* Reads an object of choices into the map, or a value of "history" into the rules. A failure may
 * follow some changes. */
bool choices_read(struct map_settings *map, const json_t *object, struct fault *err);
bool history_rules_read(struct history_rules *rules, const json_t *value, struct fault *err);
