#include "core/sync/sync.h"

#include "core/source/kinds.h"
#include "core/store/layers.h"
#include "core/sync/labels.h"
#include "core/sync/part_reader.h"
#include "core/sync/seasons.h"
#include "core/sync/style.h"
#include "core/sync/vanished.h"

#include <inttypes.h>
#include <sys/param.h>

/* A source that has lost chunks may be in the middle of being replaced. It is judged once it has
 * stayed the same for a moment, or after this many surveys in which it has lost no further part. */
#define SETTLING_TIME (500 * MILLISECOND)
enum {
    SETTLING_SURVEYS_MAX = 20
};

/* The world's id stays 0 if the map follows none. */
static bool load_records(struct run *run, struct fault *err)
{
    const struct sync *sync = run->sync;
    const struct source *source = &run->source;
    struct db *db = sync->reader->db;
    db_begin_read(db);
    season_followed(db, sync->map.text, &run->season);
    run->record = source_record_find(db, run->season.id, source->path, source->layer.text);
    /* What is followed at a new path is the same source moved, or else what replaced it: either way
     * it answers for what the old one gave. */
    struct fault ignored;
    const struct source_kind *kind =
        run->record.id || !sync->may_have_moved ? NULL : source_kind_of(source->path, "", &ignored);
    if (kind)
        run->record = source_record_find_moved(db, run->season.id, kind->id, source->layer.text);
    run->warning = source_warning_load(db, run->record.id);
    parts_list(db, run->record.id, &run->known);
    style_recall(run);
    return db_end(db, err);
}

static bool survey(struct run *run, struct fault *err)
{
    const struct source *source = &run->source;
    survey_clear(&run->survey);
    const struct source_kind *kind = run->kind =
        source_kind_of(source->path, run->record.kind.text, err);
    if (kind && source->is_backdrop && !kind->may_be_backdrop)
        return fail(err, FAULT_CONFLICT,
                    "%s is %s, but another source fills layer \"" WORLD_LAYER
                    "\"; give one a layer or a map of its own",
                    source->path, kind->title);
    return kind && kind->survey(source, &run->survey, err);
}

static uint64_t sum_stamps(const struct survey *survey)
{
    uint64_t sum = 0;
    list_each (part, &survey->parts)
        sum += (uint64_t)part->stamp;
    return sum;
}

static bool survey_until_settled(struct run *run, struct fault *err)
{
    size_t fewest_parts = run->survey.parts.count;
    for (int surveys = 0; surveys < SETTLING_SURVEYS_MAX; surveys++) {
        uint64_t before = sum_stamps(&run->survey);
        clock_sleep(SETTLING_TIME);
        if (!run_check_going(run, err) || !survey(run, err))
            return false;
        if (sum_stamps(&run->survey) == before)
            break;
        if (run->survey.parts.count < fewest_parts) {
            fewest_parts = run->survey.parts.count;
            surveys = 0;
        }
    }
    return true;
}

static bool measure_losses(const struct run *run, struct losses *losses, struct fault *err)
{
    *losses = (struct losses){0};
    if (run->kind->only_grows)
        return save_losses(run, losses, err);
    return !run->kind->can_be_wiped || mirror_losses(run, losses, err);
}

static bool find_losses(struct run *run, struct losses *losses, struct fault *err)
{
    if (!measure_losses(run, losses, err))
        return false;
    if (losses->may_go_on && !run->record.is_paused &&
        !(survey_until_settled(run, err) && measure_losses(run, losses, err)))
        return false;
    return run_check_going(run, err);
}

struct record_job {
    const struct run *run;
    struct source_record record;
    int64_t id;
};

static void save_record(void *context, struct txn *txn)
{
    struct record_job *job = context;
    const struct source *source = &job->run->source;
    struct season season;
    if (run_find_season(job->run, txn, &season))
        job->id =
            source_record_save(txn->db, season.id, source->path, source->layer.text, &job->record);
}

/* Writes nothing if the store has that already. */
static bool update_record(struct run *run, struct source_record record, struct fault *err)
{
    const struct source_record *old = &run->record;
    if (old->id && !old->has_moved && name_is(&old->kind, run->kind->id) &&
        old->is_paused == record.is_paused && old->peak == record.peak &&
        old->settings == record.settings)
        return true;
    record.kind = name_of(run->kind->id);
    record.has_moved = false;
    struct record_job job = {run, .record = record};
    if (!writer_run(run->sync->store->writer, save_record, &job, err))
        return false;
    run->record = record;
    run->record.id = job.id;
    return true;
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
    report->is_paused = true;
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

static bool read_source(struct run *run, struct sync_report *report, struct fault *err)
{
    struct layer layer;
    if (!labels_update(run, err) || !update_reduce(run, err) ||
        !vanished_parts_retire(run, &report->changed, err) || !parts_read(run, report, err) ||
        !find_main_layer(run, &layer, err))
        return false;
    if (!report->errors.count && !run->survey.errors.count && !layer.chunks)
        survey_explain_emptiness(&run->survey, &run->source);
    return !run->kind->can_be_wiped ||
           update_record(run, mirror_record(run, layer.chunks, has_read_all(run, report)), err);
}

static bool store_changes(struct run *run, const struct losses *losses, struct sync_report *report,
                          struct fault *err)
{
    struct source_record record = run->record;
    record.is_paused = report->is_paused = losses->are_wipe;
    if (style_has_changed(run))
        record.settings = mirror_mixed_settings(run);
    if (report->is_paused)
        *list_add(&report->errors) = season_explain_pause(run);
    report->store_failed =
        !(update_record(run, record, err) && style_keep(run, err) &&
          update_scale(run, report, err) && (report->is_paused || read_source(run, report, err)));
    return !report->store_failed;
}

static bool take_steps(struct run *run, struct sync_report *report, struct fault *err)
{
    struct losses losses;
    if (!source_locate(&run->source, err) || !load_records(run, err))
        return false;
    if (!run->season.id)
        return true;
    if (!survey(run, err) || !find_losses(run, &losses, err))
        return false;
    if (!season_is_due(run, &losses))
        return store_changes(run, &losses, report, err);
    report->has_started_season = sync_start_season(run, err);
    report->store_failed = !report->has_started_season;
    return report->has_started_season;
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

static bool run_once(const struct sync *sync, struct sync_report *report, struct fault *err)
{
    *report = (struct sync_report){0};
    struct run run = {sync, .source = source_copy(sync->source), .began = clock_now()};
    bool ok = take_steps(&run, report, err);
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
    report->concerns = run.survey.concerns;
    ok = ok && keep_warning(&run, report, err);
    free(run.warning);
    survey_clear(&run.survey);
    parts_clear(&run.known);
    source_clear(&run.source);
    return ok;
}

bool sync_run(const struct sync *sync, struct sync_report *report, struct fault *err)
{
    bool ok = run_once(sync, report, err);
    if (!report->has_started_season)
        return ok;
    sync_report_clear(report);
    struct sync whole = *sync;
    whole.reread = NULL;
    ok = run_once(&whole, report, err);
    report->has_started_season = true;
    return ok;
}

void sync_report_log(const struct sync_report *report, enum log_level level)
{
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
