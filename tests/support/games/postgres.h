/* A real PostgreSQL of the test's own, which listens on a socket in its own folder alone. */
#pragma once

#include "tests/support/files.h"

#include <sys/types.h>

#define POSTGRES_PASSWORD "password-of-the-game"

struct database {
    const char *folder, *connection;
    pid_t pid;
};

/* It is stopped and removed when the test ends. */
struct database *database_create(void);
void database_stop(struct database *database);
void database_start(struct database *database);
/* Gives the first value of the last statement's result, or "". */
const char *database_run(const struct database *database, const char *sql);
