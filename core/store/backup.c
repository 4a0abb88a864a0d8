#include "core/store/backup.h"

#include "core/base/atomic_file.h"
#include "core/base/text.h"
#include "core/store/store.h"

#include <sys/stat.h>
#include <unistd.h>

/* SQLite keeps the journal of a copy that it could not finish. */
static void remove_journal(const char *path)
{
    char *journal = text_format("%s-journal", path);
    unlink(journal);
    free(journal);
}

bool store_back_up(const char *store_path, const char *copy_path, struct fault *err)
{
    struct stat status = {0};
    struct atomic_file output;
    stat(store_path, &status);
    if (!store_check_exists(store_path, err) ||
        !atomic_file_begin(&output, copy_path, status.st_mode & 0666, err))
        return false;
    /* Any format will do, so that a store can be saved before an upgrade. */
    struct db *db = db_open(store_path, SQLITE_OPEN_READONLY, err);
    if (db)
        db_run(db, "VACUUM INTO ?", DB_TEXT(output.temporary_path));
    bool ok =
        (db && db_end(db, err)) || fail_at(err, "cannot copy %s to %s", store_path, copy_path);
    db_close(db);
    remove_journal(output.temporary_path);
    return atomic_file_end(&output, ok, err);
}
