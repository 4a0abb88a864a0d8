/* A place index finds the things that show a layer near an area, however many others it holds.
 *
 * A thing is filed under its layer, and the cell of its south-west corner in the finest grid whose
 * cells are as large as it is. So a small area is searched in a few cells of each grid. */
#pragma once

#include "core/geo/geo.h"

#include <stddef.h>

/* A thing has one link for each layer that it shows. */
struct place_link {
    struct place_link *prev, *next;
    struct place_link **chain; /* The chain is NULL while the link is in no index. */
    void *thing;
};

struct place_index *place_index_new(size_t chain_count);
void place_index_free(struct place_index *index);

void place_index_add(struct place_index *index, struct place_link *link, const char *layer,
                     struct area area);
/* A link that is in no index is left alone. */
void place_link_remove(struct place_link *link);

/* A visitor must not change the index. */
typedef void place_visitor(void *thing, void *context);
/* Visits every thing of the layer that overlaps the area, perhaps twice, and some others too. */
void place_index_visit(const struct place_index *index, const char *layer, struct area area,
                       place_visitor *visit, void *context);
