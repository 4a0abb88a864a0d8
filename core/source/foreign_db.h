/* A database that a game owns. Nothing is ever written to it or created beside it. Unless it is in
 * WAL mode, the game has to wait for each transaction to end, so read a few rows at a time:
 *
 *     db_begin_read(db);
 *     do { ... } while (foreign_db_starts_over(db));
 *     return foreign_db_end(db, err);
 */
#pragma once

#include "core/base/db.h"
#include "core/source/source.h"

/* The connection distrusts whatever the schema would run. */
struct db *foreign_db_open(const char *path, struct fault *err);
/* If the game has opened the database during the transaction, this begins another and gives true.
 */
bool foreign_db_starts_over(struct db *db);
/* Ends the transaction as db_end() does, with a message that names the file and the way on. */
bool foreign_db_end(struct db *db, struct fault *err);

bool foreign_db_recognise(const char *path);
/* Tells whether a table has this column. Call it inside a transaction. */
bool foreign_db_has_column(struct db *db, const char *table, const char *column);
/* Adds a part as survey_add_file() does, with a stamp that follows the write-ahead log too. */
struct part *foreign_db_survey(struct survey *survey, const char *name, const char *path,
                               struct fault *err);
