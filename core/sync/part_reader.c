#include "core/sync/part_reader.h"

#include "core/base/hash_table.h"
#include "core/base/log.h"
#include "core/base/parallel.h"
#include "core/base/thread.h"
#include "core/sync/patch_writer.h"

#include <inttypes.h>

/* Two of the writer's groups, so that one is decoded while the other is stored. */
enum {
    PARCELS_IN_FLIGHT = 2 * WRITER_BULKY_MAX
};

#define GATHERING_TIME (500 * MILLISECOND)
#define PROGRESS_INTERVAL (2 * SECOND)

struct intake {
    const struct pass *pass;
    struct area area;
    LIST(const struct part *) parts;

    pthread_mutex_t lock; /* guards everything below, the report and the reader */
    pthread_cond_t moved;
    size_t turn; /* the part whose patches may go to the writer */
    int in_flight;
    /* Each commit stores the coarse levels anew, so parcels go to the writer in groups. */
    struct write_job *gathered;
    int gathered_count;
    micros gathering_end;
    int64_t chunks;
    micros next_progress;
    struct fault fault; /* ends the pass */
};

struct parcel {
    struct write_job job;
    struct intake *intake;
    struct delivery delivery;
    int64_t outdated; /* the id of a part whose memo no longer tells what is stored, or 0 */
    int64_t changed;
};

/* One part being read. Its latest patch is held back, to go with the stamp if it is the last. */
struct reading {
    struct sink sink;
    struct intake *intake;
    size_t turn;
    bool is_first, is_confined;
    int64_t changed_id; /* the part's, if it has changed since it was last read whole */
    struct patch held;
    struct tally tally;
};

static bool check_going(struct intake *intake, struct fault *err)
{
    pthread_mutex_lock(&intake->lock);
    if (!intake->fault.kind && pass_is_stopping(intake->pass))
        fault_set(&intake->fault, FAULT_BUSY, "chunkmap is stopping");
    bool going = !intake->fault.kind;
    if (!going)
        *err = intake->fault;
    pthread_mutex_unlock(&intake->lock);
    return going;
}

/* Nothing follows a failed patch, so that no stamp is stored over a gap. */
static void apply_parcel(struct write_job *job, struct txn *txn)
{
    struct parcel *parcel = CONTAINER(job, struct parcel, job);
    struct fault ignored;
    parcel->changed = 0;
    if (!check_going(parcel->intake, &ignored))
        return;
    if (parcel->outdated)
        part_save_memo(txn, parcel->outdated, &(struct buffer){0});
    parcel->changed = delivery_apply(&parcel->delivery, txn);
}

static void finish_parcel(struct write_job *job)
{
    struct parcel *parcel = CONTAINER(job, struct parcel, job);
    struct intake *intake = parcel->intake;
    delivery_clear(&parcel->delivery);
    pthread_mutex_lock(&intake->lock);
    if (job->fault.kind && !intake->fault.kind)
        intake->fault = job->fault;
    intake->pass->report->changed += parcel->changed;
    intake->in_flight--;
    pthread_cond_broadcast(&intake->moved);
    pthread_mutex_unlock(&intake->lock);
    free(parcel);
}

static void show_progress(struct intake *intake, double share_of_part)
{
    if (clock_now() < intake->next_progress)
        return;
    intake->next_progress = clock_now() + PROGRESS_INTERVAL;
    log_info("reading %s: %.0f%%, %" PRId64 " chunks so far", intake->pass->sync->source->path,
             100 * ((double)intake->turn + share_of_part) / (double)intake->parts.count,
             intake->chunks);
}

static void submit_gathered(struct intake *intake)
{
    writer_submit_all(intake->pass->sync->store->writer, intake->gathered);
    intake->gathered = NULL;
    intake->gathered_count = 0;
    intake->gathering_end = clock_now() + GATHERING_TIME;
}

static void send_held(struct reading *reading, const struct part *finished)
{
    struct intake *intake = reading->intake;
    struct parcel *parcel = NEW(struct parcel);
    parcel->job =
        (struct write_job){.apply = apply_parcel, .done = finish_parcel, .is_bulky = true};
    parcel->intake = intake;
    parcel->outdated = finished ? 0 : reading->changed_id;
    parcel->delivery =
        (struct delivery){.pass = intake->pass,
                          .patch = reading->held,
                          .area = intake->area,
                          .is_confined = reading->is_confined,
                          .fills_shared = reading->is_first || intake->pass->sync->forced,
                          .finished = finished};
    reading->held = (struct patch){0};
    if (finished) {
        tally_sort(&reading->tally);
        parcel->delivery.tally = reading->tally;
        parcel->delivery.notes = (struct sink){.fingerprints = reading->sink.fingerprints,
                                               .markers = reading->sink.markers,
                                               .titles = reading->sink.titles};
        reading->tally = (struct tally){0};
        reading->sink.fingerprints = (struct buffer){0};
        reading->sink.markers = (marker_list){0};
        reading->sink.titles = (title_list){0};
    }

    pthread_mutex_lock(&intake->lock);
    while (intake->turn != reading->turn || intake->in_flight == PARCELS_IN_FLIGHT)
        pthread_cond_wait(&intake->moved, &intake->lock);
    intake->in_flight++;
    intake->chunks += (int64_t)parcel->delivery.patch.chunks.count;
    show_progress(intake, reading->sink.progress);
    DL_APPEND(intake->gathered, &parcel->job);
    if (++intake->gathered_count == WRITER_BULKY_MAX || clock_now() >= intake->gathering_end)
        submit_gathered(intake);
    pthread_mutex_unlock(&intake->lock);
}

static bool take_patch(struct sink *sink, struct patch *patch, struct fault *err)
{
    struct reading *reading = CONTAINER(sink, struct reading, sink);
    if (reading->held.layer.text[0])
        send_held(reading, NULL);
    reading->held = *patch;
    if (reading->intake->pass->report->kind->only_grows)
        list_each (chunk, &patch->chunks)
            tally_add(&reading->tally, chunk);
    return check_going(reading->intake, err);
}

/* A part that has moved or shrunk loses the chunks that it no longer covers. */
static bool give_up_ground(struct reading *reading, const struct part *part, struct fault *err)
{
    const struct part_record *record = parts_find(&reading->intake->pass->known, part->name);
    struct area now = area_align(part->area, CHUNK_SHIFT);
    if (!record || !record->layer.text[0] || area_contains(now, record->area))
        return true;
    struct area all = AREA_EVERYWHERE, before = area_align(record->area, CHUNK_SHIFT);
    struct area around[] = {{all.west, all.south, now.west, all.north},
                            {now.east, all.south, all.east, all.north},
                            {now.west, all.south, now.east, now.south},
                            {now.west, now.north, now.east, all.north}};
    struct patch patch = {.layer = record->layer};
    for (size_t i = 0; i < COUNT(around); i++)
        *list_add(&patch.replaced) = area_intersect(around[i], before);
    return take_patch(&reading->sink, &patch, err);
}

static void end_turn(struct reading *reading, const struct fault *error)
{
    struct intake *intake = reading->intake;
    struct sync_report *report = intake->pass->report;
    pthread_mutex_lock(&intake->lock);
    while (intake->turn != reading->turn)
        pthread_cond_wait(&intake->moved, &intake->lock);
    sink_copy_warnings(&reading->sink, intake->parts.items[reading->turn], &report->warnings);
    if (!error)
        report->parts_read++;
    else if (!intake->fault.kind)
        *list_add(&report->errors) = text_copy(error->message);
    report->was_busy |= error && error->kind == FAULT_BUSY;
    intake->turn++;
    pthread_cond_broadcast(&intake->moved);
    pthread_mutex_unlock(&intake->lock);
}

/* With the ground that it had before, which it may have to give up. */
static struct area ground_of(const struct intake *intake, const struct part *part)
{
    const struct part_record *record = parts_find(&intake->pass->known, part->name);
    return record ? area_unite(record->area, part->area) : part->area;
}

/* Without one, the part is simply read whole. */
static void load_memo(struct intake *intake, const struct part_record *record, struct buffer *memo)
{
    struct fault ignored;
    pthread_mutex_lock(&intake->lock);
    part_load_memo(intake->pass->sync->reader->db, record->id, memo);
    db_end(intake->pass->sync->reader->db, &ignored);
    pthread_mutex_unlock(&intake->lock);
}

static void read_part(void *context, size_t item, int lane)
{
    (void)lane;
    struct intake *intake = context;
    const struct pass *pass = intake->pass;
    const struct part *part = intake->parts.items[item];
    const struct part_record *record = parts_find(&pass->known, part->name);
    struct reading reading = {.sink = {.area = intake->area, .take = take_patch},
                              .intake = intake,
                              .turn = item,
                              .is_first = !record || !record->stamp,
                              .is_confined = pass->sync->is_confined && record &&
                                             record->stamp == part->stamp};
    if (record && record->stamp != part->stamp)
        reading.changed_id = record->id;
    if (record && !pass->sync->forced)
        load_memo(intake, record, &reading.sink.old_fingerprints);
    struct fault error;
    bool ok =
        check_going(intake, &error) && part->read(pass->sync->source, part, &reading.sink, &error);
    if (ok && !pass->report->kind->only_grows)
        ok = give_up_ground(&reading, part, &error);
    if (ok)
        send_held(&reading,
                  !reading.is_confined && area_contains(intake->area, ground_of(intake, part))
                      ? part
                      : NULL);
    end_turn(&reading, ok ? NULL : &error);
    patch_clear(&reading.held);
    free(reading.tally.positions.items);
    buffer_clear(&reading.sink.old_fingerprints);
    sink_clear(&reading.sink);
}

static bool is_wanted(const struct intake *intake, const struct part *part)
{
    if (intake->pass->sync->forced)
        return !area_is_empty(area_intersect(intake->area, ground_of(intake, part)));
    const struct part_record *record = parts_find(&intake->pass->known, part->name);
    return !record || record->stamp != part->stamp;
}

bool intake_run(const struct pass *pass, struct fault *err)
{
    struct intake intake = {.pass = pass,
                            .area = pass_area(pass),
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .moved = PTHREAD_COND_INITIALIZER,
                            .gathering_end = clock_now() + GATHERING_TIME,
                            .next_progress = clock_now() + PROGRESS_INTERVAL / 2};
    list_each (part, &pass->survey.parts)
        if (is_wanted(&intake, part))
            *list_add(&intake.parts) = part;
    pass->report->parts_unchanged = pass->survey.parts.count - intake.parts.count;
    parallel_for(intake.parts.count, 1, read_part, &intake);

    pthread_mutex_lock(&intake.lock);
    submit_gathered(&intake);
    while (intake.in_flight)
        pthread_cond_wait(&intake.moved, &intake.lock);
    pthread_mutex_unlock(&intake.lock);
    free(intake.parts.items);
    return check_going(&intake, err);
}
