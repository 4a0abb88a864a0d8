#include "core/sync/sync.h"

#include "core/source/kinds.h"
#include "core/store/pages/sweep.h"
#include "core/store/worlds.h"
#include "core/sync/part_reader.h"
#include "core/sync/wipe.h"

#include <inttypes.h>
#include <stdio.h>

/* A save that has lost chunks may be in the middle of being replaced. It is judged once it has
 * stayed the same for a moment, or after this many looks. */
#define CALM_TIME (500 * MILLISECOND)
enum {
    CALM_LOOKS_MAX = 20
};

static bool load_records(struct pass *pass, struct fault *err)
{
    const struct sync *sync = pass->sync;
    db_begin_read(sync->reader->db);
    world_newest(sync->reader->db, sync->map.text, &pass->world);
    pass->record = source_record_find(sync->reader->db, pass->world.id, sync->source->path,
                                      sync->source->layer.text);
    snprintf(pass->report->content_key, sizeof pass->report->content_key, "%s",
             pass->world.content_key);
    /* What is followed at a new path is the same source moved, or else what replaced it: either way
     * it answers for what the old one gave. */
    struct fault ignored;
    const struct source_kind *kind = pass->record.id || !sync->succeeds
                                         ? NULL
                                         : source_kind_of(sync->source->path, "", &ignored);
    if (kind)
        pass->record = source_record_find_moved(sync->reader->db, pass->world.id, kind->id,
                                                sync->source->layer.text);
    parts_list(sync->reader->db, pass->record.id, &pass->known);
    return db_end(sync->reader->db, err);
}

static bool look(struct pass *pass, struct fault *err)
{
    const struct source *source = pass->sync->source;
    survey_clear(&pass->survey);
    pass->report->kind = source_kind_of(source->path, pass->record.kind.text, err);
    const struct source_kind *kind = pass->report->kind;
    if (kind && source->is_backdrop && !kind->may_be_backdrop)
        return fail(err, FAULT_CONFLICT,
                    "%s is %s, but another source fills layer \"" WORLD_LAYER
                    "\"; give one a layer or a map of its own",
                    source->path, kind->title);
    return kind && kind->survey(source, &pass->survey, err);
}

static uint64_t sum_stamps(const struct survey *survey)
{
    uint64_t sum = 0;
    list_each (part, &survey->parts)
        sum += (uint64_t)part->stamp;
    return sum;
}

static bool look_until_calm(struct pass *pass, struct fault *err)
{
    for (int looks = 0; looks < CALM_LOOKS_MAX && !pass_is_stopping(pass); looks++) {
        uint64_t before = sum_stamps(&pass->survey);
        clock_sleep(CALM_TIME);
        if (!look(pass, err))
            return false;
        if (sum_stamps(&pass->survey) == before)
            break;
    }
    return true;
}

static bool check_for_wipe(struct pass *pass, struct fault *err)
{
    struct losses losses = {0};
    if (pass->report->kind->only_grows && !wipe_assess(pass, &losses, err))
        return false;
    if (losses.are_new && !pass->record.is_paused &&
        !(look_until_calm(pass, err) && wipe_assess(pass, &losses, err)))
        return false;
    pass->report->is_paused = losses.are_wipe;
    return !pass_is_stopping(pass) || fail(err, FAULT_BUSY, "chunkmap is stopping");
}

static void save_record(void *context, struct txn *txn)
{
    struct pass *pass = context;
    const struct source *source = pass->sync->source;
    struct world world;
    if (pass_find_world(pass, txn, &world))
        pass->record.id =
            source_record_save(txn, world.id, source->path, source->layer.text, &pass->record);
}

static bool update_record(struct pass *pass, struct fault *err)
{
    const struct sync_report *report = pass->report;
    struct source_record *record = &pass->record;
    if (record->id && !record->has_moved && name_is(&record->kind, report->kind->id) &&
        record->is_paused == report->is_paused)
        return true;
    record->kind = name_of(report->kind->id);
    record->is_paused = report->is_paused;
    return writer_run(pass->sync->store->writer, save_record, pass, err);
}

static void save_scale(void *context, struct txn *txn)
{
    struct pass *pass = context;
    struct world world;
    if (pass_find_world(pass, txn, &world))
        world_set_scale(txn, &world, pass->survey.scale);
}

/* The old picture stays until there is a world for the new one. */
static bool update_scale(struct pass *pass, struct fault *err)
{
    if (!pass->survey.scale || scales_agree(pass->survey.scale, pass->world.scale))
        return true;
    if (writer_run(pass->sync->store->writer, save_scale, pass, err)) {
        pass->world.scale = pass->survey.scale;
        return true;
    }
    if (err->kind != FAULT_CONFLICT)
        return false;
    pass->report->is_paused = true;
    *list_add(&pass->report->errors) =
        text_format("%s is paused: %s", pass->sync->source->path, err->message);
    return true;
}

struct retirement {
    const struct pass *pass;
    const struct part_record *part;
    struct area area;
    struct sweep_progress committed, pending;
};

static void retire_batch(void *context, struct txn *txn)
{
    struct retirement *retirement = context;
    const struct part_record *part = retirement->part;
    struct world world;
    if (!pass_find_world(retirement->pass, txn, &world))
        return;
    bool only_grows = retirement->pass->report->kind->only_grows;
    bool loses_chunks = !only_grows && part->layer.text[0];
    struct layer_list layers = {loses_chunks, {part->layer}};
    struct sweep sweep = {.kind = SWEEP_ERASE,
                          .area = area_intersect(part->area, retirement->area),
                          .layers = &layers};
    retirement->pending = sweep_step(txn, &world, &sweep, retirement->committed);
    if (retirement->pending.finished && area_contains(retirement->area, part->area))
        part_retire(txn, &world, part->id, only_grows);
}

static bool retire(const struct pass *pass, const struct part_record *part, struct fault *err)
{
    const struct sync *sync = pass->sync;
    struct retirement retirement = {pass, part, .area = pass_area(pass)};
    for (; !retirement.committed.finished; retirement.committed = retirement.pending)
        if (!writer_run(sync->store->writer, retire_batch, &retirement, err))
            return false;
    if (pass_counts(pass, &pass->world, part->layer.text))
        pass->report->changed += retirement.committed.changed;
    return true;
}

/* A part that could not be seen may well be there. */
static bool retire_vanished_parts(const struct pass *pass, struct fault *err)
{
    const part_records *known = &pass->known;
    bool *is_there = allocate_zeroed(known->count, sizeof *is_there), ok = true;
    list_each (part, &pass->survey.parts) {
        const struct part_record *record = parts_find(known, part->name);
        if (record)
            is_there[record - known->items] = true;
    }
    for (size_t i = 0; ok && i < known->count && !pass->survey.is_partial; i++)
        if (!is_there[i] && known->items[i].stamp)
            ok = retire(pass, &known->items[i], err);
    free(is_there);
    return ok;
}

static char *explain_pause(const struct source *source, const char *map)
{
    return text_format(
        "%s is paused: most of the chunks that it had given are gone from it, as after a wipe. The "
        "stored world is kept. To start a new one, PUT /maps/%s/content-key with a new content "
        "key; to carry on in this one regardless, PUT the current key again",
        source->path, map);
}

static bool is_main_layer_empty(const struct pass *pass)
{
    struct fault ignored;
    struct db *db = pass->sync->reader->db;
    db_begin_read(db);
    bool is_empty = !layer_find(db, pass->world.id, pass->sync->source->layer.text).chunks;
    return db_end(db, &ignored) && is_empty;
}

bool sync_run(const struct sync *sync, struct sync_report *report, struct fault *err)
{
    *report = (struct sync_report){0};
    struct pass pass = {.sync = sync, .report = report};
    bool is_readable = load_records(&pass, err) && look(&pass, err) && check_for_wipe(&pass, err);
    report->folders = pass.survey.folders;
    report->errors = pass.survey.errors;
    pass.survey.folders = pass.survey.errors = (text_list){0};
    if (report->is_paused)
        *list_add(&report->errors) = explain_pause(sync->source, sync->map.text);
    bool ok = is_readable && update_record(&pass, err) && update_scale(&pass, err) &&
              (report->is_paused || (retire_vanished_parts(&pass, err) && intake_run(&pass, err)));
    report->store_failed = is_readable && !ok;
    report->was_busy |= !is_readable && err->kind == FAULT_BUSY;
    if (ok && !report->errors.count && is_main_layer_empty(&pass))
        survey_explain_emptiness(&pass.survey, sync->source);
    survey_finish(&pass.survey);
    report->omissions = pass.survey.omissions;
    pass.survey.omissions = (text_list){0};
    list_each (warning, &pass.survey.warnings)
        *list_add(&report->warnings) = text_copy(*warning);
    survey_clear(&pass.survey);
    parts_clear(&pass.known);
    return ok;
}

void sync_report_log(const struct sync_report *report, const struct source *source,
                     enum log_level level)
{
    log_line(level, "read %s, %s: %zu parts read, %zu unchanged, %" PRId64 " chunks changed",
             source->path, report->kind->title, report->parts_read, report->parts_unchanged,
             report->changed);
}

void sync_report_clear(struct sync_report *report)
{
    text_list_clear(&report->errors);
    text_list_clear(&report->warnings);
    text_list_clear(&report->omissions);
    text_list_clear(&report->folders);
}
