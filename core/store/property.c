#include "core/store/property.h"

#include "core/base/text.h"

char *property_get(struct db *db, const char *name)
{
    sqlite3_stmt *row = db_query(db, "SELECT value FROM properties WHERE name = ?", DB_TEXT(name));
    return db_row(db, row) ? text_copy(db_text(row, 0)) : NULL;
}

void property_set(struct db *db, const char *name, const char *value)
{
    if (!value)
        db_run(db, "DELETE FROM properties WHERE name = ?", DB_TEXT(name));
    else
        db_run(db, "REPLACE INTO properties VALUES (?, ?)", DB_TEXT(name), DB_TEXT(value));
}
