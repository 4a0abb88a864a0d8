#include "core/sync/part_order.h"

#include <math.h>
#include <sys/param.h>

enum {
    FEW_PARTS = 8,
    /* A game's own files come before those of its players, of which the newest count. */
    FIRST_MARKER_PARTS = 4,
    NEWEST_MARKER_PARTS = 32,
    FOCI_MAX = 64,
    NEAR = 128, /* pixels */
};

struct ranked_part {
    const struct part *part;
    double rank;
    size_t position;
};

static int compare_ranks(const void *a, const void *b)
{
    const struct ranked_part *first = a, *second = b;
    if (first->rank != second->rank)
        return first->rank < second->rank ? -1 : 1;
    return first->position < second->position ? -1 : 1;
}

/* Moves at most `limit` parts of finite rank to `first`, lowest first, and returns their count. */
static size_t promote(part_list *parts, size_t first, size_t limit,
                      double (*rank)(const struct part *part, void *context), void *context)
{
    size_t count = parts->count - first, promoted = 0;
    struct ranked_part *ranked = allocate_zeroed(count + 1, sizeof *ranked);
    for (size_t i = 0; i < count; i++)
        ranked[i] = (struct ranked_part){parts->items[first + i],
                                         rank(parts->items[first + i], context), i};
    qsort(ranked, count, sizeof *ranked, compare_ranks);
    while (promoted < MIN(count, limit) && ranked[promoted].rank < INFINITY)
        promoted++;
    for (size_t i = promoted; i < count; i++)
        ranked[i].rank = INFINITY;
    qsort(ranked, count, sizeof *ranked, compare_ranks);
    for (size_t i = 0; i < count; i++)
        parts->items[first + i] = ranked[i].part;
    free(ranked);
    return promoted;
}

static double rank_markers(const struct part *part, void *seen)
{
    if (part_is_land(part))
        return INFINITY;
    return (*(size_t *)seen)++ < FIRST_MARKER_PARTS ? -INFINITY : -(double)part->modified;
}

/* A part that may have chunks anywhere has to keep its place among the others. */
bool part_order_is_free(const struct run *run, const part_list *parts)
{
    size_t land = 0;
    list_each (part, parts) {
        if (part_is_land(*part) && area_contains((*part)->area, AREA_EVERYWHERE))
            return false;
        land += part_is_land(*part);
    }
    return land > FEW_PARTS && run->kind->identify && !run->sync->reread;
}

size_t part_order_lead_with_markers(part_list *parts)
{
    size_t seen = 0;
    return promote(parts, 0, FIRST_MARKER_PARTS + NEWEST_MARKER_PARTS, rank_markers, &seen);
}

void part_order_note_markers(const marker_list *markers, focus_list *foci)
{
    list_each (marker, markers) {
        const struct marker_facts *facts = &(*marker)->facts;
        bool is_spawn = text_equal(facts->group, "spawns");
        if (is_spawn || (text_equal(facts->group, "players") && foci->count < FOCI_MAX))
            *list_add(foci) = (struct focus){facts->x, facts->y, is_spawn};
    }
}

struct ranking {
    const focus_list *foci;
    double scale;
};

/* The land under each focus comes before the land around any. */
static double rank_land(const struct part *part, void *context)
{
    const struct ranking *ranking = context;
    double rank = INFINITY;
    for (size_t i = 0; i < ranking->foci->count && part_is_land(part); i++) {
        struct focus focus = ranking->foci->items[i];
        double x = focus.x / ranking->scale, y = focus.y / ranking->scale,
               distance = fmax(fmax(part->area.west - x, x - part->area.east),
                               fmax(part->area.south - y, y - part->area.north));
        if (distance <= NEAR)
            rank = fmin(rank,
                        (distance > 0 ? 2 * FOCI_MAX : 0) + (focus.is_spawn ? 0 : 1. + (double)i));
    }
    return rank;
}

void part_order_lead_with_foci(const struct run *run, part_list *parts, size_t first,
                               focus_list *foci)
{
    bool has_spawn = false;
    list_each (focus, foci)
        has_spawn |= focus->is_spawn;
    if (!has_spawn)
        *list_add(foci) = (struct focus){0};
    promote(parts, first, SIZE_MAX, rank_land, &(struct ranking){foci, run->season.scale});
}
