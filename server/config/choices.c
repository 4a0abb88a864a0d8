#include "server/config/choices.h"

/* Rows leave out the ranges that they do not need. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

#define IN_HISTORY(member) offsetof(struct history_rules, member)

const struct field choice_fields[] = {CHOICE_FIELDS, {0}};

void read_map_name(const struct entry *entry)
{
    if (json_string_length(entry->value) > MAP_NAME_MAX)
        entry_refuse(entry, "the limit is %d bytes", MAP_NAME_MAX);
    else
        read_text(entry);
}

static void read_pattern(const struct entry *entry)
{
    const char *text = entry_text(entry);
    struct fault err;
    if (text && name_pattern_check(text, &err))
        *list_add((text_list *)entry->target) = text_copy(text);
    else if (text)
        entry_refuse(entry, "%s", err.message);
}

void read_patterns(const struct entry *entry)
{
    text_list_clear(entry->target);
    read_items(entry, read_pattern);
}

void read_history(const struct entry *entry)
{
    static const struct field fields[] = {
        {"every_minutes", read_number, IN_HISTORY(every_minutes), 0.01, 1e6},
        {"keep_all_days", read_number, IN_HISTORY(keep_all_days), 0, 1e6},
        {"keep_daily_days", read_number, IN_HISTORY(keep_daily_days), 0, 1e6},
        {"max_mb", read_mebibytes, IN_HISTORY(size_max), 0.001, MEBIBYTES_MAX},
        {0},
    };
    if (json_is_boolean(entry->value))
        ((struct history_rules *)entry->target)->is_on = json_is_true(entry->value);
    else
        read_fields(entry, fields);
}

void choices_fix_by_config(struct map_settings *map, const json_t *object)
{
    static const char *const keys[MAP_CHOICES] = {
        "\"name\" in the config", "\"public_layers\" in the config",
        "\"public_history\" in the config", "\"show_players\" in the config",
        "\"explore_radius\" in the config"};
    for (enum choice choice = 0; choice < MAP_CHOICES; choice++)
        if (json_member(object, choice_fields[choice].name))
            map->fixed_by[choice] = keys[choice];
}

static bool fail_with_first(struct diagnostics *diagnostics, struct fault *err)
{
    bool ok =
        !diagnostics->errors.count || fail(err, FAULT_INVALID, "%s", diagnostics->errors.items[0]);
    text_list_clear(&diagnostics->errors);
    return ok;
}

bool choices_read(struct map_settings *map, const json_t *object, struct fault *err)
{
    struct diagnostics diagnostics = {0};
    read_fields(&(struct entry){"the settings", &diagnostics, "", object, map}, choice_fields);
    return fail_with_first(&diagnostics, err);
}

bool history_rules_read(struct history_rules *rules, const json_t *value, struct fault *err)
{
    struct diagnostics diagnostics = {0};
    read_history(&(struct entry){"the settings", &diagnostics, "history", value, rules});
    return fail_with_first(&diagnostics, err);
}
