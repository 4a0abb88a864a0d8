#include "core/sync/losses.h"

#include "core/store/history/moments.h"
#include "core/store/pages/sweep.h"

#include <inttypes.h>
#include <stdio.h>

#define BEFORE_LOSS "Before land was removed"
#define BEFORE_RESTORE "Before a restore"

/* Each imported backup has a permanent moment of its own. */
static bool keeps_moments(const struct run *run)
{
    return run->kind->identify && run->sync->season_rules->keeps_history && !run->sync->backup_time;
}

int64_t losses_take_moment(const struct run *run, struct txn *txn, struct season *season,
                           const char *name)
{
    struct moment moment;
    pyramid_close(txn);
    if (!keeps_moments(run) || !season_with_id(txn->db, season->id, season))
        return 0;
    if (!season->has_changed && moment_with_id(txn->db, season->id, season->last_moment, &moment) &&
        moment.is_permanent)
        return moment.id;
    moment = (struct moment){.time = clock_calendar() / SECOND, .is_permanent = true};
    snprintf(moment.name, sizeof moment.name, "%s", name);
    moment_take(txn, season, &moment);
    log_info("moment %" PRId64 " of map %s, \"%s\", keeps what %s held", moment.id,
             season->map.text, name, run->source.path);
    return moment.id;
}

static int64_t begin_losses(const struct run *run, struct txn *txn, struct season *season,
                            const char *name)
{
    int64_t moment = losses_take_moment(run, txn, season, name);
    source_set_loss_moment(txn->db, run->record.id, moment);
    return moment;
}

static bool moment_has(struct db *db, int64_t moment, page_key key, chunk_mask chunks)
{
    return moment && !(chunks & ~page_find(db, moment, key).chunks);
}

void losses_keep_chunks(const struct run *run, struct txn *txn, struct season *season,
                        const char *layer, const chunk_places *doomed)
{
    if (!doomed->count || !keeps_moments(run))
        return;
    int64_t moment = source_loss_moment(txn->db, run->record.id),
            id = layer_find(txn->db, season, layer).id;
    list_each (chunk, doomed) {
        page_key key = page_key_in(
            id, page_key_at(0, 0, chunk->west >> PAGE_SHIFT, chunk->south >> PAGE_SHIFT));
        if (!moment_has(txn->db, moment, key, page_chunks_in(page_key_window(key).area, *chunk))) {
            begin_losses(run, txn, season, BEFORE_LOSS);
            return;
        }
    }
}

void losses_keep_part(const struct run *run, struct txn *txn, struct season *season,
                      const struct part_record *part)
{
    struct db *db = txn->db;
    if (!keeps_moments(run))
        return;
    pyramid_close(txn);
    int64_t moment = source_loss_moment(db, run->record.id);
    struct layer layer = layer_find(db, season, part->layer.text);
    page_key first = pages_next(db, &layer, part->area, 0), key = first;
    while (key && moment_has(db, moment, key, page_find(db, 0, key).chunks))
        key = pages_next(db, &layer, part->area, key);
    if (key)
        moment = begin_losses(run, txn, season, BEFORE_LOSS);
    if (first)
        part_note_kept(db, part->id, moment);
}

void losses_keep_for_restore(const struct run *run, struct txn *txn, struct season *season,
                             bool is_another)
{
    if (keeps_moments(run) && (is_another || !source_loss_moment(txn->db, run->record.id)))
        begin_losses(run, txn, season, BEFORE_RESTORE);
}

struct refill {
    const struct run *run;
    const struct part_record *part;
    struct sweep_progress committed, pending;
};

static void refill_batch(void *context, struct txn *txn)
{
    struct refill *refill = context;
    const struct part_record *part = refill->part;
    struct season season;
    struct moment moment;
    refill->pending = (struct sweep_progress){.finished = true};
    if (!run_find_season(refill->run, txn, &season))
        return;
    struct sweep sweep = {SWEEP_REVEAL, part->area, part->layer,
                          &(struct layer_list){1, {part->layer}}, .from_moment = part->kept_in};
    if (moment_with_id(txn->db, season.id, part->kept_in, &moment))
        refill->pending = sweep_step(txn, &season, &sweep, refill->committed);
    if (refill->pending.finished)
        part_mark_refilled(txn->db, part->id);
}

bool losses_undo(const struct run *run, struct fault *err)
{
    list_each (part, &run->known)
        for (struct refill refill = {run, .part = part};
             part->kept_in && !refill.committed.finished; refill.committed = refill.pending)
            if (!run_check_going(run, err) ||
                !writer_run(run->sync->store->writer, refill_batch, &refill, err))
                return false;
    return true;
}
