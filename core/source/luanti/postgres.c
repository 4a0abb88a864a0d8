#include "core/source/luanti/postgres.h"

#include <endian.h>
#include <pthread.h>
#include <stdio.h>

#define SESSION_SETUP                                                                              \
    "SET default_transaction_read_only = on; SET statement_timeout = '10min';"                     \
    "SET lock_timeout = '5s'"

enum {
    IDLE_MAX = 4
};

struct session {
    PGconn *connection;
    text_list prepared;
};

struct postgres {
    char *connection, *place;
    LIST(struct session) idle; /* guarded by the lock */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST(struct postgres *) databases;

struct postgres *postgres_of(const char *connection, const char *place)
{
    struct postgres *found = NULL;
    pthread_mutex_lock(&lock);
    list_each (known, &databases)
        if (text_equal((*known)->connection, connection) && text_equal((*known)->place, place))
            found = *known;
    if (!found) {
        found = *list_add(&databases) = NEW(struct postgres);
        found->connection = text_copy(connection);
        found->place = text_copy(place);
    }
    pthread_mutex_unlock(&lock);
    return found;
}

const char *postgres_place(const struct postgres *postgres)
{
    return postgres->place;
}

static void session_close(struct session *session)
{
    PQfinish(session->connection);
    text_list_clear(&session->prepared);
    *session = (struct session){0};
}

/* libpq's own complaint about a string would quote a piece of it. */
static bool check_string(const struct postgres *postgres, struct fault *err)
{
    PQconninfoOption *options = PQconninfoParse(postgres->connection, NULL);
    bool is_valid = options;
    PQconninfoFree(options);
    return is_valid || fail(err, FAULT_INVALID,
                            "%s is not a connection string; it should be like \"host=HOST "
                            "user=USER password=PASSWORD dbname=NAME\"",
                            postgres->place);
}

/* A password with a stray space or @ in it can end up in another field, which libpq quotes. */
static void blank_quotes(char *message)
{
    for (char *start = message, *end; (start = strchr(start, '"')) && (end = strchr(++start, '"'));
         start++)
        memmove(start, end, strlen(end) + 1);
    for (char *pair; (pair = strstr(message, " \"\""));)
        memmove(pair, pair + 3, strlen(pair + 3) + 1);
}

static bool refuse_connection(const struct postgres *postgres, const PGconn *connection,
                              struct fault *err)
{
    char *why = text_copy(PQerrorMessage(connection));
    why[strcspn(why, "\n")] = '\0';
    blank_quotes(why);
    const char *cause = strstr(why, "failed: ");
    fault_set(err, FAULT_SYSTEM, "cannot reach the database that %s names: %s", postgres->place,
              cause ? cause + strlen("failed: ") : why);
    free(why);
    return false;
}

static void ignore_notice(void *context, const char *message)
{
    (void)context;
    (void)message;
}

/* The string comes last, so that what it says wins. */
static bool session_open(struct session *session, const struct postgres *postgres,
                         struct fault *err)
{
    const char *keys[] = {"connect_timeout",
                          "keepalives_idle",
                          "keepalives_interval",
                          "tcp_user_timeout",
                          "application_name",
                          "dbname",
                          NULL},
               *values[] = {"5", "10", "5", "20000", "chunkmap", postgres->connection, NULL};
    if (!check_string(postgres, err))
        return false;
    PGconn *connection = session->connection = must(PQconnectdbParams(keys, values, true));
    if (PQstatus(connection) != CONNECTION_OK)
        return refuse_connection(postgres, connection, err);
    PQsetNoticeProcessor(connection, ignore_notice, NULL);
    PGresult *result = PQexec(connection, SESSION_SETUP);
    bool ok = PQresultStatus(result) == PGRES_COMMAND_OK;
    PQclear(result);
    return ok || refuse_connection(postgres, connection, err);
}

static PGresult *session_ask(struct session *session, const struct postgres_query *query)
{
    if (!text_list_has(&session->prepared, query->name)) {
        PGresult *result = PQprepare(session->connection, query->name, query->sql, 0, NULL);
        if (PQresultStatus(result) != PGRES_COMMAND_OK)
            return result;
        PQclear(result);
        *list_add(&session->prepared) = text_copy(query->name);
    }
    char texts[COUNT(query->parameters)][16];
    const char *values[COUNT(query->parameters)];
    for (int i = 0; i < query->count; i++) {
        snprintf(texts[i], sizeof texts[i], "%d", query->parameters[i]);
        values[i] = texts[i];
    }
    return PQexecPrepared(session->connection, query->name, query->count, values, NULL, NULL, 1);
}

static struct session take_idle(struct postgres *postgres)
{
    pthread_mutex_lock(&lock);
    struct session session =
        postgres->idle.count ? postgres->idle.items[--postgres->idle.count] : (struct session){0};
    pthread_mutex_unlock(&lock);
    return session;
}

static void put_back(struct postgres *postgres, struct session *session)
{
    pthread_mutex_lock(&lock);
    bool is_kept =
        postgres->idle.count < IDLE_MAX && PQstatus(session->connection) == CONNECTION_OK;
    if (is_kept)
        *list_add(&postgres->idle) = *session;
    pthread_mutex_unlock(&lock);
    if (!is_kept)
        session_close(session);
}

static void explain(const struct postgres *postgres, const struct session *session,
                    const PGresult *result, struct fault *err)
{
    const char *why = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    bool lacks_table = texts_equal_or_absent(PQresultErrorField(result, PG_DIAG_SQLSTATE), "42P01");
    if (why)
        fault_set(err, lacks_table ? FAULT_NOT_FOUND : FAULT_SYSTEM,
                  "cannot read the database that %s names: %s%s", postgres->place, why,
                  lacks_table ? "; start the game once" : "");
    else
        refuse_connection(postgres, session->connection, err);
}

/* A connection that was idle may have been lost to a restart, which is no failure. */
PGresult *postgres_ask(struct postgres *postgres, const struct postgres_query *query,
                       struct fault *err)
{
    for (bool was_idle = true; was_idle;) {
        struct session session = take_idle(postgres);
        was_idle = session.connection;
        if (!was_idle && !session_open(&session, postgres, err)) {
            session_close(&session);
            break;
        }
        PGresult *result = session_ask(&session, query);
        if (PQresultStatus(result) == PGRES_TUPLES_OK) {
            put_back(postgres, &session);
            return result;
        }
        explain(postgres, &session, result, err);
        PQclear(result);
        was_idle &= PQstatus(session.connection) != CONNECTION_OK;
        put_back(postgres, &session);
    }
    return NULL;
}

int64_t postgres_number(const PGresult *result, int row, int column)
{
    uint64_t value = 0;
    if (PQgetlength(result, row, column) == sizeof value)
        memcpy(&value, PQgetvalue(result, row, column), sizeof value);
    return (int64_t)be64toh(value);
}
