#include "core/store/markers/claim_owners.h"

void claim_owners_list_markers(struct db *db, const struct season *season,
                               bool (*is_wanted)(const void *context, const char *player),
                               const void *context, text_list *ids)
{
    sqlite3_stmt *owners =
        db_query(db, "SELECT DISTINCT owner FROM claim_owners WHERE world = ?", DB_INT(season->id));
    while (db_row(db, owners)) {
        if (!is_wanted(context, db_text(owners, 0)))
            continue;
        sqlite3_stmt *rows =
            db_query(db, "SELECT marker FROM claim_owners WHERE world = ? AND owner = ?",
                     DB_INT(season->id), DB_TEXT(db_text(owners, 0)));
        while (db_row(db, rows))
            *list_add(ids) = text_copy(db_text(rows, 0));
    }
    text_list_sort(ids);
}

void claim_owners_rename_marker(struct db *db, const struct season *season, const char *old_id,
                                const char *new_id)
{
    if (!text_equal(old_id, new_id))
        db_run(db, "UPDATE OR REPLACE claim_owners SET marker = ? WHERE world = ? AND marker = ?",
               DB_TEXT(new_id), DB_INT(season->id), DB_TEXT(old_id));
}

void claim_owners_remove(struct db *db, const struct season *season, const char *player)
{
    db_run(db, "DELETE FROM claim_owners WHERE world = ? AND owner = ?", DB_INT(season->id),
           DB_TEXT(player));
}
