#include "core/store/tokens/tokens.h"

#include "core/store/columns.h"

static text_list split_layers(sqlite3_stmt *row, int column)
{
    char *joined = db_utf8(row, column);
    text_list layers = text_split(joined);
    free(joined);
    return layers;
}

void token_rows_visit(struct db *db, micros time,
                      void (*visit)(void *context, const struct token_row *row), void *context)
{
    sqlite3_stmt *rows =
        db_query(db,
                 "SELECT id, hash, role, map, layers, name, created, expires, player"
                 " FROM tokens WHERE expires > ? ORDER BY created",
                 DB_INT(time));
    while (db_row(db, rows)) {
        char *name = sqlite3_column_type(rows, 5) == SQLITE_NULL ? NULL : db_utf8(rows, 5);
        struct token_row row = {.id = db_text(rows, 0),
                                .hash = sqlite3_column_blob(rows, 1),
                                .role = db_text(rows, 2),
                                .player = *db_text(rows, 8) ? db_name(rows, 8) : (struct name){""},
                                .map = db_name(rows, 3),
                                .layers = split_layers(rows, 4),
                                .name = name,
                                .created = sqlite3_column_int64(rows, 6),
                                .expires = sqlite3_column_int64(rows, 7)};
        row.hash_size = sqlite3_column_bytes(rows, 1);
        visit(context, &row);
        text_list_clear(&row.layers);
        free(name);
    }
}

void token_row_insert(struct db *db, const struct token_row *row)
{
    char *layers = text_list_join(&row->layers, ",");
    db_run(db,
           "REPLACE INTO tokens (id, hash, role, map, layers, name, created, expires, player)"
           " VALUES (?, ?, ?, ?, ?, ?, ?, ?, nullif(?, ''))",
           DB_TEXT(row->id), DB_BLOB(row->hash, row->hash_size), DB_TEXT(row->role),
           DB_TEXT(row->map.text), DB_TEXT(layers), DB_TEXT(row->name), DB_INT(row->created),
           DB_INT(row->expires), DB_TEXT(row->player.text));
    free(layers);
}

bool token_row_delete(struct db *db, const char *id)
{
    return db_run(db, "DELETE FROM tokens WHERE id = ? RETURNING 1", DB_TEXT(id));
}

void token_rows_trim_player(struct db *db, const char *map, const char *player, int kept,
                            text_list *ids)
{
    sqlite3_stmt *rows = db_query(
        db,
        "DELETE FROM tokens WHERE id IN (SELECT id FROM tokens WHERE map = ? AND player = ?"
        " ORDER BY created DESC LIMIT -1 OFFSET ?) RETURNING id",
        DB_TEXT(map), DB_TEXT(player), DB_INT(kept));
    while (db_row(db, rows))
        *list_add(ids) = text_copy(db_text(rows, 0));
}

void token_rows_delete_expired(struct db *db, micros time)
{
    db_run(db, "DELETE FROM tokens WHERE expires <= ?", DB_INT(time));
}
