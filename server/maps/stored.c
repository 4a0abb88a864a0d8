#include "server/maps/stored.h"

#include "core/base/text.h"
#include "core/store/property.h"

static char *property_name(enum stored_setting setting, const char *map)
{
    static const char *const prefixes[] = {[STORED_CHOICES] = "choices:",
                                           [STORED_PUBLIC_LAYERS] = "public_layers:",
                                           [STORED_ADDED] = "added:",
                                           [STORED_COMPANION] = "companion:",
                                           [STORED_HISTORY] = "history_rules"};
    return text_format("%s%s", prefixes[setting], map);
}

json_t *stored_setting_load(struct db *db, enum stored_setting setting, const char *map)
{
    char *name = property_name(setting, map), *text = property_get(db, name);
    json_t *value = text ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
    if (text && !value)
        (void)db_fail(db, FAULT_DAMAGED, "the store's property \"%s\" is not JSON", name);
    free(text);
    free(name);
    return value;
}

void stored_setting_save(struct db *db, enum stored_setting setting, const char *map,
                         const json_t *value)
{
    char *name = property_name(setting, map), *old = property_get(db, name);
    char *text = value ? must(json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY)) : NULL;
    /* A daemon must start on a full disk, so it writes nothing that it need not. */
    if (!texts_equal_or_absent(old, text))
        property_set(db, name, text);
    free(text);
    free(old);
    free(name);
}

void stored_settings_delete(struct db *db, const char *map)
{
    for (enum stored_setting setting = 0; setting < STORED_HISTORY; setting++)
        stored_setting_save(db, setting, map, NULL);
}
