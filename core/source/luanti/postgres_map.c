#include "core/source/luanti/postgres_map.h"

#include "core/source/luanti/mineclone.h"

#include <pthread.h>

#define XMIN "xmin::text::bigint"
#define WITHIN_LIMITS " BETWEEN -2048 AND 2047"

enum {
    REST_FACTOR = 10, /* After a census, the database is left alone for so many times as long. */
    BATCH_STEP_SHIFT = 5,
    BATCH_STEPS = 1 << BATCH_STEP_SHIFT,
    BATCH_LEVEL_SHIFT = 2,
    BATCH_LEVELS = 1 << BATCH_LEVEL_SHIFT,
    STACKED_BATCHES = 16
};

struct known_census {
    const struct postgres *postgres;
    pthread_mutex_t lock; /* guards everything below */
    int64_t snapshot;     /* a hash of which transactions had ended */
    micros rests_until;
    struct table_census census;
};

/* A batch is the blocks of a few steps and levels in a line. */
struct batch {
    PGresult *result;
    int line, first_step, first_y;
    int16_t rows[BATCH_STEPS][BATCH_LEVELS]; /* from 1, or 0 */
};

struct postgres_map {
    struct postgres *postgres;
    struct batch batches[3][2][STACKED_BATCHES];
};

static struct known_census *known_census_of(const struct postgres *postgres)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static LIST(struct known_census *) all;
    struct known_census *found = NULL;
    pthread_mutex_lock(&lock);
    list_each (known, &all)
        found = (*known)->postgres == postgres ? *known : found;
    if (!found) {
        found = *list_add(&all) = NEW(struct known_census);
        found->postgres = postgres;
        pthread_mutex_init(&found->lock, NULL);
    }
    pthread_mutex_unlock(&lock);
    return found;
}

/* Any write to a line changes its count or its sum, deletions too. */
static bool count_lines(struct postgres *postgres, struct table_census *census, struct fault *err)
{
    struct postgres_query query = {
        "census",
        "SELECT posx::bigint, count(*), sum(" XMIN ")::bigint,"
        " bit_or(CASE WHEN posy < $1::int THEN 2 WHEN posy < $2::int THEN 4 ELSE 1 END)::bigint"
        " FROM blocks WHERE posx" WITHIN_LIMITS " GROUP BY posx",
        2,
        {MINECLONE_END_FLOOR >> CHUNK_SHIFT, MINECLONE_END_TOP >> CHUNK_SHIFT}};
    PGresult *result = postgres_ask(postgres, &query, err);
    if (!result)
        return false;
    *census = (struct table_census){0};
    for (int row = 0; row < PQntuples(result); row++) {
        int64_t facts[] = {postgres_number(result, row, 1), postgres_number(result, row, 2)};
        census->stamps[(postgres_number(result, row, 0) + BLOCK_LIMIT) & (BLOCK_SPAN - 1)] =
            stamp_mix(0, facts, sizeof facts);
        census->dimensions |= (unsigned)postgres_number(result, row, 3);
    }
    PQclear(result);
    return true;
}

static bool update_census(struct postgres *postgres, struct known_census *known, struct fault *err)
{
    PGresult *state =
        postgres_ask(postgres,
                     &(struct postgres_query){
                         .name = "state",
                         .sql = "SELECT 'blocks'::regclass::oid::bigint,"
                                " txid_current_snapshot()::text || pg_postmaster_start_time()"},
                     err);
    if (!state)
        return false;
    int64_t table = postgres_number(state, 0, 0),
            snapshot = stamp_mix(table, PQgetvalue(state, 0, 1), PQgetlength(state, 0, 1));
    PQclear(state);
    micros began = clock_now();
    if (snapshot == known->snapshot || began < known->rests_until)
        return true;
    if (!count_lines(postgres, &known->census, err))
        return false;
    known->census.table = table;
    known->snapshot = snapshot;
    known->rests_until = clock_now() + REST_FACTOR * (clock_now() - began);
    return true;
}

bool table_census_take(struct postgres *postgres, struct table_census *census, struct fault *err)
{
    struct known_census *known = known_census_of(postgres);
    pthread_mutex_lock(&known->lock);
    bool ok = update_census(postgres, known, err);
    *census = known->census;
    pthread_mutex_unlock(&known->lock);
    return ok;
}

struct postgres_map *postgres_map_new(struct postgres *postgres)
{
    struct postgres_map *map = NEW(struct postgres_map);
    map->postgres = postgres;
    return map;
}

void postgres_map_free(struct postgres_map *map)
{
    for (size_t line = 0; map && line < COUNT(map->batches); line++)
        for (size_t step = 0; step < COUNT(map->batches[line]); step++)
            for (size_t level = 0; level < STACKED_BATCHES; level++)
                PQclear(map->batches[line][step][level].result);
    free(map);
}

/* Steps count from the north, and z from the south. The same sum turns either into the other. */
static int flip(int64_t step_or_z)
{
    return (int)(BLOCK_LIMIT - 1 - step_or_z);
}

bool postgres_map_list_line(struct postgres_map *map, int line, int bottom, int top,
                            block_entries *entries, struct fault *err)
{
    struct postgres_query query = {"line",
                                   "SELECT posy::bigint AS y, posz::bigint, " XMIN
                                   " FROM blocks WHERE posx = $1::int"
                                   " AND posy BETWEEN $2::int AND $3::int AND posy" WITHIN_LIMITS
                                   " AND posz" WITHIN_LIMITS " ORDER BY posy",
                                   3,
                                   {line - BLOCK_LIMIT, bottom, top}};
    PGresult *result = postgres_ask(map->postgres, &query, err);
    entries->count = 0;
    for (int row = 0; result && row < PQntuples(result); row++)
        *list_add(entries) =
            (struct block_entry){{line, flip(postgres_number(result, row, 1)) & (BLOCK_SPAN - 1)},
                                 (int)postgres_number(result, row, 0),
                                 postgres_number(result, row, 2)};
    PQclear(result);
    return result;
}

static bool fetch(struct postgres *postgres, struct batch *batch, struct fault *err)
{
    struct postgres_query query = {
        "batch",
        "SELECT posy::bigint, posz::bigint, data FROM blocks WHERE posx = $1::int"
        " AND posy IN ($2::int, $2 + 1, $2 + 2, $2 + 3) AND posz BETWEEN $3::int AND $4::int",
        4,
        {batch->line - BLOCK_LIMIT, batch->first_y, flip(batch->first_step + BATCH_STEPS - 1),
         flip(batch->first_step)}};
    PGresult *result = batch->result = postgres_ask(postgres, &query, err);
    for (int row = 0; result && row < PQntuples(result) && row < BATCH_STEPS * BATCH_LEVELS; row++)
        batch->rows[flip(postgres_number(result, row, 1)) & (BATCH_STEPS - 1)]
                   [postgres_number(result, row, 0) & (BATCH_LEVELS - 1)] = (int16_t)(row + 1);
    return result;
}

bool postgres_map_find(struct postgres_map *map, struct column_id column, int y,
                       struct slice *block, struct fault *err)
{
    struct batch *batch = &map->batches[column.line % 3][column.step >> BATCH_STEP_SHIFT & 1]
                                       [y >> BATCH_LEVEL_SHIFT & (STACKED_BATCHES - 1)];
    int first_step = column.step & -BATCH_STEPS, first_y = y & -BATCH_LEVELS;
    if (!batch->result || batch->line != column.line || batch->first_step != first_step ||
        batch->first_y != first_y) {
        PQclear(batch->result);
        *batch = (struct batch){.line = column.line, .first_step = first_step, .first_y = first_y};
        if (!fetch(map->postgres, batch, err))
            return false;
    }
    int row = batch->rows[column.step - first_step][y - first_y] - 1;
    if (row >= 0)
        *block = (struct slice){(const unsigned char *)PQgetvalue(batch->result, row, 2),
                                PQgetlength(batch->result, row, 2)};
    return true;
}
