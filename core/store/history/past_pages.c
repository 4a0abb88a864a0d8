#include "core/store/history/past_pages.h"

#include "core/store/pages/contents.h"

bool past_pages_purge_layer(struct db *db, int64_t layer, int limit)
{
    LIST(int64_t) contents = {0};
    sqlite3_stmt *rows = db_query(
        db,
        "DELETE FROM past_pages WHERE (key, until) IN (SELECT key, until FROM past_pages"
        " WHERE key >= ? AND key < ? LIMIT ?) RETURNING " CONTENT_OF_ROW,
        DB_INT(page_key_first(layer, LEVEL_MAX)), DB_INT(page_key_first(layer, -1)), DB_INT(limit));
    while (db_row(db, rows))
        *list_add(&contents) = sqlite3_column_int64(rows, 0);
    list_each (id, &contents)
        content_count(db, *id, (struct content_counts){.past = -1});
    free(contents.items);
    return contents.count;
}
