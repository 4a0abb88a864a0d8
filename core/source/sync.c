#include "core/source/sync.h"

#include "core/source/intake.h"
#include "core/source/wipe.h"

#include <inttypes.h>

/* A save that has lost chunks may be in the middle of being replaced. It is judged once it has
 * stayed the same for a moment, or after this many looks. */
#define CALM_TIME (500 * MILLISECOND)
enum {
    CALM_LOOKS_MAX = 20
};

static bool load_records(struct pass *pass, struct fault *err)
{
    const struct sync *sync = pass->sync;
    db_begin_read(sync->reader);
    world_newest(sync->reader, sync->map.text, &pass->world);
    pass->record = source_record_find(sync->reader, pass->world.id, sync->source->path,
                                      sync->source->layer.text);
    parts_list(sync->reader, pass->record.id, &pass->known);
    return db_end(sync->reader, err);
}

static bool look(struct pass *pass, struct fault *err)
{
    const struct source *source = pass->sync->source;
    survey_clear(&pass->survey);
    pass->report->kind = source_kind_of(source->path, pass->record.kind.text, err);
    return pass->report->kind && pass->report->kind->survey(source, &pass->survey, err);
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
    if (record->id && name_is(&record->kind, report->kind->id) &&
        record->is_paused == report->is_paused)
        return true;
    record->kind = name_of(report->kind->id);
    record->is_paused = report->is_paused;
    return writer_run(pass->sync->store->writer, save_record, pass, err);
}

struct retirement {
    const struct pass *pass;
    const struct part_record *part;
};

static void retire_part(void *context, struct txn *txn)
{
    const struct retirement *retirement = context;
    struct world world;
    if (pass_find_world(retirement->pass, txn, &world))
        part_retire(txn, &world, retirement->part->id);
}

static bool retire_vanished_parts(const struct pass *pass, struct fault *err)
{
    const part_records *known = &pass->known;
    bool *is_there = allocate_zeroed(known->count, sizeof *is_there), ok = true;
    list_each (part, &pass->survey.parts) {
        const struct part_record *record = parts_find(known, part->name);
        if (record)
            is_there[record - known->items] = true;
    }
    for (size_t i = 0; ok && i < known->count; i++)
        if (!is_there[i] && known->items[i].stamp)
            ok = writer_run(pass->sync->store->writer, retire_part,
                            &(struct retirement){pass, &known->items[i]}, err);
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

bool sync_run(const struct sync *sync, struct sync_report *report, struct fault *err)
{
    *report = (struct sync_report){0};
    struct pass pass = {.sync = sync, .report = report};
    bool is_readable = load_records(&pass, err) && look(&pass, err) && check_for_wipe(&pass, err);
    report->folders = pass.survey.folders;
    report->problems = pass.survey.problems;
    pass.survey.folders = pass.survey.problems = (text_list){0};
    bool ok = is_readable && update_record(&pass, err) &&
              (report->is_paused || (intake_run(&pass, err) && retire_vanished_parts(&pass, err)));
    if (report->is_paused)
        *list_add(&report->problems) = explain_pause(sync->source, sync->map.text);
    report->store_failed = is_readable && !ok;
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
    text_list_clear(&report->problems);
    text_list_clear(&report->folders);
}
