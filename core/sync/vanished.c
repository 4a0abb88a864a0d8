#include "core/sync/vanished.h"

#include "core/players/game_files.h"
#include "core/store/markers/markers.h"
#include "core/store/pages/sweep.h"
#include "core/sync/losses.h"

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
    for (size_t i = 0; i < known->count && !run->survey.is_partial; i++)
        if (!is_there[i] && !known->items[i].is_gone &&
            !survey_keeps(&run->survey, known->items[i].name))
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
    if (layers.count)
        losses_keep_part(retirement->run, txn, &season, part);
    struct sweep sweep = {
        .kind = SWEEP_ERASE, .area = area_intersect(part->area, area), .layers = &layers};
    retirement->pending = sweep_step(txn, &season, &sweep, retirement->committed);
    if (retirement->pending.changed)
        source_note_change(txn->db, retirement->run->record.id);
    if (!retirement->pending.finished || !area_contains(area, part->area))
        return;
    part_mark_gone(txn->db, part->id);
    files_retire_part(txn, part->id);
    if (!only_grows)
        markers_replace_part(txn, &season, part->id, &(marker_list){0});
}

static bool retire(const struct run *run, const struct part_record *part,
                   struct sync_report *report, struct fault *err)
{
    struct retirement retirement = {run, .part = part};
    for (; !retirement.committed.finished; retirement.committed = retirement.pending)
        if (!writer_run(run->sync->store->writer, retire_batch, &retirement, err))
            return false;
    if (run_counts(run, &run->season, part->layer.text))
        report->changed += retirement.committed.changed;
    report->has_lost |= retirement.committed.changed > 0;
    return true;
}

bool vanished_parts_retire(const struct run *run, struct sync_report *report, struct fault *err)
{
    record_list vanished = vanished_parts(run);
    bool ok = true;
    list_each (part, &vanished)
        ok = ok && retire(run, *part, report, err);
    free(vanished.items);
    return ok;
}
