/* Markers with a ttl. They stay in memory, so that moving them costs the disk nothing.
 * The writer stages its edits, and readers see them once the transaction has been committed. */
#pragma once

#include "core/base/clock.h"
#include "core/marker/marker.h"

#define LIVE_MARKERS_BYTES_MAX (32 * MIB)

typedef void live_marker_visitor(void *context, int64_t world, struct marker *marker);

struct live_markers *live_markers_new(void);
void live_markers_free(struct live_markers *live);

/* Any thread may call these two, which give references. The first may give NULL. */
struct marker *live_markers_find(struct live_markers *live, int64_t world, const char *layer,
                                 const char *id);
marker_list live_markers_list(struct live_markers *live, int64_t world);

/* For the writer alone, who also sees what is staged. */
struct marker *live_markers_find_staged(struct live_markers *live, int64_t world, const char *layer,
                                        const char *id);
/* False if there is no room for it. */
bool live_markers_stage(struct live_markers *live, int64_t world, struct marker *marker);
void live_markers_stage_removal(struct live_markers *live, int64_t world, struct marker *marker);
void live_markers_commit(struct live_markers *live);
void live_markers_roll_back(struct live_markers *live);
/* No marker expires before this time. */
micros live_markers_first_expiry(const struct live_markers *live);
void live_markers_visit_expired(struct live_markers *live, live_marker_visitor *visit,
                                void *context);
