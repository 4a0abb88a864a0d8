/* This module asks a game's PostgreSQL database, and cannot write to it. Connections are kept for
 * as long as the process runs, and made again when the database has restarted. A connection string
 * holds a password, so no message ever repeats it. */
#pragma once

#include "core/source/source.h"

#include <libpq-fe.h>

/* `place` is for messages, such as the file and key that the string comes from. */
struct postgres *postgres_of(const char *connection, const char *place);
const char *postgres_place(const struct postgres *postgres);

struct postgres_query {
    const char *name, *sql; /* The statement is prepared once on each connection. */
    int count;
    int parameters[4];
};

/* Any thread may call it. The result is binary, and is freed with PQclear(). */
PGresult *postgres_ask(struct postgres *postgres, const struct postgres_query *query,
                       struct fault *err);
/* The column is a bigint. NULL gives 0. */
int64_t postgres_number(const PGresult *result, int row, int column);
