#include "core/sync/sync.h"

#include "core/store/layers.h"
#include "core/sync/labels.h"
#include "core/sync/losses.h"
#include "core/sync/notices.h"
#include "core/sync/part_reader.h"
#include "core/sync/style.h"
#include "core/sync/vanished.h"
#include "core/sync/verdict.h"
#include "core/sync/wipe.h"

#include <inttypes.h>

enum {
    RUNS_MAX = 4,
    /* The clock of an idle game is worth no commit until it has gone on by so many seconds. */
    CLOCK_STEP = 60,
};

struct record_job {
    const struct run *run;
    struct source_record record;
    bool ends_losses, rolls_back;
    int64_t id, loss_moment;
};

static void save_record(void *context, struct txn *txn)
{
    struct record_job *job = context;
    const struct run *run = job->run;
    struct season season = run->season;
    job->id = run_save_record(run, txn, &job->record);
    if (job->ends_losses)
        source_set_loss_moment(txn->db, job->id, 0);
    if (job->rolls_back)
        losses_keep_for_restore(run, txn, &season,
                                run->record.standing != STANDING_USUAL ||
                                    run_kinship(run) == WORLD_IS_EARLIER);
    job->loss_moment = source_loss_moment(txn->db, job->id);
}

static bool records_agree(const struct source_record *a, const struct source_record *b)
{
    return name_is(&a->kind, b->kind.text) && a->pause == b->pause &&
           a->paused_stamp == b->paused_stamp && a->standing == b->standing &&
           a->options == b->options && a->identity.clock == b->identity.clock &&
           text_equal(a->identity.id, b->identity.id);
}

/* Writes nothing if the store has all that already. */
static bool update_record(struct run *run, struct record_job job, struct fault *err)
{
    job.run = run;
    job.record.kind = name_of(run->kind->id);
    job.record.has_moved = false;
    if (run->record.id && !run->record.has_moved && records_agree(&run->record, &job.record) &&
        !job.ends_losses && !job.rolls_back)
        return true;
    if (!writer_run(run->sync->store->writer, save_record, &job, err))
        return false;
    run->record = job.record;
    run->record.id = job.id;
    run->record.loss_moment = job.loss_moment;
    return true;
}

static bool pause_source(struct run *run, struct verdict verdict, struct sync_report *report,
                         struct fault *err)
{
    struct record_job job = {.record = run->record};
    job.record.pause = report->pause = verdict.pause;
    job.record.paused_stamp = verdict.stamp;
    *list_add(&report->errors) = notice_of_pause(run, verdict.pause);
    bool is_wipe = verdict.pause == PAUSE_NEW_WORLD || verdict.pause == PAUSE_AWAITING_LAND;
    return (!is_wipe || losses_undo(run, err)) && update_record(run, job, err);
}

/* A clock that has merely gone on is saved after the reading, which it would delay. */
static bool accept_world(struct run *run, bool rolls_back, struct fault *err)
{
    const struct source_record *old = &run->record;
    bool has_run = old->identity.clock && run->identity.clock > old->identity.clock;
    struct record_job job = {.record = run_identified_record(run),
                             .ends_losses = has_run && old->loss_moment,
                             .rolls_back = rolls_back};
    if (old->standing == STANDING_ADOPTS || (old->standing == STANDING_SPARED && has_run))
        job.record.standing = STANDING_USUAL;
    if (has_run && !job.ends_losses && !rolls_back &&
        text_equal(old->identity.id, run->identity.id))
        job.record.identity.clock = old->identity.clock;
    return update_record(run, job, err);
}

static void save_scale(void *context, struct txn *txn)
{
    const struct run *run = context;
    struct season season;
    if (run_find_season(run, txn, &season))
        season_set_scale(txn, &season, run->survey.scale);
}

/* The old picture stays until there is a world for the new one. */
static bool update_scale(struct run *run, struct sync_report *report, struct fault *err)
{
    if (!run->survey.scale || scales_agree(run->survey.scale, run->season.scale))
        return true;
    if (writer_run(run->sync->store->writer, save_scale, run, err)) {
        run->season.scale = run->survey.scale;
        return true;
    }
    if (err->kind != FAULT_CONFLICT)
        return false;
    report->pause = PAUSE_SCALE;
    *list_add(&report->errors) = text_format("%s is paused: %s", run->source.path, err->message);
    return true;
}

static bool find_main_layer(const struct run *run, struct layer *layer, struct fault *err)
{
    struct db *db = run->sync->reader->db;
    db_begin_read(db);
    *layer = layer_find(db, &run->season, run->source.layer.text);
    return db_end(db, err);
}

static void choose_mean(void *context, struct txn *txn)
{
    const struct run *run = context;
    struct season season;
    const char *layer = run->source.layer.text;
    if (run_find_season(run, txn, &season) &&
        !layer_find(txn->db, &season, layer).has_chosen_reduce)
        layer_update(txn, &season, layer,
                     &(struct layer_update){.sets_reduce = true, .reduce = REDUCE_MEAN});
}

/* A rule that a client has chosen stays. */
static bool update_reduce(struct run *run, struct fault *err)
{
    struct layer layer;
    if (!run->survey.prefers_mean)
        return true;
    return find_main_layer(run, &layer, err) &&
           (layer.has_chosen_reduce ||
            (writer_run(run->sync->store->writer, choose_mean, run, err) &&
             store_maintain(run->sync->store, run->sync->stopping, err)));
}

static bool has_read_all(const struct run *run, const struct sync_report *report)
{
    const struct reread_scope *reread = run->sync->reread;
    return !reread ||
           (!report->is_unfinished && area_contains(run_area(run), AREA_EVERYWHERE) &&
            (!reread->reads_only_layers || layer_list_has(reread->layers, run->source.layer.text)));
}

/* Land that changes while none is lost shows that the game is being played. */
static bool finish_record(struct run *run, const struct sync_report *report, struct fault *err)
{
    bool is_played = report->changed && !report->has_lost;
    struct record_job job = {.record = run->record,
                             .ends_losses = is_played && run->record.loss_moment};
    struct source_record *record = &job.record;
    if (report->parts_read || run->identity.clock >= record->identity.clock + CLOCK_STEP)
        record->identity.clock = run->identity.clock;
    if (has_read_all(run, report))
        record->options = run_options_stamp(run);
    if ((record->standing == STANDING_SPARED && is_played) ||
        (record->standing == STANDING_CARRIES_ON && has_read_all(run, report)))
        record->standing = STANDING_USUAL;
    return update_record(run, job, err);
}

static bool read_source(struct run *run, struct sync_report *report, struct fault *err)
{
    struct layer layer;
    if (!labels_update(run, err) || !update_reduce(run, err) ||
        !vanished_parts_retire(run, report, err) || !parts_read(run, report, err) ||
        !find_main_layer(run, &layer, err))
        return false;
    if (!report->errors.count && !run->survey.errors.count && !layer.chunks)
        survey_explain_emptiness(&run->survey, &run->source, run->record.last_change != 0);
    return finish_record(run, report, err);
}

static bool carry_out(struct run *run, struct verdict verdict, struct sync_report *report,
                      struct fault *err)
{
    switch (verdict.action) {
    case VERDICT_WAIT:
        return report->awaits_upload = true;
    case VERDICT_PAUSE:
        return pause_source(run, verdict, report, err);
    case VERDICT_NEW_SEASON:
        return report->has_started_season = report->is_outdated = wipe_start_season(run, err);
    default:
        report->has_lost = verdict.action == VERDICT_ROLL_BACK;
        return accept_world(run, report->has_lost, err) && style_keep(run, err) &&
               update_scale(run, report, err) && (report->pause || read_source(run, report, err));
    }
}

static bool take_steps(struct run *run, struct sync_report *report, struct fault *err)
{
    struct verdict verdict;
    if (!run->season.id)
        return true;
    if (!verdict_reach(run, &verdict, err))
        return false;
    report->store_failed = !carry_out(run, verdict, report, err);
    report->is_outdated |= report->store_failed && err->kind == FAULT_CONFLICT;
    return !report->store_failed;
}

/* Moves the texts to the start of `into`. */
static void prepend(text_list *into, text_list *texts)
{
    list_each (text, into)
        *list_add(texts) = *text;
    free(into->items);
    *into = *texts;
    *texts = (text_list){0};
}

char *messages_sum_up(const text_list *messages)
{
    if (messages->count < 2)
        return messages->count ? text_copy(messages->items[0]) : NULL;
    return text_format("%s. %s", messages->items[0], messages->items[messages->count - 1]);
}

static void save_warning(void *context, struct txn *txn)
{
    const struct run *run = context;
    struct season season;
    if (run_find_season(run, txn, &season))
        source_warning_save(txn->db, run->record.id, run->warning);
}

/* Unchanged parts are not read again after a restart, so the store keeps what they warned of. */
static bool keep_warning(struct run *run, struct sync_report *report, struct fault *err)
{
    if (!report->parts_read) {
        report->earlier_warning = text_copy(run->warning);
        return true;
    }
    char *earlier = run->warning;
    run->warning = messages_sum_up(&report->warnings);
    bool is_same = texts_equal_or_absent(earlier, run->warning);
    free(earlier);
    report->store_failed =
        !is_same && !writer_run(run->sync->store->writer, save_warning, run, err);
    return !report->store_failed;
}

static int64_t find_last_change(const struct run *run, const struct sync_report *report)
{
    if (!report->changed)
        return run->record.last_change;
    struct db *db = run->sync->reader->db;
    struct fault ignored;
    db_begin_read(db);
    struct source_record record =
        source_record_find(db, run->season.id, run->source.path, run->source.layer.text);
    db_end(db, &ignored);
    return record.last_change;
}

/* A dimension is missing from a wipe or a reset until someone goes there, which is no trouble. */
static bool await_dimension(struct run *run, struct sync_report *report, struct fault *err)
{
    *list_add(&report->omissions) =
        text_format("%s; its map goes on once the game has saved it", err->message);
    return !verdict_is_late_wipe(run) ||
           (report->has_started_season = report->is_outdated = wipe_start_season(run, err));
}

static bool run_once(const struct sync *sync, struct sync_report *report, struct fault *err)
{
    *report = (struct sync_report){0};
    struct run run;
    bool ok = run_open(&run, sync, err);
    if (ok)
        ok = take_steps(&run, report, err);
    else if (err->kind == FAULT_NOT_FOUND && run.source.companion.text[0])
        ok = await_dimension(&run, report, err);
    report->last_change = find_last_change(&run, report);
    report->was_busy |= !ok && !report->store_failed && err->kind == FAULT_BUSY;
    report->path = text_copy(run.source.path);
    report->kind = run.kind;
    memcpy(report->content_key, run.season.content_key, sizeof report->content_key);
    size_t earlier_warnings = run.survey.warnings.count;
    survey_finish(&run.survey);
    report->summary_count = run.survey.warnings.count - earlier_warnings;
    prepend(&report->folders, &run.survey.folders);
    prepend(&report->errors, &run.survey.errors);
    prepend(&report->omissions, &run.survey.omissions);
    prepend(&run.survey.warnings, &report->warnings);
    prepend(&report->warnings, &run.survey.warnings);
    source_list_link_folders(&run.source, &report->link_folders);
    report->is_unsettled = report->awaits_upload || run.survey.is_unsettled;
    report->concerns = run.survey.concerns;
    ok = ok && keep_warning(&run, report, err);
    run_close(&run);
    return ok;
}

struct sync sync_of_plan(struct store *store, struct reader *reader, const struct sync_plan *plan)
{
    return (struct sync){store,
                         reader,
                         plan->map,
                         .starts_seasons = plan->starts_seasons,
                         .season_rules = &plan->season_rules,
                         .game = plan->game};
}

/* A new season is filled whole, whatever a reread asked for. */
bool sync_run(const struct sync *sync, struct sync_report *report, struct fault *err)
{
    struct sync next = *sync;
    bool ok = run_once(&next, report, err), has_started_season = report->has_started_season;
    for (int runs = 1; report->is_outdated && runs < RUNS_MAX; runs++) {
        sync_report_clear(report);
        next.reread = has_started_season ? NULL : next.reread;
        ok = run_once(&next, report, err);
        has_started_season |= report->has_started_season;
    }
    report->has_started_season = has_started_season;
    return ok;
}

void sync_report_log(const struct sync_report *report, enum log_level level)
{
    if (!report->kind)
        return;
    log_line(level, "read %s, %s: %zu parts read, %zu unchanged, %" PRId64 " chunks changed",
             report->path, report->kind->title, report->parts_read, report->parts_unchanged,
             report->changed);
}

void sync_report_clear(struct sync_report *report)
{
    free(report->path);
    free(report->earlier_warning);
    text_list_clear(&report->parts_done);
    text_list_clear(&report->errors);
    text_list_clear(&report->warnings);
    text_list_clear(&report->omissions);
    text_list_clear(&report->folders);
    text_list_clear(&report->link_folders);
}
