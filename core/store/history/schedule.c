#include "core/store/history/schedule.h"

#include "core/base/calendar.h"
#include "core/store/pages/pyramid.h"

/* Weeks begin on Monday, and 1970 began on a Thursday. */
static int64_t week_of(int64_t time)
{
    return (time / DAY_SECONDS + 3) / 7;
}

/* Tells whether a later moment can stand for this one. */
static bool is_superseded(const struct moment *moment, const struct moment *next,
                          const struct history_rules *rules, int64_t now)
{
    double days = (double)(now - moment->time) / DAY_SECONDS;
    if (moment->is_permanent || days <= rules->keep_all_days)
        return false;
    return days <= rules->keep_daily_days ? moment->time / DAY_SECONDS == next->time / DAY_SECONDS
                                          : week_of(moment->time) == week_of(next->time);
}

static void tend_season(struct txn *txn, struct season *season, const struct history_rules *rules,
                        int64_t now)
{
    moment_list moments = {0};
    moments_list(txn->db, season->id, &moments);
    for (size_t i = 0; i + 1 < moments.count; i++)
        if (is_superseded(&moments.items[i], &moments.items[i + 1], rules, now))
            moment_delete(txn, season, moments.items[i].id);
    int64_t last = moments.count ? moments.items[moments.count - 1].time : season->created;
    bool is_in_use = season->is_current || !season->is_archived;
    if (is_in_use && season->has_changed && (double)(now - last) >= rules->every_minutes * 60)
        moment_take(txn, season, &(struct moment){.time = now});
    free(moments.items);
}

void history_tend(struct txn *txn, const char *map, const struct history_rules *rules, int64_t now)
{
    season_list seasons = {0};
    pyramid_close(txn); /* Earlier writes of this transaction count as changes. */
    seasons_list(txn->db, map, &seasons);
    list_each (season, &seasons)
        tend_season(txn, season, rules, now);
    free(seasons.items);
}

bool history_drop_oldest(struct txn *txn)
{
    sqlite3_stmt *row = db_prepare(txn->db,
                                   "SELECT id, world FROM moments WHERE NOT is_permanent AND NOT "
                                   "is_deleted ORDER BY time, id LIMIT 1",
                                   NULL);
    if (!db_row(txn->db, row))
        return false;
    moment_delete(txn, &(struct season){.id = sqlite3_column_int64(row, 1)},
                  sqlite3_column_int64(row, 0));
    return true;
}
