#include "core/store/tokens/tokens.h"

#include "core/store/columns.h"

static text_list split_layers(sqlite3_stmt *row, int column)
{
    text_list layers = {0};
    char *joined = db_utf8(row, column);
    for (char *rest = joined; rest;)
        *list_add(&layers) = text_copy(strsep(&rest, ","));
    free(joined);
    return layers;
}

void token_rows_visit(struct db *db, micros time,
                      void (*visit)(void *context, const struct token_row *row), void *context)
{
    sqlite3_stmt *rows = db_query(db,
                                  "SELECT id, hash, may_write, map, layers, name, created, expires"
                                  " FROM tokens WHERE expires > ? ORDER BY created",
                                  DB_INT(time));
    while (db_row(db, rows)) {
        char *name = sqlite3_column_type(rows, 5) == SQLITE_NULL ? NULL : db_utf8(rows, 5);
        struct token_row row = {.id = db_text(rows, 0),
                                .hash = sqlite3_column_blob(rows, 1),
                                .may_write = sqlite3_column_int(rows, 2),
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
    db_run(db, "INSERT INTO tokens VALUES (?, ?, ?, ?, ?, ?, ?, ?)", DB_TEXT(row->id),
           DB_BLOB(row->hash, row->hash_size), DB_INT(row->may_write), DB_TEXT(row->map.text),
           DB_TEXT(layers), DB_TEXT(row->name), DB_INT(row->created), DB_INT(row->expires));
    free(layers);
}

bool token_row_delete(struct db *db, const char *id)
{
    return db_run(db, "DELETE FROM tokens WHERE id = ? RETURNING 1", DB_TEXT(id));
}

void token_rows_delete_expired(struct db *db, micros time)
{
    db_run(db, "DELETE FROM tokens WHERE expires <= ?", DB_INT(time));
}
