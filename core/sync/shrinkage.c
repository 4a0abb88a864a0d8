#include "core/sync/shrinkage.h"

#include "core/base/parallel.h"
#include "core/store/pages/pages.h"
#include "core/sync/vanished.h"

#include <pthread.h>
#include <sys/param.h>

/* A trial counts the stored chunks that a changed part still gives, and those that it takes. */
struct trial {
    struct sink sink;
    struct count *count;
    const struct part *part;
    const struct part_record *record;
    int64_t had, kept, taken, lost;
};

struct count {
    const struct run *run;
    LIST(struct trial) trials;
    pthread_mutex_t lock; /* The lock guards the reader. */
};

static struct db *begin_reading(struct count *count)
{
    pthread_mutex_lock(&count->lock);
    db_begin_read(count->run->sync->reader->db);
    return count->run->sync->reader->db;
}

/* A damaged page is for the run itself to report, where it writes. */
static void end_reading(struct count *count)
{
    struct fault ignored;
    db_end(count->run->sync->reader->db, &ignored);
    pthread_mutex_unlock(&count->lock);
}

/* Another world may grow over the same places during a pause, so then only equal chunks are back.
 */
static bool compare_patch(struct sink *sink, struct patch *patch, struct fault *err)
{
    struct trial *trial = CONTAINER(sink, struct trial, sink);
    const struct run *run = trial->count->run;
    struct db *db = begin_reading(trial->count);
    struct layer layer = layer_find(db, &run->season, patch->layer.text);
    int64_t left_out = -(int64_t)patch->spared.count;
    list_each (area, &patch->replaced)
        left_out += pages_count_chunks(db, &layer, *area);
    list_each (chunk, &patch->chunks) {
        struct chunk stored = {.x = chunk->x, .y = chunk->y};
        pages_read(db, run->sync->reader->codec, &layer, 0, chunk_image(&stored));
        if (chunk_is_absent(&stored))
            continue;
        left_out--;
        bool is_kept = run->record.pause
                           ? !memcmp(stored.pixels, chunk->pixels, sizeof stored.pixels)
                           : !chunk_is_absent(chunk);
        (*(is_kept ? &trial->kept : &trial->taken))++;
    }
    trial->taken += MAX(left_out, 0);
    end_reading(trial->count);
    patch_clear(patch);
    return run_check_going(run, err);
}

static void try_part(void *context, size_t item, int lane)
{
    (void)lane;
    struct count *count = context;
    const struct run *run = count->run;
    struct trial *trial = &count->trials.items[item];
    part_load_fingerprints(begin_reading(count), trial->record->id, &trial->sink.old_fingerprints);
    end_reading(count);
    struct fault ignored; /* Reading the part for real will report it. */
    if (!run_check_going(run, &ignored) ||
        !trial->part->read(&run->source, trial->part, &trial->sink, &ignored))
        trial->lost = run->record.pause ? trial->had : 0;
    else if (!trial->sink.is_unchanged)
        trial->lost = run->kind->only_grows ? MAX(trial->had - trial->kept, 0) : trial->taken;
    buffer_clear(&trial->sink.old_fingerprints);
    sink_clear(&trial->sink);
}

static int64_t chunks_of(const struct run *run, const struct layer *main,
                         const struct part_record *record)
{
    if (!record->layer.text[0] || record->is_gone)
        return 0;
    return run->kind->only_grows ? record->held
                                 : pages_count_chunks(run->sync->reader->db, main, record->area);
}

/* Other options may hide most of the land, at the operator's own wish. */
static int64_t plan_trials(struct count *count, const struct layer *main)
{
    const struct run *run = count->run;
    int64_t at_stake = 0;
    if (run->record.options != run_options_stamp(run) && !run->record.pause)
        return 0;
    list_each (part, &run->survey.parts) {
        const struct part_record *record = parts_find(&run->known, part->name);
        int64_t had = record && record->stamp != part->stamp ? chunks_of(run, main, record) : 0;
        if (had)
            *list_add(&count->trials) = (struct trial){
                {.area = AREA_EVERYWHERE, .take = compare_patch}, count, part, record, .had = had};
        at_stake += had;
    }
    return at_stake;
}

/* Losses that follow each other count together. */
static int64_t count_whole(const struct run *run, const struct layer *main)
{
    struct db *db = run->sync->reader->db;
    struct season before = run->season;
    before.moment = source_loss_moment(db, run->record.id);
    return MAX(main->chunks, layer_find(db, &before, main->name.text).chunks);
}

bool shrinkage_is_most(const struct run *run, bool *is_most, struct fault *err)
{
    struct count count = {run, .lock = PTHREAD_MUTEX_INITIALIZER};
    struct layer main = layer_find(begin_reading(&count), &run->season, run->source.layer.text);
    /* Players share land, so one whose file goes may leave all of it with the others. */
    int64_t held = run->kind->only_grows ? 0 : main.chunks, lost = 0;
    if (run->kind->only_grows)
        list_each (record, &run->known)
            held += chunks_of(run, &main, record);
    record_list vanished = vanished_parts(run);
    list_each (record, &vanished)
        lost += chunks_of(run, &main, *record);
    free(vanished.items);
    int64_t at_stake = plan_trials(&count, &main), whole = count_whole(run, &main);
    end_reading(&count);

    if (2 * (held - lost) >= whole ? 2 * (held - lost - at_stake) < whole : !lost)
        parallel_for(count.trials.count, 1, try_part, &count);
    list_each (trial, &count.trials)
        lost += trial->lost;
    free(count.trials.items);
    *is_most = lost && 2 * (held - lost) < whole;
    return run_check_going(run, err);
}
