/* The parts that changed are read on trial, and compared with the store. That is skipped where they
 * hold too little to matter, as in most runs over a large world. */
#include "core/sync/losses.h"

#include "core/base/parallel.h"
#include "core/store/pages/pages.h"
#include "core/sync/style.h"
#include "core/sync/vanished.h"

#include <pthread.h>
#include <sys/param.h>

/* These bits of a record's settings stand for the options that hide land. */
#define HIDING_BITS INT64_C(0xffffff)

struct comparison {
    const struct run *run;
    struct layer layer;
    LIST(const struct part *) parts;

    pthread_mutex_t lock; /* The lock guards everything below, and the reader. */
    int64_t lost, repainted;
    bool spares_a_part;
    struct fault fault;
};

struct trial {
    struct sink sink;
    struct comparison *comparison;
    bool differs;
};

static void begin_reading(struct comparison *comparison)
{
    pthread_mutex_lock(&comparison->lock);
    db_begin_read(comparison->run->sync->reader->db);
}

static void end_reading(struct comparison *comparison)
{
    db_end(comparison->run->sync->reader->db, &comparison->fault);
    pthread_mutex_unlock(&comparison->lock);
}

static bool compare_patch(struct sink *sink, struct patch *patch, struct fault *err)
{
    struct trial *trial = CONTAINER(sink, struct trial, sink);
    struct comparison *comparison = trial->comparison;
    struct reader *reader = comparison->run->sync->reader;
    int64_t lost = 0, repainted = 0, left_out = -(int64_t)patch->spared.count;
    begin_reading(comparison);
    list_each (area, &patch->replaced)
        left_out += pages_count_chunks(reader->db, &comparison->layer, *area);
    list_each (chunk, &patch->chunks) {
        struct chunk stored = {.x = chunk->x, .y = chunk->y};
        pages_read(reader->db, reader->codec, &comparison->layer, 0, chunk_image(&stored));
        bool is_equal = memcmp(&stored, chunk, sizeof stored) == 0;
        trial->differs |= !is_equal;
        if (chunk_is_absent(&stored))
            continue;
        left_out--;
        (*(chunk_is_absent(chunk) ? &lost : &repainted)) += !is_equal;
    }
    trial->differs |= left_out > 0;
    comparison->lost += lost + MAX(left_out, 0);
    comparison->repainted += repainted;
    end_reading(comparison);
    patch_clear(patch);
    return run_check_going(comparison->run, err);
}

static void compare_part(void *context, size_t item, int lane)
{
    (void)lane;
    struct comparison *comparison = context;
    const struct run *run = comparison->run;
    const struct part *part = comparison->parts.items[item];
    struct trial trial = {{.area = AREA_EVERYWHERE, .take = compare_patch},
                          .comparison = comparison};
    begin_reading(comparison);
    part_load_fingerprints(run->sync->reader->db, parts_find(&run->known, part->name)->id,
                           &trial.sink.old_fingerprints);
    bool has_chunks = pages_next(run->sync->reader->db, &comparison->layer, part->area, 0);
    end_reading(comparison);
    struct fault ignored; /* Reading the part for real will report it. */
    if (has_chunks && run_check_going(run, &ignored))
        part->read(&run->source, part, &trial.sink, &ignored);
    pthread_mutex_lock(&comparison->lock);
    comparison->spares_a_part |= has_chunks && !trial.differs;
    pthread_mutex_unlock(&comparison->lock);
    buffer_clear(&trial.sink.old_fingerprints);
    sink_clear(&trial.sink);
}

/* Lists the parts that changed, counts what vanished, and returns how many chunks the former hold.
 */
static int64_t find_changes(struct comparison *comparison)
{
    const struct run *run = comparison->run;
    struct db *db = run->sync->reader->db;
    comparison->layer = layer_find(db, &run->season, run->source.layer.text);
    record_list vanished = vanished_parts(run);
    list_each (record, &vanished)
        if (name_is(&(*record)->layer, run->source.layer.text))
            comparison->lost += pages_count_chunks(db, &comparison->layer, (*record)->area);
    free(vanished.items);
    list_each (part, &run->survey.parts) {
        const struct part_record *record = parts_find(&run->known, part->name);
        if (!record || !name_is(&part->layer, run->source.layer.text))
            continue;
        if (record->stamp != part->stamp)
            *list_add(&comparison->parts) = part;
        else if (!comparison->spares_a_part)
            comparison->spares_a_part = pages_next(db, &comparison->layer, part->area, 0);
    }
    if (!comparison->spares_a_part)
        return comparison->layer.chunks - comparison->lost;
    int64_t chunks = 0;
    list_each (part, &comparison->parts)
        chunks += pages_count_chunks(db, &comparison->layer, (*part)->area);
    return chunks;
}

static int64_t settings_of(const struct run *run)
{
    struct floor floor = run->source.floor; /* It may stand for the heights to draw. */
    int64_t hiding =
        floor.is_set ? stamp_mix(0, (double[]){floor.low, floor.high}, 2 * sizeof(double)) : 0;
    for (const struct source_option *const *option = run->kind->options; option && *option;
         option++) {
        const json_t *value = json_object_get(run->source.options, (*option)->key);
        if (!(*option)->hides_land || !value || option_is_default(*option, value))
            continue;
        char *text = must(json_dumps(value, JSON_ENCODE_ANY));
        hiding = stamp_mix(hiding, text, strlen(text));
        free(text);
    }
    return (run->survey.settings & ~HIDING_BITS) | (hiding & HIDING_BITS);
}

int64_t mirror_mixed_settings(const struct run *run)
{
    return (run->record.settings ? run->record.settings : settings_of(run)) | ~HIDING_BITS;
}

/* Gives the bits in which the settings differ from those of the last reading, if they are known. */
static int64_t changed_settings(const struct run *run)
{
    int64_t last = style_has_changed(run) ? mirror_mixed_settings(run) : run->record.settings;
    return last ? last ^ settings_of(run) : 0;
}

bool mirror_losses(const struct run *run, struct losses *losses, struct fault *err)
{
    const struct source_record *record = &run->record;
    struct comparison comparison = {run, .lock = PTHREAD_MUTEX_INITIALIZER};
    begin_reading(&comparison);
    int64_t at_stake = record->peak ? find_changes(&comparison) : 0,
            stored = comparison.layer.chunks;
    end_reading(&comparison);
    bool has_lost_parts = comparison.lost;
    /* New settings repaint a world, and a few may hide most of it, at the operator's own wish. */
    int64_t changed = changed_settings(run);
    if (record->is_paused ||
        (!(changed & HIDING_BITS) && 2 * (stored - comparison.lost - at_stake) < record->peak))
        parallel_for(comparison.parts.count, 1, compare_part, &comparison);
    free(comparison.parts.items);

    int64_t held = stored - comparison.lost, alike = held - comparison.repainted;
    /* Once it is paused, another world may grow over the same places. */
    losses->are_wipe = (comparison.lost && 2 * held < record->peak) ||
                       (!changed && is_repainted(held, alike)) ||
                       (record->is_paused && 2 * alike < stored);
    /* Parts lose a few chunks all the time, and that must not delay the map. */
    losses->may_go_on = has_lost_parts || losses->are_wipe;
    losses->may_be_same_world = comparison.spares_a_part || changed;
    /* A damaged page is for the run itself to report, where it writes. */
    if (!comparison.fault.kind || comparison.fault.kind == FAULT_DAMAGED)
        return true;
    *err = comparison.fault;
    return false;
}

struct source_record mirror_record(const struct run *run, int64_t chunks, bool has_read_all)
{
    struct source_record record = run->record;
    /* After a confirmed loss, the layer holds too much until all of the source has been read. */
    if (record.peak || has_read_all)
        record.peak = MAX(record.peak, chunks);
    if (!has_read_all)
        return record;
    if (changed_settings(run) & HIDING_BITS)
        record.peak = chunks;
    record.settings = settings_of(run);
    return record;
}
