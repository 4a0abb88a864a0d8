#include "tests/support/games/postgres.h"

#include "tests/support/daemon.h"

#include <fcntl.h>
#include <glob.h>
#include <grp.h>
#include <libpq-fe.h>
#include <pwd.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Debian keeps the server's programs off the PATH. */
static const char *program_path(const char *name)
{
    glob_t found;
    const char *path = glob(text("/usr/lib/postgresql/*/bin/%s", name), 0, NULL, &found) == 0
                           ? text("%s", found.gl_pathv[found.gl_pathc - 1])
                           : NULL;
    globfree(&found);
    if (!path)
        need_program(name);
    return path ? path : name;
}

/* PostgreSQL refuses to run as root. */
static const struct passwd *find_user(void)
{
    return must(geteuid() ? getpwuid(geteuid()) : getpwnam("nobody"));
}

static pid_t spawn(const struct database *database, const char *const *arguments)
{
    const struct passwd *user = find_user();
    int log = open("postgres.log", O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    pid_t pid = fork();
    if (!pid) {
        dup2(log, STDOUT_FILENO);
        dup2(log, STDERR_FILENO);
        if ((geteuid() ||
             (setgroups(0, NULL) == 0 && setgid(user->pw_gid) == 0 && setuid(user->pw_uid) == 0)) &&
            chdir(database->folder) == 0 && prctl(PR_SET_PDEATHSIG, SIGQUIT) == 0)
            execvp(arguments[0], (char *const *)arguments);
        _exit(127);
    }
    close(log);
    return pid;
}

void database_start(struct database *database)
{
    database->pid =
        spawn(database, ARGUMENTS(program_path("postgres"), "-D", "data", "-F", "-h", "", "-k",
                                  database->folder, "-c", "shared_buffers=8MB", "-c", "jit=off"));
    while (PQping(database->connection) != PQPING_OK) {
        expect(waitpid(database->pid, NULL, WNOHANG) == 0, "PostgreSQL has ended");
        usleep(10 * POLL_MICROSECONDS);
    }
}

void database_stop(struct database *database)
{
    if (database->pid) {
        kill(database->pid, SIGINT);
        waitpid(database->pid, NULL, 0);
    }
    database->pid = 0;
}

static void database_remove(void *database)
{
    database_stop(database);
    remove_tree(((struct database *)database)->folder);
}

/* The test's own folder is closed to other users, and its path too long for a socket. */
struct database *database_create(void)
{
    const char *initdb = program_path("initdb");
    struct database *database = scratch(sizeof *database);
    database->folder = must(mkdtemp(text("/tmp/chunkmap-postgres-XXXXXX")));
    database->connection =
        text("host=%s user=game password=" POSTGRES_PASSWORD " dbname=postgres", database->folder);
    at_end(database_remove, database);
    const char *password = text("%s/password", database->folder);
    write_file(password, bytes_of(POSTGRES_PASSWORD));
    const struct passwd *user = find_user();
    expect(chown(database->folder, user->pw_uid, -1) == 0 && chown(password, user->pw_uid, -1) == 0,
           "cannot hand over %s", database->folder);
    int status;
    waitpid(
        spawn(database, ARGUMENTS(initdb, "-D", "data", "-N", "-U", "game", "-A", "scram-sha-256",
                                  "--pwfile", password, "--locale", "C", "-E", "UTF8")),
        &status, 0);
    expect(status == 0, "initdb has failed");
    database_start(database);
    return database;
}

const char *database_run(const struct database *database, const char *sql)
{
    PGconn *connection = PQconnectdb(database->connection);
    PGresult *result = PQexec(connection, sql);
    expect(PQresultStatus(result) == PGRES_COMMAND_OK || PQresultStatus(result) == PGRES_TUPLES_OK,
           "%s", PQerrorMessage(connection));
    const char *value = text("%s", PQntuples(result) ? PQgetvalue(result, 0, 0) : "");
    PQclear(result);
    PQfinish(connection);
    return value;
}
