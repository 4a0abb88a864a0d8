#include "core/sync/part_reader.h"

#include "core/base/parallel.h"
#include "core/players/game_files.h"
#include "core/store/markers/markers.h"
#include "core/sync/background.h"
#include "core/sync/patch_queue.h"
#include "core/sync/verdict.h"

#include <pthread.h>
#include <sys/param.h>

/* What a game has just saved is read at once, and only longer work steps aside. */
#define FOREGROUND_TIME (150 * MILLISECOND)

enum {
    FEW_MARKERS = 16
};

struct part_reader {
    const struct run *run;
    struct area area;
    part_list parts;
    size_t first;    /* The parts before it have been read. */
    micros deadline; /* A reread begins no part after it. */
    micros foreground_end;
    struct background *backgrounds[PARALLEL_MAX]; /* Each lane makes its own. */
    struct patch_queue *queue;
    struct sync_report *report; /* belongs to the part whose turn it is */
    pthread_mutex_t lock;       /* The lock guards the run's reader, and the foci. */
    focus_list foci;
};

/* One part being read. Its latest patch is held back, to go with the stamp if it is the last. */
struct reading {
    struct sink sink;
    struct part_reader *reader;
    const struct part *part;
    const struct part_record *record; /* or NULL */
    size_t turn;
    int lane;
    struct patch held;
};

static bool is_unchanged(const struct part *part, const struct part_record *record)
{
    return record && record->stamp == part->stamp;
}

static bool is_confined(const struct reading *reading)
{
    const struct reread_scope *reread = reading->reader->run->sync->reread;
    return reread && reread->writes_only_layers && is_unchanged(reading->part, reading->record);
}

static int64_t stamp_text(int64_t stamp, const char *text)
{
    return stamp_mix(stamp, text, text ? strlen(text) + 1 : 0);
}

static int64_t stamp_roster(const struct part_result *result)
{
    int64_t stamp = 0;
    list_each (player, &result->players) {
        stamp = stamp_text(stamp_text(stamp_text(stamp, NULL), player->id), player->name);
        list_each (ally, &player->allies)
            stamp = stamp_text(stamp, *ally);
    }
    list_each (title, &result->titles)
        stamp = stamp_text(stamp_text(stamp, title->layer.text), title->text);
    return stamp;
}

/* If the comparison fails, the writer makes it again, and reports that. */
static void narrow_to_changes(struct reading *reading, struct part_result *result)
{
    struct part_reader *reader = reading->reader;
    const struct part_record *record = reading->record;
    if (!record || !record->stamp || reader->run->sync->reread ||
        result->markers.count <= FEW_MARKERS)
        return;
    struct db *db = reader->run->sync->reader->db;
    struct fault ignored;
    pthread_mutex_lock(&reader->lock);
    db_begin_read(db);
    struct marker_difference difference = markers_compare_part(db, record->id, &result->markers);
    bool is_any_back = files_bring_back_player(db, &reader->run->season, &difference.changed);
    result->is_difference = db_end(db, &ignored);
    pthread_mutex_unlock(&reader->lock);
    result->gone = difference.gone;
    marker_list_clear(result->is_difference ? &result->markers : &difference.changed);
    if (result->is_difference)
        result->markers = difference.changed;
    result->has_same_roster =
        result->is_difference && !is_any_back && result->roster == record->roster;
    if (!result->has_same_roster)
        return;
    sink_clear(&(struct sink){.titles = result->titles, .players = result->players});
    result->titles = (title_list){0};
    result->players = (known_players){0};
}

static struct part_result take_result(struct reading *reading)
{
    struct sink *sink = &reading->sink;
    const struct run *run = reading->reader->run;
    int64_t held = !run->kind->only_grows ? !reading->part->is_blank
                   : sink->is_unchanged   ? reading->record->held
                                          : sink->held;
    struct part_result result = {reading->part, sink->fingerprints,
                                 sink->markers, sink->titles,
                                 sink->players, run_saved_at(run, reading->part),
                                 held,          .is_unchanged = sink->is_unchanged};
    sink->fingerprints = (struct buffer){0};
    sink->markers = (marker_list){0};
    sink->titles = (title_list){0};
    sink->players = (known_players){0};
    result.roster = stamp_roster(&result);
    narrow_to_changes(reading, &result);
    return result;
}

/* Land that was read after the game began another world is not this season's. */
static void check_world(const struct part_reader *reader)
{
    struct fault fault;
    if (run_has_same_world(reader->run))
        return;
    fault_set(&fault, FAULT_CONFLICT, "%s is being replaced", reader->run->source.path);
    patch_queue_fail(reader->queue, &fault);
}

static void send_held(struct reading *reading, bool is_read_whole)
{
    const struct part_reader *reader = reading->reader;
    const struct part_record *record = reading->record;
    struct patch_write write = {reader->run, reading->held, reader->area, is_confined(reading),
                                .fills_shared =
                                    !record || !record->stamp || reader->run->sync->reread};
    write.rolls_back = reader->run->kind->only_grows && record && write.patch.layer.text[0] &&
                       (reading->sink.held < record->held ||
                        run_saved_at(reader->run, reading->part) < record->saved_at);
    reading->held = (struct patch){0};
    if (write.patch.chunks.count || write.patch.replaced.count)
        check_world(reader);
    if (is_read_whole)
        write.result = take_result(reading);
    bool outdates = record && !is_read_whole && !is_unchanged(reading->part, record);
    patch_queue_add(reader->queue,
                    (struct patch_source){reading->part, reading->turn, reading->sink.progress,
                                          outdates ? record->id : 0},
                    write);
}

static bool take_patch(struct sink *sink, struct patch *patch, struct fault *err)
{
    struct reading *reading = CONTAINER(sink, struct reading, sink);
    if (reading->held.layer.text[0])
        send_held(reading, false);
    reading->held = *patch;
    return patch_queue_check_going(reading->reader->queue, err);
}

/* A part that has moved or shrunk loses the chunks that it no longer covers. */
static bool erase_uncovered(struct reading *reading, struct fault *err)
{
    const struct part_record *record = reading->record;
    struct area now = area_align(reading->part->area, CHUNK_SHIFT);
    if (!record || record->is_gone || !record->layer.text[0] || area_contains(now, record->area))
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

/* Gives the part's area together with the one that it had before, which it may have to give up. */
static struct area reach_of(const struct part *part, const struct part_record *record)
{
    return record ? area_unite(record->area, part->area) : part->area;
}

/* If they cannot be loaded, the part is simply read whole. */
static void load_fingerprints(struct reading *reading)
{
    struct db *db = reading->reader->run->sync->reader->db;
    struct fault ignored;
    pthread_mutex_lock(&reading->reader->lock);
    part_load_fingerprints(db, reading->record->id, &reading->sink.old_fingerprints);
    db_end(db, &ignored);
    pthread_mutex_unlock(&reading->reader->lock);
}

static bool read_markers(struct reading *reading, struct fault *err)
{
    struct part_reader *reader = reading->reader;
    bool ok = reading->part->read(&reader->run->source, reading->part, &reading->sink, err);
    pthread_mutex_lock(&reader->lock);
    part_order_note_markers(&reading->sink.markers, &reader->foci);
    pthread_mutex_unlock(&reader->lock);
    return ok;
}

static bool read_land(struct reading *reading, struct fault *err)
{
    struct part_reader *reader = reading->reader;
    struct background **background = &reader->backgrounds[reading->lane];
    if (!*background)
        *background = background_new(reader->foreground_end);
    return background_read(*background, &reader->run->source, reading->part, &reading->sink, err);
}

static bool read_into_queue(struct reading *reading, struct fault *err)
{
    const struct part_reader *reader = reading->reader;
    const struct run *run = reader->run;
    if (reading->record && !run->sync->reread)
        load_fingerprints(reading);
    if (!patch_queue_check_going(reader->queue, err) ||
        !(part_is_land(reading->part) ? read_land(reading, err) : read_markers(reading, err)) ||
        (!run->kind->only_grows && !erase_uncovered(reading, err)))
        return false;
    send_held(reading, !is_confined(reading) &&
                           area_contains(reader->area, reach_of(reading->part, reading->record)));
    return true;
}

static void report_part(const struct reading *reading, const struct fault *error)
{
    struct sync_report *report = reading->reader->report;
    struct fault ignored;
    sink_copy_warnings(&reading->sink, reading->part, &report->warnings);
    if (reading->reader->run->sync->reread)
        *list_add(&report->parts_done) = text_copy(reading->part->name);
    if (!error)
        report->parts_read++;
    else if (patch_queue_check_going(reading->reader->queue, &ignored))
        *list_add(&report->errors) = text_copy(error->message);
    report->was_busy |= error && error->kind == FAULT_BUSY;
}

static void read_part(void *context, size_t item, int lane)
{
    struct part_reader *reader = context;
    const struct sync *sync = reader->run->sync;
    item += reader->first;
    const struct part *part = reader->parts.items[item];
    struct reading reading = {
        {.area = reader->area, .take = take_patch},  reader,       part,
        parts_find(&reader->run->known, part->name), .turn = item, .lane = lane};
    bool is_late = sync->reread && item && clock_now() >= reader->deadline;
    struct fault error;
    bool ok = is_late || read_into_queue(&reading, &error);
    patch_queue_await_turn(reader->queue, item);
    if (is_late)
        reader->report->is_unfinished = true;
    else
        report_part(&reading, ok ? NULL : &error);
    patch_queue_end_turn(reader->queue, part);
    patch_clear(&reading.held);
    buffer_clear(&reading.sink.old_fingerprints);
    sink_clear(&reading.sink);
}

/* Every player's part of a save fills the main layer too. */
static bool fills_any(const struct run *run, const struct part *part,
                      const struct layer_list *layers)
{
    return !part_is_land(part) || layer_list_has(layers, part->layer.text) ||
           (run->kind->only_grows && layer_list_has(layers, run->source.layer.text));
}

static bool is_wanted(const struct part_reader *reader, const struct part *part)
{
    const struct sync *sync = reader->run->sync;
    const struct part_record *record = parts_find(&reader->run->known, part->name);
    if (!sync->reread)
        return !is_unchanged(part, record);
    return !part_is_being_uploaded(reader->run, part) &&
           !area_is_empty(area_intersect(reader->area, reach_of(part, record))) &&
           (!sync->reread->reads_only_layers ||
            fills_any(reader->run, part, sync->reread->layers)) &&
           !text_list_has_sorted(sync->parts_done, part->name);
}

micros slice_end(micros slice, micros run_began, micros now)
{
    return now + (slice ? MAX(slice, now - run_began) : 0);
}

bool parts_read(const struct run *run, struct sync_report *report, struct fault *err)
{
    struct part_reader reader = {run, run_area(run), .report = report,
                                 .lock = PTHREAD_MUTEX_INITIALIZER};
    list_each (part, &run->survey.parts)
        if (is_wanted(&reader, part))
            *list_add(&reader.parts) = part;
    reader.deadline = slice_end(run->sync->slice, run->began, clock_now());
    report->parts_unchanged = run->survey.parts.count - reader.parts.count;
    reader.queue = patch_queue_new(run, &reader.parts);
    if (part_order_is_free(run, &reader.parts)) {
        size_t leading = part_order_lead_with_markers(&reader.parts);
        parallel_for(leading, 1, read_part, &reader);
        reader.first = leading;
        part_order_lead_with_foci(run, &reader.parts, leading, &reader.foci);
    }
    reader.foreground_end =
        clock_now() + (run->sync->parts_done && run->sync->parts_done->count ? 0 : FOREGROUND_TIME);
    parallel_for(reader.parts.count - reader.first, 1, read_part, &reader);
    free(reader.parts.items);
    free(reader.foci.items);
    bool ok = patch_queue_finish(reader.queue, report, err);
    for (size_t lane = 0; lane < COUNT(reader.backgrounds); lane++)
        background_free(reader.backgrounds[lane]);
    return ok;
}
