#include "core/store/schema.h"

#include "core/base/asset.h"
#include "core/base/file.h"
#include "core/base/log.h"
#include "core/store/pages/upgrade.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

extern const struct asset migrations[], present_schema[];

#define APPLICATION_ID "ckmp"
#define APPLICATION_ID_NUMBER "0x636b6d70"
/* A write puts whole pages of the file into the log, several for each level that it changes.
 * Small ones also pack well, since a content fills its overflow pages to the last byte. */
#define SET_PAGE_SIZE "PRAGMA page_size = 1024;"
enum {
    HEADER_BYTES = 100,
    JOURNAL_MODE_OFFSET = 18,
    JOURNAL_MODE_WAL = 2,
    VERSION_OFFSET = 60,
    APPLICATION_ID_OFFSET = 68
};

/* A migration's name starts with the number of the format that it leads to. */
static int format_after(const struct asset *migration)
{
    return (int)strtol(migration->name, NULL, 10);
}

static int latest_version(void)
{
    const struct asset *last = migrations;
    while (last[1].name)
        last++;
    return format_after(last);
}

static bool check_version(int version, struct fault *err)
{
    return (version >= 0 && version <= latest_version()) ||
           fail(err, FAULT_CONFLICT,
                "it is in format %d, from a newer release of chunkmap; this one reads up to %d",
                version, latest_version());
}

/* A backup is not in WAL mode until it is first served. So a log beside it is that of the store it
 * replaced, and SQLite would mix the two. */
static bool check_log_is_own(const char *path, const char *header, struct fault *err)
{
    char *resolved = path_resolve(path), *log = text_format("%s-wal", resolved);
    struct stat status;
    bool ok =
        header[JOURNAL_MODE_OFFSET] == JOURNAL_MODE_WAL || stat(log, &status) != 0 ||
        !status.st_size ||
        fail(err, FAULT_CONFLICT,
             "it is a backup, but %s is left from the store that it replaced; move that away", log);
    free(log);
    free(resolved);
    return ok;
}

bool schema_recognise(const char *path, struct fault *err)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return errno == ENOENT || fail_errno(err, "open", path);
    char header[HEADER_BYTES] = {0};
    ssize_t size = read(file, header, sizeof header);
    bool readable = size >= 0 || fail_errno(err, "read", path);
    close(file);
    if (size <= 0)
        return readable;
    if (memcmp(header, SQLITE_MAGIC, sizeof SQLITE_MAGIC) != 0)
        return fail(err, FAULT_INVALID, "%s is not a chunkmap store, nor any SQLite database",
                    path);
    if (memcmp(header + APPLICATION_ID_OFFSET, APPLICATION_ID, strlen(APPLICATION_ID)) != 0)
        return fail(err, FAULT_INVALID,
                    "%s is not a chunkmap store, but another program's database", path);
    uint32_t version;
    memcpy(&version, header + VERSION_OFFSET, sizeof version);
    return (check_version((int)be32toh(version), err) && check_log_is_own(path, header, err)) ||
           fail_at(err, "cannot open the store %s", path);
}

static int stored_version(struct db *db)
{
    int version = (int)db_run_plain(db, "PRAGMA user_version");
    /* The header may lag behind the write-ahead log. */
    if (!check_version(version, &db->fault))
        sqlite3_db_config(db->sqlite, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    return version;
}

static void upgrade(struct db *db, int from)
{
    log_info("upgrading the store from format %d to %d", from, latest_version());
    db_begin_write(db);
    for (const struct asset *migration = migrations; db_ok(db) && migration->name; migration++)
        if (format_after(migration) > from)
            db_run_script(db, migration->bytes);
    if (from < 4)
        pages_upgrade_format_3(db);
}

/* Outside the transaction, auto_vacuum would commit a file without our identity. */
static void create(struct db *db)
{
    db_run_script(db, SET_PAGE_SIZE "BEGIN; PRAGMA auto_vacuum = INCREMENTAL");
    db_run_script(db, present_schema->bytes);
}

static bool migrate(struct db *db, int from, struct fault *err)
{
    if (from)
        upgrade(db, from);
    else
        create(db);
    char *stamp = text_format("PRAGMA application_id = " APPLICATION_ID_NUMBER ";"
                              "PRAGMA user_version = %d",
                              latest_version());
    db_run_script(db, stamp);
    free(stamp);
    if (db_end(db, err))
        return true;
    if (from && err->kind == FAULT_DISK_FULL)
        fault_prefix(
            err,
            "it is left in format %d, since upgrading takes up to twice its size in free space",
            from);
    return false;
}

/* A store from before format 4 can give space back only once it has been written anew. */
static void allow_shrinking(struct db *db)
{
    struct fault err;
    if (db_run_plain(db, "PRAGMA auto_vacuum") || !db_ok(db))
        return;
    log_info("compacting the store");
    db_reset_statements(db);
    /* The size of pages can change only outside WAL mode. */
    db_run_script(db, "PRAGMA journal_mode = DELETE; " SET_PAGE_SIZE
                      "PRAGMA auto_vacuum = INCREMENTAL; VACUUM");
    if (!db_end(db, &err))
        log_warning(
            "cannot compact the store (%s); it works, but keeps its size until a start finds "
            "room for a copy of it, both beside it and in $TMPDIR",
            err.message);
}

bool schema_prepare_writer(struct db *db, struct fault *err)
{
    int version = stored_version(db);
    db_run_script(db, "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
                      "PRAGMA secure_delete = FAST; PRAGMA cache_size = -8192");
    /* Before WAL mode, so that a new store's identity is in its main file from the start. */
    if (version != latest_version() && !(db_end(db, err) && migrate(db, version, err)))
        return false;
    allow_shrinking(db);
    db_run_script(db, "PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 33554432;"
                      "PRAGMA temp_store = MEMORY");
    return db_end(db, err);
}

bool schema_prepare_reader(struct db *db, struct fault *err)
{
    if (stored_version(db) < latest_version())
        (void)db_fail(db, FAULT_CONFLICT, "it is in an older format; `chunkmap serve` upgrades it");
    /* Every commit empties this cache, and the system keeps the file's pages for all readers. */
    db_run_script(db, "PRAGMA cache_size = -512");
    return db_end(db, err);
}
