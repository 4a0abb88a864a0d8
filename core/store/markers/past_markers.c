#include "core/store/markers/past_markers.h"

bool markers_purge_moment(struct db *db, int64_t moment, int64_t previous, int limit)
{
#define SOME_OF_MOMENT                                                                             \
    " WHERE number IN (SELECT number FROM past_markers WHERE until = ?1 LIMIT ?3)"
    return db_run(db,
                  "UPDATE past_markers SET until = ?2" SOME_OF_MOMENT " AND since < ?2 RETURNING 1",
                  DB_INT(moment), DB_INT(previous), DB_INT(limit)) ||
           db_run(db, "DELETE FROM past_markers" SOME_OF_MOMENT " AND since >= ?2 RETURNING 1",
                  DB_INT(moment), DB_INT(previous), DB_INT(limit));
}

bool markers_purge_season(struct db *db, int64_t season, int limit)
{
    return db_run(db,
                  "DELETE FROM markers WHERE number IN (SELECT number FROM markers WHERE world = ? "
                  "LIMIT ?) RETURNING 1",
                  DB_INT(season), DB_INT(limit));
}

int64_t past_markers_check_strays(struct db *db, bool deletes)
{
#define STRAYS " FROM past_markers WHERE (until, world) NOT IN (SELECT id, world FROM moments)"
    int64_t strays = db_run_plain(db, "SELECT count(*)" STRAYS);
    if (strays && deletes)
        db_run_plain(db, "DELETE" STRAYS);
    return strays;
}
