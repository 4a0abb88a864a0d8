#include "core/sync/losses.h"

#include "core/base/parallel.h"
#include "core/sync/inventory.h"
#include "core/sync/vanished.h"

/* A changed part gave chunks before, and has another stamp now. */
struct changed_part {
    struct sink sink;
    const struct run *run;
    const struct part *part;
    const struct part_record *record;
    struct inventory inventory;
    bool is_readable;
};

static bool list_patch(struct sink *sink, struct patch *patch, struct fault *err)
{
    struct changed_part *changed = CONTAINER(sink, struct changed_part, sink);
    list_each (chunk, &patch->chunks)
        inventory_add(&changed->inventory, chunk);
    patch_clear(patch);
    return run_check_going(changed->run, err);
}

static void take_inventory(void *parts, size_t item, int lane)
{
    (void)lane;
    struct changed_part *changed = (struct changed_part *)parts + item;
    struct fault ignored; /* Reading the part for real will report it. */
    changed->is_readable =
        run_check_going(changed->run, &ignored) &&
        changed->part->read(&changed->run->source, changed->part, &changed->sink, &ignored);
    inventory_sort(&changed->inventory);
    buffer_clear(&changed->sink.old_fingerprints);
    sink_clear(&changed->sink);
}

static bool is_as_it_was(const struct changed_part *changed)
{
    return changed->is_readable &&
           (changed->sink.is_unchanged ||
            (int64_t)changed->inventory.digest == changed->record->totals.digest);
}

/* After a wipe another world may grow over the same places, so then only the very same content
 * counts, as when a backup is put back. Before, a half-written file gets the benefit of doubt. */
static struct overlap still_held(const struct run *run, const struct changed_part *changed)
{
    const struct part_record *record = changed->record;
    if (run->record.is_paused && !is_as_it_was(changed))
        return (struct overlap){0};
    if (!changed->is_readable || changed->sink.is_unchanged)
        return (struct overlap){record->totals.held, record->totals.held};
    struct inventory given = {0};
    inventory_load_given(run->sync->reader->db, record->id, &given);
    struct overlap overlap = inventory_overlap(&given, &changed->inventory);
    inventory_clear(&given);
    return overlap;
}

/* Players share land, so the file of one who leaves takes fewer chunks away than it held. */
static bool cover_half(const struct run *run, const record_list *intact)
{
    struct inventory chunks = {0};
    list_each (record, intact)
        inventory_load_given(run->sync->reader->db, (*record)->id, &chunks);
    size_t covered = inventory_count_places(&chunks);
    if (covered)
        list_each (record, &run->known)
            inventory_load_given(run->sync->reader->db, record->id, &chunks);
    bool is_half = covered && 2 * covered >= inventory_count_places(&chunks);
    inventory_clear(&chunks);
    return is_half;
}

static int64_t note_held(record_list *intact, const struct part_record *record, int64_t held)
{
    if (held == record->totals.given)
        *list_add(intact) = record;
    return held;
}

bool save_losses(const struct run *run, struct losses *losses, struct fault *err)
{
    int64_t given = 0, held_before = 0, held = 0;
    list_each (record, &run->known) {
        given += record->totals.given;
        held_before += record->totals.held;
    }
    LIST(struct changed_part) changed_parts = {0};
    record_list intact = {0};
    list_each (part, &run->survey.parts) {
        const struct part_record *record = parts_find(&run->known, part->name);
        if (record && record->stamp == part->stamp)
            held += note_held(&intact, record, record->totals.held);
        else if (record && record->totals.given)
            *list_add(&changed_parts) = (struct changed_part){
                {.area = AREA_EVERYWHERE, .take = list_patch}, run, .part = part, .record = record};
    }
    int64_t alike = held;
    losses->may_be_same_world = held;
    list_each (changed, &changed_parts)
        part_load_fingerprints(run->sync->reader->db, changed->record->id,
                               &changed->sink.old_fingerprints);
    db_reset_statements(run->sync->reader->db); /* No snapshot is held while files are read. */
    parallel_for(changed_parts.count, 1, take_inventory, changed_parts.items);

    db_begin_read(run->sync->reader->db);
    list_each (changed, &changed_parts) {
        struct overlap overlap = still_held(run, changed);
        held += note_held(&intact, changed->record, overlap.held);
        alike += overlap.alike;
        losses->may_be_same_world |= is_as_it_was(changed) || !changed->is_readable;
        inventory_clear(&changed->inventory);
    }
    free(changed_parts.items);
    losses->may_go_on = held < held_before || is_repainted(held, alike);
    losses->are_wipe =
        is_repainted(held, alike) || ((held < held_before || run->record.is_paused) &&
                                      2 * held < given && !cover_half(run, &intact));
    free(intact.items);
    return db_end(run->sync->reader->db, err);
}
