/* An area takes four columns of a row: west, south, east and north. */
#pragma once

#include "core/base/db.h"
#include "core/geo/geo.h"

#define DB_AREA(area)                                                                              \
    DB_INT((area).west), DB_INT((area).south), DB_INT((area).east), DB_INT((area).north)

static inline struct area db_area(sqlite3_stmt *query, int column)
{
    return (struct area){sqlite3_column_int(query, column), sqlite3_column_int(query, column + 1),
                         sqlite3_column_int(query, column + 2),
                         sqlite3_column_int(query, column + 3)};
}
