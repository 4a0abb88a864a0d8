/* What a commit did. Nothing else tells the pool and the event streams that they are behind. */
#pragma once

#include "core/marker/marker.h"
#include "core/store/catalog.h"

enum change_kind {
    CHANGE_PIXELS,
    CHANGE_GENERATED, /* a generator's tile has arrived, after someone was refused it */
    CHANGE_MARKER,
    CHANGE_MARKER_REMOVED,
    CHANGE_LAYER,  /* its properties changed, or it was deleted */
    CHANGE_ALLIES, /* those of a player, whose id is in `layer` and whose game in `season.map` */
    CHANGE_SEASON, /* the map shows another season, or the same at another scale */
};

/* An audience narrows a change to the listeners who read another layer too, or who do not. */
struct audience {
    struct name layer; /* With "" it narrows nothing. */
    bool reads_it;
};

struct change {
    enum change_kind kind;
    struct season season;
    struct name layer;
    struct area area;      /* of the changed pixels */
    bool moves_fog;        /* chunks came or went, which softens or firms their neighbours */
    struct marker *marker; /* a reference, or NULL */
    text_list allies;      /* the transaction's, which last only while it is published */
    struct audience audience;
};

typedef LIST(struct change) change_list;

/* The pixels that may look different, with soft fog or without. */
static inline struct area change_reach(const struct change *change, bool soft_fog)
{
    struct area reach = area_grow(change->area, soft_fog && change->moves_fog ? CHUNK_SIDE : 0);
    return area_intersect(reach, AREA_EVERYWHERE);
}
