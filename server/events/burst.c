#include "server/events/burst.h"

/* Looking back only this far bounds the cost of adding a change. */
enum {
    LOOK_BACK = 256
};

static double pixels_in(struct area area)
{
    return (double)area_width(area) * area_height(area);
}

/* Clients fetch whole tiles, so areas within a tile's reach of each other might as well be one. */
static bool merge_pixels(struct change *earlier, const struct change *later)
{
    struct area both = area_unite(earlier->area, later->area);
    if (pixels_in(both) > pixels_in(earlier->area) + pixels_in(later->area) &&
        (area_width(both) > TILE_SIDE || area_height(both) > TILE_SIDE))
        return false;
    earlier->area = both;
    earlier->moves_fog |= later->moves_fog;
    earlier->published = later->published;
    return true;
}

void burst_add(change_list *burst, const struct change *change)
{
    if (change->kind == CHANGE_GENERATED) {
        burst_add(burst, &(struct change){CHANGE_PIXELS, change->season, change->layer,
                                          .area = change->area, .published = change->published});
        return;
    }
    bool may_merge =
        change->kind == CHANGE_PIXELS || (change->kind == CHANGE_MARKER && change->marker->ttl);
    for (size_t back = 1; may_merge && back <= burst->count && back <= LOOK_BACK; back++) {
        struct change *earlier = &burst->items[burst->count - back];
        if (earlier->kind == CHANGE_SEASON)
            break;
        if (earlier->season.id != change->season.id ||
            !name_is(&earlier->layer, change->layer.text))
            continue;
        if (change->kind == CHANGE_PIXELS && earlier->kind == CHANGE_PIXELS &&
            merge_pixels(earlier, change))
            return;
        /* Of a marker on the move, only the latest place matters. */
        if (change->marker && earlier->marker &&
            text_equal(earlier->marker->facts.id, change->marker->facts.id)) {
            if (earlier->audience.layer.text[0] || change->audience.layer.text[0])
                break;
            marker_release(earlier->marker);
            earlier->marker = marker_retain(change->marker);
            earlier->kind = CHANGE_MARKER;
            earlier->published = change->published;
            return;
        }
    }
    *list_add(burst) = *change;
    marker_retain(change->marker);
}

void burst_clear(change_list *burst)
{
    list_each (change, burst)
        marker_release(change->marker);
    free(burst->items);
    *burst = (change_list){0};
}
