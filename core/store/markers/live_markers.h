/* Live markers are those with a ttl. They stay in memory, so that moving them costs the disk
 * nothing. The writer stages its edits, and readers see them once the transaction is committed. */
#pragma once

#include "core/base/clock.h"
#include "core/marker/marker.h"
#include "core/store/catalog.h"
#include "core/store/markers/live_usage.h"

/* A budget says whom a live marker is charged to, and how much they and its season may hold. */
struct live_budget {
    const char *token; /* With "" for the id, only the season's limit applies. */
    size_t token_bytes, world_bytes;
};

typedef void live_marker_visitor(void *context, int64_t season, struct marker *marker);

struct live_markers *live_markers_new(void);
void live_markers_free(struct live_markers *live);

/* Any thread may call these four. The first two give references, or NULL and an empty list, and
 * leave hidden markers out. */
struct marker *live_markers_find(struct live_markers *live, int64_t season, const char *layer,
                                 const char *id);
marker_list live_markers_list(struct live_markers *live, int64_t season);
bool live_markers_has(struct live_markers *live, int64_t season, const char *layer, const char *id);
struct live_usage live_markers_usage(struct live_markers *live, const char *map);

/* The rest are for the writer alone, who also sees what is staged. */
struct marker *live_markers_find_staged(struct live_markers *live, int64_t season,
                                        const char *layer, const char *id);
marker_list live_markers_list_staged(struct live_markers *live, int64_t season);
/* Replaces any marker of that layer and id. After a failure, roll back. */
bool live_markers_stage(struct live_markers *live, const struct season *season,
                        struct marker *marker, const struct live_budget *budget, struct fault *err);
void live_markers_stage_removal(struct live_markers *live, int64_t season, struct marker *marker);
void live_markers_commit(struct live_markers *live);
void live_markers_roll_back(struct live_markers *live);
/* No marker expires before this time. */
micros live_markers_first_expiry(const struct live_markers *live);
void live_markers_visit_expired(struct live_markers *live, live_marker_visitor *visit,
                                void *context);
