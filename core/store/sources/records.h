/* What has been read of each source, so that only what changed is read again, and whose world it
 * was. The numbers of these enums are stored. */
#pragma once

#include "core/layer/identity.h"
#include "core/store/txn.h"

enum source_pause {
    PAUSE_NONE,
    PAUSE_MOST_GONE, /* and nothing says that it is the same world, or no moment would keep it */
    PAUSE_EMPTY,
    PAUSE_UNIDENTIFIED,  /* The file that said who the world is no longer does. */
    PAUSE_AWAITING_LAND, /* It is another world, which has saved no land yet. */
    PAUSE_NEW_WORLD,     /* It is another world, and seasons do not start by themselves. */
    PAUSE_SCALE,
    PAUSES
};

/* A standing says how the next change of a source is to be taken. */
enum source_standing {
    STANDING_USUAL,
    STANDING_ADOPTS,     /* Whichever world it holds next is this season's. */
    STANDING_CARRIES_ON, /* It is followed once, whatever has become of it. */
    STANDING_SPARED,     /* The game was wiped around its land, which may yet follow. */
};

/* The id is 0 for a source that has not filled this season yet. */
struct source_record {
    int64_t id;
    /* The kind is also known from other seasons, and is "" if it was never read. */
    struct name kind;
    bool has_moved; /* The record was saved under another path. */
    enum source_pause pause;
    int64_t paused_stamp; /* The pause holds while all that the survey finds has this stamp. */
    enum source_standing standing;
    struct identity identity;
    char former_id[IDENTITY_ID_MAX + 1]; /* This one, too, has been the season's world. */
    int64_t options; /* The whole source was last read with options of this stamp, or it is 0. */
    /* source_record_save() leaves these two as they are. */
    int64_t loss_moment; /* It holds the world before the losses that are under way, or is 0. */
    int64_t last_change; /* in seconds since 1970, or 0 */
};

struct part_record {
    int64_t id;
    char *name;
    int64_t stamp; /* A part with a stamp of 0 is read again. */
    struct name layer;
    struct area area;
    int64_t saved_at; /* in seconds since 1970, or 0 */
    int64_t held;     /* It counts its chunks if its kind only grows, and else is 1 unless blank. */
    int64_t roster;   /* It is a stamp of the players and titles that the part gave. */
    bool is_gone;
    int64_t kept_in; /* This moment has the land that went with it in the present losses. */
};

typedef LIST(struct part_record) part_records;

struct source_record source_record_find(struct db *db, int64_t season, const char *path,
                                        const char *layer);
/* Finds the latest source of this kind to fill the layer from any path. */
struct source_record source_record_find_moved(struct db *db, int64_t season, const char *kind,
                                              const char *layer);
int64_t source_record_save(struct db *db, int64_t season, const char *path, const char *layer,
                           const struct source_record *record);
enum source_standing source_standing_load(struct db *db, int64_t source);
void source_note_change(struct db *db, int64_t source);

/* Gives 0 if the moment has been deleted. */
int64_t source_loss_moment(struct db *db, int64_t source);
/* With 0, the losses are over, and its parts' `kept_in` is forgotten. */
void source_set_loss_moment(struct db *db, int64_t source, int64_t moment);

/* Adds the layers that sources of this kind fill, unless a later source has taken their place. */
void sources_list_layers(struct db *db, int64_t season, const char *kind, text_list *layers);
/* While this holds, the season's land may no longer be the game's. */
bool sources_are_paused(struct db *db, int64_t season);
bool sources_include_kind(struct db *db, int64_t season, const char *kind);
/* A layer's style outlasts a change of its source's path. It is "" if the layer never had one. */
struct name source_style_load(struct db *db, int64_t season, const char *layer);
void source_style_save(struct db *db, int64_t season, const char *layer, const char *style);
/* A source's warning sums up what was passed over when it was last read. Either may be NULL, and
 * the caller frees the one that it gets. */
char *source_warning_load(struct db *db, int64_t source);
void source_warning_save(struct db *db, int64_t source, const char *warning);

/* These keep the JSON of the options with which the source was last read. Loading may give NULL. */
char *source_options_load(struct db *db, int64_t source);
void source_options_save(struct db *db, int64_t source, const char *options);

/* The labels are what the source last gave its layer. */
struct source_labels {
    char *title; /* NULL for none; the caller frees one that it loads */
    struct floor floor;
};

struct source_labels source_labels_load(struct db *db, int64_t source);
void source_labels_save(struct db *db, int64_t source, struct source_labels labels);

/* The season's paused sources get STANDING_CARRIES_ON. */
void sources_carry_on(struct db *db, int64_t season);
/* The season's sources get STANDING_ADOPTS. */
void sources_adopt(struct db *db, int64_t season);
/* The next run of each of the season's sources reads every part, as if for the first time. */
void sources_read_again(struct db *db, int64_t season);

/* A known world is a season with the identity that one of its sources had. */
struct known_world {
    int64_t season;
    struct identity identity;
};

typedef LIST(struct known_world) known_worlds;

/* Lists those of all maps with this id, newest first. */
void sources_list_worlds(struct db *db, const char *id, known_worlds *worlds);

/* The parts are listed by name. */
void parts_list(struct db *db, int64_t source, part_records *parts);
const struct part_record *parts_find(const part_records *parts, const char *name);
void parts_clear(part_records *parts);

/* Saves the name, stamp, layer, area, `saved_at`, `held` and `roster`. Returns the part's id. */
int64_t part_save(struct db *db, int64_t source, const struct part_record *part);
void part_save_fingerprints(struct db *db, int64_t part, const struct buffer *fingerprints);
void part_load_fingerprints(struct db *db, int64_t part, struct buffer *fingerprints);
/* Sets `kept_in`, unless an earlier moment has the part's land. */
void part_note_kept(struct db *db, int64_t part, int64_t moment);
void part_mark_gone(struct db *db, int64_t part);
/* The store has the land of a part that had gone again, so the part counts as missing once more. */
void part_mark_refilled(struct db *db, int64_t part);
