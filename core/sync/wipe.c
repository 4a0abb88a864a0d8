#include "core/sync/wipe.h"

#include "core/base/parallel.h"

/* Playing repaints a small share of a save. If nearly all of one larger than this has other
 * colours, it is another world that happens to lie in the same places. */
enum {
    REPAINTABLE_CHUNKS = 1024,
    ALIKE_SHARE_INVERSE = 10
};

/* A part that gave chunks before and has changed since. */
struct recount {
    struct sink sink;
    const struct pass *pass;
    const struct part *part;
    const struct part_record *record;
    struct tally tally;
    bool is_readable;
};

typedef LIST(const struct part_record *) record_list;

static bool count_patch(struct sink *sink, struct patch *patch, struct fault *err)
{
    struct recount *recount = CONTAINER(sink, struct recount, sink);
    list_each (chunk, &patch->chunks)
        tally_add(&recount->tally, chunk);
    patch_clear(patch);
    return !pass_is_stopping(recount->pass) || fail(err, FAULT_BUSY, "chunkmap is stopping");
}

static void count_part(void *recounts, size_t item, int lane)
{
    (void)lane;
    struct recount *recount = (struct recount *)recounts + item;
    struct fault ignored; /* reading it for real will tell */
    recount->sink = (struct sink){.area = AREA_EVERYWHERE, .take = count_patch};
    recount->is_readable =
        !pass_is_stopping(recount->pass) &&
        recount->part->read(recount->pass->sync->source, recount->part, &recount->sink, &ignored);
    tally_sort(&recount->tally);
    sink_clear(&recount->sink);
}

/* After a wipe another world may grow over the same places, so then only the very same content
 * counts, as when a backup is put back. Before, a half-written file gets the benefit of doubt. */
static struct overlap still_held(const struct pass *pass, const struct recount *recount)
{
    const struct part_record *record = recount->record;
    if (!recount->is_readable)
        return pass->record.is_paused ? (struct overlap){0}
                                      : (struct overlap){record->held, record->held};
    if (pass->record.is_paused && (int64_t)recount->tally.digest != record->digest)
        return (struct overlap){0};
    return part_overlap(pass->sync->reader->db, record->id, &recount->tally);
}

/* Players share ground, so the file of one who leaves takes fewer chunks away than it held. */
static bool cover_half(const struct pass *pass, const record_list *intact)
{
    struct tally chunks = {0};
    list_each (record, intact)
        part_tally_given(pass->sync->reader->db, (*record)->id, &chunks);
    size_t covered = tally_count_places(&chunks);
    if (covered)
        list_each (record, &pass->known)
            part_tally_given(pass->sync->reader->db, record->id, &chunks);
    bool is_half = covered && 2 * covered >= tally_count_places(&chunks);
    free(chunks.positions.items);
    return is_half;
}

static int64_t note_held(record_list *intact, const struct part_record *record, int64_t held)
{
    if (held == record->given)
        *list_add(intact) = record;
    return held;
}

bool wipe_assess(const struct pass *pass, struct losses *losses, struct fault *err)
{
    int64_t given = 0, held_before = 0, held = 0;
    list_each (record, &pass->known) {
        given += record->given;
        held_before += record->held;
    }
    LIST(struct recount) recounts = {0};
    record_list intact = {0};
    list_each (part, &pass->survey.parts) {
        const struct part_record *record = parts_find(&pass->known, part->name);
        if (record && record->stamp == part->stamp)
            held += note_held(&intact, record, record->held);
        else if (record && record->given)
            *list_add(&recounts) = (struct recount){.pass = pass, .part = part, .record = record};
    }
    int64_t alike = held;
    parallel_for(recounts.count, 1, count_part, recounts.items);

    db_begin_read(pass->sync->reader->db);
    list_each (recount, &recounts) {
        struct overlap overlap = still_held(pass, recount);
        held += note_held(&intact, recount->record, overlap.held);
        alike += overlap.alike;
        free(recount->tally.positions.items);
    }
    free(recounts.items);
    bool is_repainted = held > REPAINTABLE_CHUNKS && alike * ALIKE_SHARE_INVERSE < held;
    losses->are_new = held < held_before || is_repainted;
    losses->are_wipe = is_repainted || ((losses->are_new || pass->record.is_paused) &&
                                        2 * held < given && !cover_half(pass, &intact));
    free(intact.items);
    return db_end(pass->sync->reader->db, err);
}
