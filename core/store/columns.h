/* These helpers move the store's own types into and out of a row. */
#pragma once

#include "core/base/db.h"
#include "core/geo/geo.h"
#include "core/layer/name.h"

/* An area takes four columns: west, south, east and north. */
#define DB_AREA(area)                                                                              \
    DB_INT((area).west), DB_INT((area).south), DB_INT((area).east), DB_INT((area).north)

static inline struct area db_area(sqlite3_stmt *query, int column)
{
    return (struct area){sqlite3_column_int(query, column), sqlite3_column_int(query, column + 1),
                         sqlite3_column_int(query, column + 2),
                         sqlite3_column_int(query, column + 3)};
}

static inline struct name db_name(sqlite3_stmt *query, int column)
{
    struct name name = {0};
    db_utf8_into(query, column, name.text, sizeof name.text);
    return name;
}
