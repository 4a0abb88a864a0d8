/* What has been read of each source, so that only what changed is read again. */
#pragma once

#include "core/image/pixel.h"
#include "core/store/txn.h"

/* The id is 0 for a source that has not filled this world yet. */
struct source_record {
    int64_t id;
    struct name kind; /* also known from other worlds; "" if never read */
    bool is_paused;
    bool has_moved; /* it was saved under another path */
};

struct part_record {
    int64_t id;
    char *name;
    int64_t stamp; /* 0 makes it be read again */
    struct name layer;
    struct area area;
    /* For sources that only grow: the chunks that it ever gave, and how many it last held. */
    int64_t given, held;
    int64_t digest;
};

typedef LIST(struct part_record) part_records;

/* The chunks that a part holds: where they lie, and a hash of their colours in any order. */
struct tally {
    LIST(int64_t) positions; /* each with a hash of its colours in the low byte */
    uint64_t digest;
};

void tally_add(struct tally *tally, const struct chunk *chunk);
/* Needed before a tally is saved or compared. */
void tally_sort(struct tally *tally);

/* Sorts it too. */
size_t tally_count_places(struct tally *tally);

struct source_record source_record_find(struct db *db, int64_t world, const char *path,
                                        const char *layer);
/* The latest source of this kind to fill the layer from any path. */
struct source_record source_record_find_moved(struct db *db, int64_t world, const char *kind,
                                              const char *layer);
int64_t source_record_save(struct txn *txn, int64_t world, const char *path, const char *layer,
                           const struct source_record *record);
/* The world's paused sources start afresh, as if they had given nothing. */
void sources_carry_on(struct txn *txn, int64_t world);

/* Its sources' next pass reads every part, as if for the first time. */
void sources_read_again(struct db *db, int64_t world);

void parts_list(struct db *db, int64_t source, part_records *parts);
const struct part_record *parts_find(const part_records *parts, const char *name);
void parts_clear(part_records *parts);

/* Saves the name, stamp, layer and area. Returns the part's id. */
int64_t part_save(struct txn *txn, int64_t source, const struct part_record *part);
void part_save_memo(struct txn *txn, int64_t part, const struct buffer *memo);
void part_load_memo(struct db *db, int64_t part, struct buffer *memo);
void part_save_tally(struct txn *txn, int64_t part, const struct tally *tally);
/* Adds the chunks that the part ever gave to the tally, which is then unsorted. */
void part_tally_given(struct db *db, int64_t part, struct tally *tally);

/* Of the chunks that a part ever gave, those in a tally, and those with the same colours there. */
struct overlap {
    int64_t held, alike;
};

struct overlap part_overlap(struct db *db, int64_t part, const struct tally *tally);
/* What it gave is remembered, for telling a wiped save. */
void part_retire(struct txn *txn, const struct world *world, int64_t part, bool keeps_markers);
