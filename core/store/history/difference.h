/* The chunks that differ between two times of one season, a stretch of land at a time. */
#pragma once

#include "core/store/catalog.h"
#include "core/store/pages/page_key.h"
#include "core/store/reader.h"

struct difference_query {
    const struct season *seasons[2]; /* the same season at two times */
    const struct layer_list *layers;
    struct area area;
    page_key after; /* the `next` of the stretch before, or 0 */
};

struct difference {
    int64_t chunks;          /* that differ in any of the layers */
    LIST(struct area) areas; /* just those, without overlaps */
    page_key next;           /* 0 after the last stretch */
};

void difference_find(struct reader *reader, const struct difference_query *query,
                     struct difference *difference);
