#include "core/geo/masking.h"

/* Adds the up to four parts of `whole` that lie around `hole`. */
static void add_difference(area_list *parts, struct area whole, struct area hole)
{
    hole = area_intersect(whole, hole);
    const struct area around[] = {{whole.west, whole.south, whole.east, hole.south},
                                  {whole.west, hole.north, whole.east, whole.north},
                                  {whole.west, hole.south, hole.west, hole.north},
                                  {hole.east, hole.south, whole.east, hole.north}};
    if (area_is_empty(hole))
        *list_add(parts) = whole;
    for (size_t i = 0; i < COUNT(around) && !area_is_empty(hole); i++)
        if (!area_is_empty(around[i]))
            *list_add(parts) = around[i];
}

void masking_hide(struct masking *masking, struct area area)
{
    if (!area_is_empty(area))
        *list_add(&masking->hidden) = area;
}

void masking_hide_outside(struct masking *masking, struct area area)
{
    add_difference(&masking->hidden, AREA_EVERYWHERE, area);
}

void masking_clear(struct masking *masking)
{
    free(masking->hidden.items);
    masking->hidden = (area_list){0};
}

bool masking_hides_any(const struct masking *masking, struct area area)
{
    list_each (hidden, &masking->hidden)
        if (areas_overlap(*hidden, area))
            return true;
    return false;
}

bool masking_hides_all(const struct masking *masking, struct area area)
{
    if (!masking_hides_any(masking, area))
        return false;
    area_list shown = masking_split(masking, area);
    free(shown.items);
    return !shown.count;
}

area_list masking_split(const struct masking *masking, struct area area)
{
    area_list shown = {0};
    if (!area_is_empty(area))
        *list_add(&shown) = area;
    list_each (hidden, &masking->hidden) {
        if (!areas_overlap(*hidden, area))
            continue;
        area_list rest = {0};
        list_each (part, &shown)
            add_difference(&rest, *part, *hidden);
        free(shown.items);
        shown = rest;
    }
    return shown;
}

struct area masking_trim(const struct masking *masking, struct area area)
{
    struct area bounds = {0};
    area_list shown = masking_split(masking, area);
    list_each (part, &shown)
        bounds = area_unite(bounds, *part);
    free(shown.items);
    return bounds;
}
