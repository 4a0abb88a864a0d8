#include "core/players/erasure.h"

#include "core/base/clock.h"
#include "core/layer/player.h"
#include "core/players/exploration.h"
#include "core/players/memories.h"
#include "core/store/columns.h"
#include "core/store/history/moments.h"
#include "core/store/maintenance.h"

#define BATCH_TIME (50 * MILLISECOND)

void shredding_begin(struct txn *txn)
{
    db_run_script(txn->db, "PRAGMA secure_delete = ON");
}

void shredding_end(struct txn *txn)
{
    pyramid_close(txn);
    db_run_script(txn->db, "PRAGMA secure_delete = FAST");
}

bool shredding_finish(struct txn *txn)
{
    if (maintenance_free_space(txn))
        return true;
    db_reset_statements(txn->db);
    db_run_script(txn->db, "PRAGMA incremental_vacuum");
    txn->shrinks_file = true;
    return false;
}

static bool is_copy_of_named_floor(const struct erasure *erasure, const char *layer)
{
    list_each (name, &erasure->layers)
        if (!text_equal(*name, WORLD_LAYER) && layer_is_copy_of(layer, *name))
            return true;
    return false;
}

static bool takes(const struct erasure *erasure, const char *layer)
{
    const text_list *named = &erasure->layers;
    const char *owner = layer_owner(layer);
    if (name_matches_any(layer, named))
        return true;
    return owner && (layer_is_private(layer) || erasure->takes_history) &&
           (name_matches_any(layer_as_private(layer).text, named) ||
            (erasure->takes_floors && name_matches_any(player_private_layer(owner).text, named)) ||
            (erasure->takes_history && is_copy_of_named_floor(erasure, layer)));
}

/* Players' layers rank last, so that none copies the land again after its turn. */
static bool find_next_layer(struct db *db, const struct season *season,
                            const struct erasure *erasure, int64_t *rank, struct name *layer)
{
    struct area pages = area_align(erasure->area, PAGE_SHIFT);
#define RANKED(tables)                                                                             \
    "SELECT l.id + ((" IS_PRIVATE_LAYER " OR " IS_SHARED_LAYER                                     \
    ") << 32) AS rank, name FROM " tables " AND world = ?1 AND rank >= ?3"
#define HOLDS_SOME(of)                                                                             \
    of ".east > ?4 AND " of ".north > ?5 AND " of ".west < ?6 AND " of ".south < ?7"
    sqlite3_stmt *rows = db_query(
        db,
        season->moment
            ? RANKED(
                  "past_layers p CROSS JOIN layers l USING (id) WHERE moment = ?2 AND " HOLDS_SOME(
                      "p")) " ORDER BY rank"
            : RANKED("layers l WHERE " HOLDS_SOME("l")) " ORDER BY rank",
        DB_INT(season->id), DB_INT(season->moment), DB_INT(*rank), DB_AREA(pages));
    while (db_row(db, rows))
        if (takes(erasure, db_text(rows, 1))) {
            *rank = sqlite3_column_int64(rows, 0);
            *layer = db_name(rows, 1);
            sqlite3_reset(rows);
            return true;
        }
    return false;
}

/* A page may name a content that holds more chunks than it shows, and so keep erased ones in the
 * file. Changing a pixel and changing it back gives it a content of its own, and is no news. */
static void rewrite_edges(struct txn *txn, const struct season *season, const char *name,
                          struct area area)
{
    size_t news = txn->changes.count;
    struct layer layer = layer_find(txn->db, season, name);
    for (page_key key = 0; (key = pages_next(txn->db, &layer, area, key));) {
        chunk_mask held = page_find(txn->db, layer.moment, key).chunks;
        struct area cell =
            area_cells(page_chunk_area(page_key_window(key).area, held ? __builtin_ctz(held) : 0),
                       CHUNK_SHIFT);
        struct chunk chunk = {.x = cell.west, .y = cell.south};
        struct open_layer *open = layer_open(txn, season, name);
        for (int i = 0; i < 2 && layer_read(txn, open, &chunk); i++) {
            chunk.pixels[0] ^= 1;
            layer_write(txn, open, &chunk);
        }
    }
    pyramid_close(txn);
    txn->changes.count = news;
}

/* Returns how many chunks it has taken, or would. */
static int64_t erase_batch(struct txn *txn, const struct season *season,
                           const struct erasure *erasure, struct name name,
                           struct sweep_progress *progress)
{
    if (erasure->only_counts) {
        struct layer layer = layer_find(txn->db, season, name.text);
        progress->finished = true;
        return pages_count_chunks(txn->db, &layer, erasure->area);
    }
    struct sweep sweep = {SWEEP_ERASE, erasure->area, .layers = &(struct layer_list){1, {name}}};
    progress->changed = 0;
    *progress = sweep_step(txn, season, &sweep, *progress);
    if (progress->finished && !season->moment)
        exploration_restart(txn, season, name.text);
    if (progress->finished && erasure->takes_history) {
        rewrite_edges(txn, season, name.text, area_align(erasure->area, PAGE_SHIFT));
        memories_erase(txn->db, season, name.text, erasure->area);
    }
    return progress->changed;
}

/* Returns whether the season's time has no layer left. */
static bool advance(struct txn *txn, const struct season *season, const struct erasure *erasure,
                    struct erasure_progress *progress)
{
    struct name name;
    int64_t rank = progress->next_rank;
    if (!find_next_layer(txn->db, season, erasure, &rank, &name))
        return true;
    if (rank != progress->next_rank)
        progress->sweep = (struct sweep_progress){0};
    int64_t chunks = erase_batch(txn, season, erasure, name, &progress->sweep);
    /* A shared twin follows its layer by itself, so it is not counted twice. */
    if (!layer_is_shared(name.text) || name_matches_any(name.text, &erasure->layers))
        progress->chunks += chunks;
    progress->next_rank = rank + progress->sweep.finished;
    if (progress->sweep.finished)
        progress->sweep = (struct sweep_progress){0};
    return false;
}

struct erasure_progress erasure_step(struct txn *txn, const struct season *season,
                                     const struct erasure *erasure,
                                     struct erasure_progress progress)
{
    pyramid_close(txn);
    if (erasure->takes_history)
        shredding_begin(txn);
    micros deadline = clock_now() + BATCH_TIME;
    do {
        struct season then = *season;
        struct moment moment;
        bool exists =
            !progress.moment || moment_with_id(txn->db, then.id, progress.moment, &moment);
        if (progress.moment)
            season_go_to(txn->db, &then, progress.moment);
        if (exists && !advance(txn, &then, erasure, &progress))
            continue;
        int64_t next = erasure->takes_history ? moment_after(txn->db, then.id, progress.moment) : 0;
        progress = (struct erasure_progress){next, .chunks = progress.chunks, .finished = !next};
    } while (!progress.finished && !progress.sweep.last_page && clock_now() < deadline);
    if (erasure->takes_history)
        shredding_end(txn);
    if (erasure->takes_history && progress.finished && !erasure->only_counts)
        txn_record_history(txn, season);
    return progress;
}
