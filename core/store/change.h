/* What a commit did. Nothing else tells the pool and the event streams that they are behind. */
#pragma once

#include "core/base/clock.h"
#include "core/marker/marker.h"
#include "core/store/catalog.h"

enum change_kind {
    CHANGE_PIXELS,
    CHANGE_GENERATED, /* a generator's tile has arrived, after someone was refused it */
    CHANGE_MARKER,
    CHANGE_MARKER_REMOVED,
    CHANGE_LAYER,   /* its properties changed, or it was deleted */
    CHANGE_ALLIES,  /* those of a player, whose id is in `layer`; of `season`, only the id is set */
    CHANGE_HISTORY, /* the map's moments or seasons, or what they show */
    CHANGE_SEASON,  /* the map shows another season, or the same at another scale */
};

/* An audience narrows a change to the listeners who read another layer too, or who do not. */
struct audience {
    struct name layer; /* With "" it narrows nothing. */
    bool reads_it;
};

/* An ally may read the moments whose id is above `since`. */
struct alliance {
    struct name ally;
    int64_t since;
};

typedef LIST(struct alliance) alliance_list;

struct change {
    enum change_kind kind;
    struct season season;
    struct name layer;
    struct area area;        /* of the changed pixels */
    bool moves_fog;          /* chunks came or went, which softens or firms their neighbours */
    struct marker *marker;   /* a reference, or NULL */
    alliance_list alliances; /* sorted; the transaction's, which last only while it is published */
    struct audience audience;
    micros published; /* Event streams set this, by clock_now(). */
};

typedef LIST(struct change) change_list;

/* The pixels that may look different, with soft fog or without. */
static inline struct area change_reach(const struct change *change, bool soft_fog)
{
    struct area reach = area_grow(change->area, soft_fog && change->moves_fog ? CHUNK_SIDE : 0);
    return area_intersect(reach, AREA_EVERYWHERE);
}
