/* A source is something on disk that fills layers. Its kind surveys it, which lists its parts, and
 * reads each part into a sink. A kind only ever reads, and knows nothing of the store. To add one,
 * fill in a struct source_kind and name it in the list in kinds.c. */
#pragma once

#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/image/geometry.h"
#include "core/layer/floor.h"
#include "core/layer/identity.h"
#include "core/layer/name.h"
#include "core/marker/marker.h"
#include "core/source/option.h"

#include <sys/stat.h>

struct sink;

#define BACKDROP_LAYER "preview"

struct source {
    char *path;            /* absolute */
    char *named_path;      /* as it was given, with its links not followed */
    struct name companion; /* the id of the companion of `named_path` that it is, or "" */
    char *origin;          /* its place in a config file, or NULL */
    struct name layer;     /* the main layer */
    char *title;           /* of the main layer, or NULL */
    struct floor floor;    /* of the main layer */
    bool is_backdrop;      /* it got BACKDROP_LAYER because another source has the world */
    double scale;          /* the map's, or 0 if that is not configured */
    json_t *options;       /* the values of its kind's options by key, or NULL */
};

typedef LIST(struct source) source_list;

/* A part, mostly a file, is read as a whole, and again only when its stamp changes. */
struct part {
    char *name; /* the same from one survey to the next */
    char *path;
    int64_t stamp;
    micros modified;
    int64_t size;  /* of its file, or 0 */
    bool is_blank; /* Its file has no bytes. If it can be read all the same, it has no chunks. */
    struct name layer;
    /* The part has no chunks outside its area. Those inside go when it does, unless its kind only
     * grows. */
    struct area area;
    int role;     /* a number whose meaning is up to the kind */
    void *shared; /* the survey's `shared` */
    bool (*read)(const struct source *source, const struct part *part, struct sink *sink,
                 struct fault *err);
};

/* A survey counts the files that it leaves out for each reason. */
struct skipped_files {
    const char *reason; /* NULL for those that we may not read */
    char *first;
    size_t count;
};

/* Something that parts point to, and that lasts as long as their survey. */
struct survey_asset {
    void *thing;
    void (*release)(void *thing);
};

struct survey {
    LIST(struct part) parts; /* in the order in which they are applied */
    text_list folders;       /* the folders to watch */
    /* Tells whether a file in those folders may be a part. If it is NULL, any file may. */
    bool (*concerns)(const char *name);
    text_list errors;  /* what could not be read, which is tried again */
    bool is_partial;   /* some files could not be seen, so none counts as gone */
    text_list kept;    /* A part whose name starts with one of these is not gone, if unlisted. */
    bool is_unsettled; /* Another survey should follow soon, even if no file changes. */
    LIST(struct survey_asset) assets;
    double scale;      /* world units per pixel, if the source says */
    bool prefers_mean; /* for the coarse levels of its main layer */
    const char *style; /* The main layer keeps it as its default. It is a literal, or NULL. */
    /* The parts share this, for things like colours. `finish` frees it, and may add warnings that
     * sum up the reading. */
    void *shared;
    void (*finish)(void *shared, text_list *warnings);
    text_list warnings; /* what was passed over, where trying again would not help */
    /* Every survey finds its omissions anew, so they are reported for just as long as they hold. */
    text_list omissions;
    LIST(struct skipped_files) skipped; /* survey_finish() sums these up as omissions */
    const char *if_empty;               /* why the main layer would get no chunks, or NULL */
};

enum {
    AXIS_NAME_MAX = 15
};

/* An axis tells how the game names and orients one of ours. */
struct axis {
    char name[AXIS_NAME_MAX + 1];
    int sign;
};

/* A companion is another dimension of the same world, which gets a map of its own. */
struct companion {
    struct name id;
    char *title, *path;
};

typedef LIST(struct companion) companion_list;

enum {
    COLUMN_NAME_MAX = 127
};

/* This is what a game's files tell of the top block at a pixel. */
struct top_block {
    bool has_block;
    int height;
    char block[COLUMN_NAME_MAX + 1], biome[COLUMN_NAME_MAX + 1]; /* They are "" if unknown. */
};

struct source_kind {
    const char *id;    /* stored, so it never changes */
    const char *title; /* with its article */
    bool only_grows;   /* chunks that it loses stay */
    bool may_be_backdrop;
    bool is_private;  /* It shows where players live, so its map is closed until it is opened. */
    bool knows_sight; /* It holds what each player has seen, so their walk uncovers nothing. */
    bool has_no_fog;  /* it holds a whole place, so its edges are not those of explored land */
    const struct source_option *const *options; /* ending with NULL; may be NULL */
    struct axis axes[2];                        /* zeroed if the game uses our x and y */
    bool (*recognise)(const char *path);
    bool (*survey)(const struct source *source, struct survey *survey, struct fault *err);
    /* A game has this. It fills a zeroed identity, which stays so where there is no file to tell,
     * and fails if that file cannot be read. It must be quick, and any thread may call it. */
    bool (*identify)(const struct source *source, struct identity *identity, struct fault *err);
    /* Gives when the game saved a part, in seconds, if copying does not change that, or else 0. It
     * may be NULL. */
    int64_t (*saved_at)(const struct part *part);
    void (*find_companions)(const char *path, companion_list *companions); /* may be NULL */
    /* Gives the game's name for the dimension at the path, which the caller frees. Both the
     * function and its result may be NULL. */
    char *(*name_dimension)(const char *path);
    int region_side; /* in pixels, if the game keeps its chunks in regions */
    /* Fills a zeroed column. It may be NULL, and any thread may call it. */
    bool (*read_column)(const struct source *source, int32_t x, int32_t y, struct top_block *column,
                        struct fault *err);
};

/* A patch's chunks are committed together. */
struct patch {
    struct name layer;
    LIST(struct chunk) chunks;
    /* With `sets_geometry`, each chunk gets the geometry with its index, or none if the list is
     * shorter. Otherwise it keeps what it has. */
    LIST(struct geometry) geometries;
    bool sets_geometry;
    /* The layer loses its chunks in `replaced` that the patch lacks, except those in `spared`. Both
     * list areas of whole chunks. */
    LIST(struct area) replaced, spared;
    bool is_shared;  /* what changes in `layer` goes into the source's main layer too */
    bool only_fills; /* chunks that the layer has are left as they are */
};

/* A patch should have about this many chunks. */
enum {
    PATCH_CHUNKS = 1024
};

struct title {
    struct name layer;
    char *text;
};

typedef LIST(struct title) title_list;

/* A player that a game's files know of. Ids are as they stand in the names of layers. */
struct known_player {
    char *id, *name; /* The name may be NULL. */
    text_list allies;
};

typedef LIST(struct known_player) known_players;

/* Parts are read side by side, each into a sink of its own. */
struct sink {
    struct area area; /* whole chunks; what lies outside is not needed, and is ignored */
    /* `take` consumes the patch, and returns false if reading should stop. */
    bool (*take)(struct sink *sink, struct patch *patch, struct fault *err);
    double progress; /* from 0 to 1, if a long part can tell */
    /* A kind that only grows says how many chunks the part has, before it gives the first. */
    int64_t held;
    text_list warnings;
    size_t warning_count;
    /* A part's fingerprints are bytes of the kind's own that describe what it has drawn, so that
     * the next reading can skip what is unchanged. The old ones are empty when all must be read. */
    struct buffer old_fingerprints;
    bool is_unchanged; /* The part has given nothing, and all that it gave last time still holds. */
    /* The store replaces the part's fingerprints, markers and layer titles with the following once
     * the part has been read to its end. */
    struct buffer fingerprints;
    marker_list markers;
    title_list titles;
    known_players
        players; /* Those of the game that it leaves out lose the allies from its files. */
};

void source_set_option(struct source *source, const struct source_option *option, json_t *value);
/* Sets both paths. A relative one starts at the working folder. */
void source_set_path(struct source *source, const char *named);
/* Adds the folders that hold the links on the way to the source, so that they can be watched. */
void source_list_link_folders(const struct source *source, text_list *folders);
struct source source_copy(const struct source *source);
void source_clear(struct source *source);
source_list source_list_copy(const source_list *sources);
bool source_lists_equal(const source_list *a, const source_list *b);
void source_list_clear(source_list *sources);
void companion_list_clear(companion_list *companions);

int64_t file_stamp(const struct stat *status);
/* Mixes more into a stamp, for a part that depends on several files or on settings. */
int64_t stamp_mix(int64_t stamp, const void *bytes, size_t size);
/* Adds a part for a file, and takes its path. If the file cannot be seen, it adds an error and
 * gives NULL. */
struct part *survey_add_file(struct survey *survey, const char *name, char *path);
/* Counts a file that is left out. The reason is a literal, and names the way on. */
void survey_skip(struct survey *survey, const char *path, const char *reason);
/* Counts a file or folder that permissions keep us from reading, and tells whether it is one. */
bool survey_note_denied(struct survey *survey, const char *path);
bool survey_keeps(const struct survey *survey, const char *part_name);
/* Ends the use of what is shared, and completes the warnings and omissions. */
void survey_finish(struct survey *survey);
/* Adds the omission that says why a source has given no chunks. */
void survey_explain_emptiness(struct survey *survey, const struct source *source, bool had_land);
void survey_clear(struct survey *survey);

/* Appends a chunk, whose pixels are not set yet. */
struct chunk *patch_add(struct patch *patch, int32_t x, int32_t y);
/* Gives the last chunk a zeroed geometry. The patch releases its shell. */
struct geometry *patch_add_geometry(struct patch *patch);
void patch_clear(struct patch *patch);
/* Notes that something inside a part was passed over. The part still counts as read. */
__attribute__((format(printf, 2, 3))) void sink_warn(struct sink *sink, const char *format, ...);
/* Makes a hash of the whole part its fingerprints, and tells whether it is unchanged. */
bool sink_recognise(struct sink *sink, uint64_t hash);
/* Appends the warnings that were kept, and one that counts the others. */
void sink_copy_warnings(const struct sink *sink, const struct part *part, text_list *warnings);
void sink_clear(struct sink *sink);
