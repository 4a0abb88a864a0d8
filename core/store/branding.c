#include "core/store/branding.h"

#include "core/base/etag.h"

#include <string.h>

const char *const brand_picture_names[BRAND_PICTURES] = {"logo", "favicon"};

static json_t *default_fields(void)
{
    return json_pack("{s:n, s:n, s:[], s:n, s:n, s:n}", "accent", "description", "links",
                     "site_url", "logo", "favicon");
}

json_t *branding_load(struct db *db, const char *game)
{
    json_t *fields = default_fields();
    sqlite3_stmt *row = db_query(db, "SELECT fields FROM branding WHERE game = ?", DB_TEXT(game));
    json_t *stored = db_row(db, row) ? json_loads(db_text(row, 0), 0, NULL) : NULL;
    json_object_update_existing(fields, stored);
    json_decref(stored);
    return fields;
}

struct buffer branding_load_picture(struct db *db, const char *game, enum brand_picture which)
{
    struct buffer png = {0};
    sqlite3_stmt *row = db_query(db, "SELECT iif(?, logo, favicon) FROM branding WHERE game = ?",
                                 DB_INT(which == BRAND_LOGO), DB_TEXT(game));
    const void *bytes = db_row(db, row) ? sqlite3_column_blob(row, 0) : NULL;
    if (bytes)
        buffer_append(&png, bytes, sqlite3_column_bytes(row, 0));
    return png;
}

/* Gives the picture's new address. */
static json_t *replace_picture(struct db *db, const char *game, enum brand_picture which,
                               const struct buffer *png)
{
    db_run(db,
           which == BRAND_LOGO ? "UPDATE branding SET logo = ? WHERE game = ?"
                               : "UPDATE branding SET favicon = ? WHERE game = ?",
           png->size ? DB_BLOB(png->bytes, png->size) : DB_NULL, DB_TEXT(game));
    if (!png->size)
        return json_null();
    struct etag version = etag_of(png->bytes, png->size);
    return json_sprintf("%s.png?v=%.12s", brand_picture_names[which], version.text + strlen("\""));
}

void branding_update(struct db *db, const char *game, const struct branding_patch *patch)
{
    json_t *fields = branding_load(db, game), *value;
    const char *key;
    db_run(db, "INSERT OR IGNORE INTO branding (game, fields) VALUES (?, '{}')", DB_TEXT(game));
    json_object_foreach (patch->fields, key, value)
        if (json_is_null(value))
            json_object_del(fields, key);
        else
            json_object_set(fields, key, value);
    for (enum brand_picture which = 0; which < BRAND_PICTURES; which++)
        if (patch->pictures[which].is_set)
            json_object_set_new(fields, brand_picture_names[which],
                                replace_picture(db, game, which, &patch->pictures[which].png));
    char *text = json_text(fields);
    db_run(db, "UPDATE branding SET fields = ? WHERE game = ?", DB_TEXT(text), DB_TEXT(game));
    free(text);
    json_decref(fields);
}

void branding_patch_clear(struct branding_patch *patch)
{
    json_decref(patch->fields);
    for (enum brand_picture which = 0; which < BRAND_PICTURES; which++)
        buffer_clear(&patch->pictures[which].png);
    *patch = (struct branding_patch){0};
}
