/* A tracker remembers, for as long as the process runs, which chunks of a database the game has
 * written. So following costs what changed, and the maps of a world's dimensions share the work.
 * Where it cannot tell, it begins again, and every chunk is compared with its fingerprint. */
#pragma once

#include "core/source/bedrock/saved_chunk.h"

enum {
    BAND_SHIFT = 5,
    BAND_WIDTH = 1 << BAND_SHIFT /* A band is so many lines, right across the world. */
};

/* A version tells a tracker what a band was read from. */
struct world_version {
    int64_t content; /* a hash of the snapshot */
    int64_t epoch;   /* It is new each time that a tracker begins. */
    int64_t update;  /* It counts the snapshots since then. */
};

struct band_stamp {
    int32_t band;
    int64_t stamp;
    bool is_empty; /* Reading another dimension has shown that it has no blocks in this one. */
};

/* A view is one dimension at the time of a survey. */
struct world_view {
    struct tracker *tracker;
    struct snapshot *snapshot;
    enum dimension_id dimension;
    struct world_version version;
    LIST(struct band_stamp) bands;
    int64_t players_stamp;
    bool is_fresh; /* Its snapshot was taken just now. */
};

typedef LIST(struct chunk_place) chunk_places;

/* The folder is the database's. A view is closed even if it failed to open. */
bool world_view_open(struct world_view *view, const char *folder, enum dimension_id dimension,
                     struct fault *err);
void world_view_close(struct world_view *view);

/* Lists the chunks in and beside a band that were written since, or fails if that is not known. */
bool world_view_list_changes(const struct world_view *view, int32_t number,
                             struct world_version since, chunk_places *changes);
/* Tells the tracker which dimensions have blocks in a band that was read whole, as bits. */
void world_view_note_band(const struct world_view *view, int32_t number, unsigned dimensions);
/* Tells whether the view's dimension has any blocks. */
bool world_view_has_land(const struct world_view *view);
