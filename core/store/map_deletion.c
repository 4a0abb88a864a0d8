#include "core/store/map_deletion.h"

#include "core/store/seasons.h"

/* The schema knows which tables name a map, so that a new one cannot be forgotten here. */
static void delete_rows_of_map(struct db *db, const char *map)
{
    struct buffer script = {0};
    sqlite3_stmt *rows = db_query(db,
                                  "SELECT format('DELETE FROM \"%w\" WHERE \"%w\" = %Q;', t.name,"
                                  " k.\"from\", ?) FROM sqlite_schema t,"
                                  " pragma_foreign_key_list(t.name) k WHERE k.\"table\" = 'maps'",
                                  DB_TEXT(map));
    buffer_append_text(&script, "PRAGMA defer_foreign_keys = ON;");
    while (db_row(db, rows))
        buffer_append_text(&script, db_text(rows, 0));
    buffer_append(&script, "", 1);
    db_run_script(db, (const char *)script.bytes);
    buffer_clear(&script);
}

void map_delete(struct txn *txn, const char *map, text_list *token_ids)
{
    struct db *db = txn->db;
    season_list seasons = {0};
    seasons_list(db, map, &seasons);
    db_run(db, "UPDATE maps SET current_world = NULL WHERE id = ?", DB_TEXT(map));
    list_each (season, &seasons)
        season_discard(txn, map, season->content_key);
    free(seasons.items);
    sqlite3_stmt *rows = db_query(db, "SELECT id FROM tokens WHERE map = ?", DB_TEXT(map));
    while (db_row(db, rows))
        *list_add(token_ids) = text_copy(db_text(rows, 0));
    delete_rows_of_map(db, map);
    db_run(db, "DELETE FROM maps WHERE id = ?", DB_TEXT(map));
}
