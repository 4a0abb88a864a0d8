#include "core/sync/vanished.h"

#include "core/store/pages/sweep.h"

record_list vanished_parts(const struct run *run)
{
    const part_records *known = &run->known;
    bool *is_there = allocate_zeroed(known->count, sizeof *is_there);
    list_each (part, &run->survey.parts) {
        const struct part_record *record = parts_find(known, part->name);
        if (record)
            is_there[record - known->items] = true;
    }
    record_list vanished = {0};
    /* A part of a source that only grows keeps its record, without a stamp, once it is retired. */
    for (size_t i = 0; i < known->count && !run->survey.is_partial; i++)
        if (!is_there[i] && (known->items[i].stamp || !run->kind->only_grows))
            *list_add(&vanished) = &known->items[i];
    free(is_there);
    return vanished;
}

struct retirement {
    const struct run *run;
    const struct part_record *part;
    struct sweep_progress committed, pending;
};

static void retire_batch(void *context, struct txn *txn)
{
    struct retirement *retirement = context;
    const struct part_record *part = retirement->part;
    struct season season;
    if (!run_find_season(retirement->run, txn, &season))
        return;
    bool only_grows = retirement->run->kind->only_grows;
    struct area area = run_area(retirement->run);
    struct layer_list layers = {!only_grows && part->layer.text[0], {part->layer}};
    struct sweep sweep = {
        .kind = SWEEP_ERASE, .area = area_intersect(part->area, area), .layers = &layers};
    retirement->pending = sweep_step(txn, &season, &sweep, retirement->committed);
    if (retirement->pending.finished && area_contains(area, part->area))
        part_retire(txn, &season, part->id, only_grows);
}

static bool retire(const struct run *run, const struct part_record *part, int64_t *changed,
                   struct fault *err)
{
    struct retirement retirement = {run, .part = part};
    for (; !retirement.committed.finished; retirement.committed = retirement.pending)
        if (!writer_run(run->sync->store->writer, retire_batch, &retirement, err))
            return false;
    if (run_counts(run, &run->season, part->layer.text))
        *changed += retirement.committed.changed;
    return true;
}

bool vanished_parts_retire(const struct run *run, int64_t *changed, struct fault *err)
{
    record_list vanished = vanished_parts(run);
    bool ok = true;
    list_each (part, &vanished)
        ok = ok && retire(run, *part, changed, err);
    free(vanished.items);
    return ok;
}
