#include "core/sync/run.h"

#include "core/source/kinds.h"
#include "core/sync/style.h"

static bool load_records(struct run *run, bool is_located, struct fault *err)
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
    const struct source_kind *kind = run->record.id || !is_located || !sync->may_have_moved
                                         ? NULL
                                         : source_kind_of(source->path, "", &ignored);
    if (kind)
        run->record = source_record_find_moved(db, run->season.id, kind->id, source->layer.text);
    run->warning = source_warning_load(db, run->record.id);
    parts_list(db, run->record.id, &run->known);
    style_recall(run);
    return db_end(db, err);
}

bool run_open(struct run *run, const struct sync *sync, struct fault *err)
{
    *run = (struct run){sync, .source = source_copy(sync->source), .began = clock_now()};
    bool is_located = source_locate(&run->source, err);
    return load_records(run, is_located, err) && is_located &&
           (!run->season.id || run_survey(run, err));
}

static struct identity identify(const struct run *run, struct fault *fault)
{
    struct identity identity = {0};
    *fault = (struct fault){0};
    bool ok = run->kind->identify && run->kind->identify(&run->source, &identity, fault);
    return ok ? identity : (struct identity){0};
}

bool run_survey(struct run *run, struct fault *err)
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
    if (!kind || !kind->survey(source, &run->survey, err))
        return false;
    run->identity = identify(run, &run->identity_fault);
    return true;
}

void run_close(struct run *run)
{
    free(run->warning);
    survey_clear(&run->survey);
    parts_clear(&run->known);
    source_clear(&run->source);
}

bool run_find_season(const struct run *run, struct txn *txn, struct season *season)
{
    return (season_followed(txn->db, run->sync->map.text, season) &&
            season->id == run->season.id) ||
           db_fail(txn->db, FAULT_CONFLICT, "the map went on to another season meanwhile");
}

bool run_check_record(const struct run *run, struct txn *txn)
{
    struct season season;
    return run_find_season(run, txn, &season) &&
           (source_standing_load(txn->db, run->record.id) == run->record.standing ||
            db_fail(txn->db, FAULT_CONFLICT, "the source got another standing meanwhile"));
}

static char *describe_options(const struct run *run)
{
    const json_t *options = run->sync->source->options;
    return options ? must(json_dumps(options, JSON_SORT_KEYS)) : text_copy("{}");
}

int64_t run_save_record(const struct run *run, struct txn *txn, const struct source_record *record)
{
    if (!run_check_record(run, txn))
        return 0;
    int64_t id = source_record_save(txn->db, run->season.id, run->source.path,
                                    run->source.layer.text, record);
    char *options = describe_options(run);
    source_options_save(txn->db, id, options);
    free(options);
    return id;
}

struct source_record run_identified_record(const struct run *run)
{
    struct source_record record = run->record;
    if (record.identity.id[0] && !text_equal(record.identity.id, run->identity.id))
        memcpy(record.former_id, record.identity.id, sizeof record.former_id);
    record.identity = run->identity;
    record.pause = PAUSE_NONE;
    record.paused_stamp = 0;
    return record;
}

bool run_has_same_world(const struct run *run)
{
    struct fault ignored;
    if (!run->identity.id[0] && !run->identity.clock)
        return true;
    struct identity now = identify(run, &ignored);
    return identity_compare(&run->identity, &now) == WORLD_IS_SAME;
}

int64_t run_saved_at(const struct run *run, const struct part *part)
{
    int64_t time = run->kind->saved_at && part_is_land(part) ? run->kind->saved_at(part) : 0;
    return time ? time : part->modified / SECOND;
}

int64_t run_options_stamp(const struct run *run)
{
    const struct source *source = run->sync->source;
    double floor[] = {source->floor.low, source->floor.high};
    char *text = describe_options(run);
    int64_t stamp = stamp_mix(stamp_mix(0, floor, sizeof floor), text, strlen(text));
    free(text);
    return stamp;
}
