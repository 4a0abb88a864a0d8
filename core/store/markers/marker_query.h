/* Listing markers, a page at a time: by layer and id, or nearest first. */
#pragma once

#include "core/base/db.h"
#include "core/store/markers/live_markers.h"

/* A page ends early rather than grow past this. */
#define MARKER_PAGE_BYTES (4 * MIB)

struct marker_query {
    bool (*includes_layer)(const void *context, const char *layer);
    const void *context;
    bool has_area;
    struct extent area;
    const char *group; /* these three are NULL when not asked for */
    const char *text;
    const char *cursor;
    unsigned target; /* 0 for any */
    bool has_origin;
    double origin_x, origin_y;
    size_t limit;
};

/* Appends {"markers": [...], "next": cursor or null}. */
void markers_query(struct db *db, struct live_markers *live, int64_t world,
                   const struct marker_query *query, struct buffer *json);
