/* What the store keeps of the settings, as JSON among its properties. */
#pragma once

#include "core/base/db.h"
#include "core/base/json.h"

enum stored_setting {
    STORED_CHOICES,       /* an object with those that PATCH /settings has made */
    STORED_PUBLIC_LAYERS, /* the patterns that were public when the map was last served */
    STORED_ADDED,         /* the id of its game, if PUT /maps made the map */
    STORED_COMPANION,     /* [the id of its game, its subtitle], if it was served as one */
    STORED_HISTORY,       /* the rules of the whole store, so the map is "" */
};

/* Gives NULL if there is none. */
json_t *stored_setting_load(struct db *db, enum stored_setting setting, const char *map);
/* A value of NULL removes it. */
void stored_setting_save(struct db *db, enum stored_setting setting, const char *map,
                         const json_t *value);
void stored_settings_delete(struct db *db, const char *map);
