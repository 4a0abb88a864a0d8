/* A database that a game is writing. Read it a few rows per transaction: its owner has to wait for
 * each to end. */
#pragma once

#include "core/base/db.h"
#include "core/source/source.h"

/* Read-only, and distrusting whatever its schema would run. */
struct db *foreign_db_open(const char *path, struct fault *err);
bool foreign_db_recognise(const char *path);
/* Whether it has a table with this column. Inside a transaction. */
bool foreign_db_has_column(struct db *db, const char *table, const char *column);
/* As survey_add_file(), with a stamp that follows its write-ahead log too. */
struct part *foreign_db_survey(struct survey *survey, const char *name, const char *path,
                               struct fault *err);
