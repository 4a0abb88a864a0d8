#include "core/store/maintenance.h"

#include "core/store/history/moments.h"
#include "core/store/layers.h"
#include "core/store/pages/coarse.h"
#include "core/store/seasons.h"

enum {
    ROWS_PER_BATCH = 1024,
    /* Even if each lies in a page of the file of its own, the log fits into the reserve. */
    ROWS_PER_BATCH_ON_A_FULL_DISK = 32,
    /* Later writes soon use this many free pages of the file again. */
    FREE_PAGES_KEPT = 256,
    FILE_PAGES_PER_ROW = 4, /* Moving this many costs about as much as deleting a row. */
};

static bool shrink_file(struct txn *txn, int limit)
{
    struct db *db = txn->db;
    if (db_run_plain(db, "PRAGMA freelist_count") <= FREE_PAGES_KEPT ||
        !db_run_plain(db, "PRAGMA auto_vacuum"))
        return false;
    char *vacuum = text_format("PRAGMA incremental_vacuum(%d)", limit * FILE_PAGES_PER_ROW);
    db_reset_statements(db);
    db_run_script(db, vacuum);
    free(vacuum);
    txn->shrinks_file = true;
    return true;
}

bool maintenance_free_space(struct txn *txn)
{
    int limit = txn->is_short_of_space ? ROWS_PER_BATCH_ON_A_FULL_DISK : ROWS_PER_BATCH;
    return moments_purge(txn, limit) || seasons_purge(txn, limit) || shrink_file(txn, limit);
}

bool maintenance_rebuild(struct txn *txn)
{
    struct season season;
    struct name layer;
    if (!layer_find_rebuilding(txn->db, 0, &season, &layer))
        return false;
    coarse_levels_rebuild(txn, &season, layer.text);
    return true;
}
