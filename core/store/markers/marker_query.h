/* A query lists markers a page at a time, by layer and id or nearest first. */
#pragma once

#include "core/store/catalog.h"
#include "core/store/markers/live_markers.h"

/* A page ends early rather than grow past this. */
#define MARKER_PAGE_BYTES (4 * MIB)

/* A rank is a place in the listing's order. A zeroed one lies before every marker. */
struct marker_rank {
    double distance;
    char layer[NAME_LENGTH_MAX + 1];
    char id[MARKER_TEXT_MAX + 1];
};

/* The exceptions to the rule that a listing has the markers of the layers that it includes. */
struct marker_exceptions {
    bool (*hides)(struct marker_exceptions *self, const struct marker_facts *facts);
    /* These two are asked of the other layers, and of their discoverable markers. */
    bool (*may_show_in)(struct marker_exceptions *self, const char *layer);
    bool (*shows)(struct marker_exceptions *self, const struct marker_facts *facts);
    marker_list extras; /* These are listed too, if they pass the other filters. */
};

/* A filter that is NULL, 0 or false lets every marker through. */
struct marker_query {
    bool (*includes_layer)(const void *context, const char *layer);
    const void *context;
    bool has_area;
    struct extent area;
    const char *group;
    const char *text; /* The text has been through text_fold(). */
    unsigned target;
    bool skips_live, skips_lasting;
    bool ignores_masks; /* This is for a deletion, which goes on beneath them. */
    bool seeks_edge;    /* A listing without an area may then skip the markers that lack `edge`. */
    bool has_origin;
    double origin_x, origin_y;
    struct marker_rank after;
    size_t limit;
    /* This is needed only where it differs: of some layers a caller reads the markers alone. */
    bool (*includes_land)(const void *context, const char *layer);
    const char *claim_owner; /* This player's own claims are wanted, whatever is included. */
    struct marker_exceptions *exceptions; /* These may be NULL. */
};

struct listed_marker {
    struct marker_rank rank;
    double bearing;
    char *json;
};

struct marker_page {
    LIST(struct listed_marker) markers;
    bool has_more;
};

/* Fills an empty page. */
void markers_query(struct db *db, struct live_markers *live, const struct season *season,
                   const struct marker_query *query, struct marker_page *page);
void marker_page_clear(struct marker_page *page);
/* Tells whether the marker passes the query's filters, leaving its origin aside. */
bool marker_query_matches(const struct marker_query *query, const struct marker *marker);
