/* A band's fingerprints list the chunks that it has drawn, and the version that it read. */
#pragma once

#include "core/source/bedrock/tracker.h"
#include "core/source/source.h"

struct drawn_chunk {
    int32_t z;
    uint32_t fingerprint; /* of all that its picture was made from, or 0 if it must be read again */
    uint16_t line;        /* within the band */
    uint16_t has_markers;
};

struct drawn_header {
    int64_t settings;
    uint64_t sequence;
    struct world_version version;
};

struct drawn_chunks {
    struct drawn_header header;
    LIST(struct drawn_chunk) list; /* by line, and then by z */
};

/* Fills a zeroed list, and returns false if the band has no fingerprints. */
bool drawn_chunks_recall(struct drawn_chunks *drawn, const struct sink *sink);
/* Sorts the list, and merges the kept chunks into it, which are sorted already. */
void drawn_chunks_merge(struct drawn_chunks *drawn, const struct drawn_chunks *kept);
void drawn_chunks_save(const struct drawn_chunks *drawn, struct sink *sink);
/* The list must be sorted. Gives NULL if it lacks the chunk. */
const struct drawn_chunk *drawn_chunks_find(const struct drawn_chunks *drawn, int line, int32_t z);
/* Has the patch remove the chunks that are in the earlier list and not in the sorted later one, or
 * without an earlier list, all others in the band. */
void drawn_chunks_remove_others(const struct drawn_chunks *earlier,
                                const struct drawn_chunks *later, int32_t first_x,
                                struct patch *patch);
