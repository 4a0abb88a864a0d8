/* What has been read of each source, so that only what changed is read again. */
#pragma once

#include "core/store/txn.h"

/* The id is 0 for a source that has not filled this season yet. */
struct source_record {
    int64_t id;
    /* The kind is also known from other seasons, and is "" if it was never read. */
    struct name kind;
    bool is_paused;
    bool has_moved; /* The record was saved under another path. */
    int64_t peak;   /* The peak is the most chunks that the main layer has had. */
    /* The whole source was last read with the settings of this stamp, unless it is 0. */
    int64_t settings;
};

/* The totals count the chunks of a part of a source that only grows. */
struct part_totals {
    int64_t given;  /* The part has given this many in all. */
    int64_t held;   /* The part had this many when it was last read. */
    int64_t digest; /* The digest covers those that it had then. */
};

struct part_record {
    int64_t id;
    char *name;
    int64_t stamp; /* A part with a stamp of 0 is read again. */
    struct name layer;
    struct area area;
    struct part_totals totals;
};

typedef LIST(struct part_record) part_records;

struct source_record source_record_find(struct db *db, int64_t season, const char *path,
                                        const char *layer);
/* Finds the latest source of this kind to fill the layer from any path. */
struct source_record source_record_find_moved(struct db *db, int64_t season, const char *kind,
                                              const char *layer);
/* Adds the layers that sources of this kind fill, unless a later source has taken their place. */
void sources_list_layers(struct db *db, int64_t season, const char *kind, text_list *layers);
/* While this holds, the season's land may no longer be the game's. */
bool sources_are_paused(struct db *db, int64_t season);
bool sources_include_kind(struct db *db, int64_t season, const char *kind);
int64_t source_record_save(struct db *db, int64_t season, const char *path, const char *layer,
                           const struct source_record *record);
/* A layer's style outlasts a change of its source's path. It is "" if the layer never had one. */
struct name source_style_load(struct db *db, int64_t season, const char *layer);
void source_style_save(struct db *db, int64_t season, const char *layer, const char *style);
/* A source's warning sums up what was passed over when it was last read. Either may be NULL, and
 * the caller frees the one that it gets. */
char *source_warning_load(struct db *db, int64_t source);
void source_warning_save(struct db *db, int64_t source, const char *warning);
/* The labels are a text that describes the title and floor that the source last gave its layer. */
char *source_labels_load(struct db *db, int64_t source);
void source_labels_save(struct db *db, int64_t source, const char *labels);
/* Deletes the warnings and labels of a season's sources. */
void source_properties_delete(struct db *db, int64_t season);
/* The season's paused sources start afresh, as if they had given nothing. */
void sources_carry_on(struct db *db, int64_t season);
/* The next run of each of the season's sources reads every part, as if for the first time. */
void sources_read_again(struct db *db, int64_t season);

/* The parts are listed by name. */
void parts_list(struct db *db, int64_t source, part_records *parts);
const struct part_record *parts_find(const part_records *parts, const char *name);
void parts_clear(part_records *parts);

/* Saves the name, stamp, layer and area. Returns the part's id. */
int64_t part_save(struct db *db, int64_t source, const struct part_record *part);
void part_save_fingerprints(struct db *db, int64_t part, const struct buffer *fingerprints);
void part_load_fingerprints(struct db *db, int64_t part, struct buffer *fingerprints);
/* `packed` is the inventory of all the chunks that the part ever gave. */
void part_save_inventory(struct db *db, int64_t part, struct part_totals totals,
                         const struct buffer *packed);
void part_load_inventory(struct db *db, int64_t part, struct buffer *packed);
/* Forgets a part that has vanished. With `is_remembered`, its markers and its inventory stay. */
void part_retire(struct txn *txn, const struct season *season, int64_t part, bool is_remembered);
