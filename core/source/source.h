/* Things on disk that fill layers. A kind of source lists its parts, which are mostly files, and
 * reads one into a sink. It only ever reads, and it knows nothing of the store.
 * To add a kind, write these functions and name it in the list in source.c. */
#pragma once

#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/image/pixel.h"
#include "core/layer/name.h"
#include "core/marker/marker.h"

#include <sys/stat.h>

struct sink;

#define BACKDROP_LAYER "preview"

/* How a world of blocks is drawn. Zeroed, it is the usual way. */
struct drawing {
    char *colours; /* a file of them, or NULL */
    bool is_flat, shows_unfinished, has_heights;
    int lowest, highest; /* both included, in the game's own heights */
};

enum {
    HEIGHT_LIMIT = 32768
};

static inline bool heights_are_sound(const double heights[2])
{
    return -HEIGHT_LIMIT <= heights[0] && heights[0] <= heights[1] && heights[1] <= HEIGHT_LIMIT &&
           heights[0] == (int)heights[0] && heights[1] == (int)heights[1];
}

/* The settings that only some kinds take. */
enum source_option {
    OPTION_BOUNDS = 1 << 0,
    OPTION_COLOURS = 1 << 1,
    OPTION_SHADING = 1 << 2,
    OPTION_HEIGHTS = 1 << 3,
    OPTION_UNFINISHED = 1 << 4,
};

struct source {
    char *path;        /* absolute */
    char *origin;      /* its place in a config file, or NULL */
    struct name layer; /* its main one */
    bool is_backdrop;  /* it got BACKDROP_LAYER because another source has the world */
    double scale;      /* the map's, or 0 if that is not configured */
    bool has_bounds;
    struct extent bounds;
    struct drawing drawing;
};

typedef LIST(struct source) source_list;

/* What is read as a whole, and again only when its stamp changes. */
struct part {
    char *name; /* the same from one survey to the next */
    char *path;
    int64_t stamp;
    micros modified;
    struct name layer;
    /* It has no chunks outside. Unless its kind only grows, those inside go when it does. */
    struct area area;
    int role;     /* the kind's own */
    void *shared; /* the survey's */
    bool (*read)(const struct source *source, const struct part *part, struct sink *sink,
                 struct fault *err);
};

struct survey {
    LIST(struct part) parts; /* in the order in which they are applied */
    text_list folders;       /* to watch */
    text_list problems;      /* what was passed over, and why */
    bool is_partial;         /* some files could not be seen, so none counts as gone */
    double scale;            /* world units per pixel, if the source says */
    /* What its parts share, such as colours. `finish` frees it, and may sum up what they met. */
    void *shared;
    void (*finish)(void *shared, text_list *complaints);
    text_list complaints; /* like problems, but trying again would not help */
};

enum {
    AXIS_NAME_MAX = 15
};

/* How the game shows one of our axes. */
struct axis {
    char name[AXIS_NAME_MAX + 1];
    int sign;
};

/* Another place of the same world, which deserves a map of its own. */
struct companion {
    const char *id, *title;
    char *path;
};

typedef LIST(struct companion) companion_list;

struct source_kind {
    const char *id;    /* stored, so it never changes */
    const char *title; /* with its article */
    bool only_grows;   /* chunks that it loses stay, and losing most of them is a wipe */
    bool may_be_backdrop;
    unsigned options;    /* the source_options that it takes */
    struct axis axes[2]; /* zeroed if they are ours */
    bool (*recognise)(const char *path);
    bool (*survey)(const struct source *source, struct survey *survey, struct fault *err);
    void (*find_companions)(const char *path, companion_list *companions); /* may be NULL */
};

/* Chunks that are committed together. */
struct patch {
    struct name layer;
    LIST(struct chunk) chunks;
    /* Whole chunks. Where `chunks` has none in the first, the layer's go, except in the second. */
    LIST(struct area) replaced, spared;
    bool is_shared;  /* what changes in `layer` goes into the source's main layer too */
    bool only_fills; /* chunks that the layer has are left as they are */
};

/* A good size for one. */
enum {
    PATCH_CHUNKS = 1024
};

struct title {
    struct name layer;
    char *text;
};

typedef LIST(struct title) title_list;

/* Parts are read side by side, each into a sink of its own. */
struct sink {
    struct area area; /* whole chunks; what lies outside is not needed, and is ignored */
    /* Consumes the patch. False means that reading should stop. */
    bool (*take)(struct sink *sink, struct patch *patch, struct fault *err);
    double progress; /* from 0 to 1, if a long part can tell */
    text_list complaints;
    size_t complaint_count;
    /* What the last whole reading left in `memo`, so that a large part can skip what is unchanged.
     * Empty when all must be read. */
    struct buffer last_memo;
    /* These replace the part's earlier ones once it has been read to its end. */
    struct buffer memo;
    marker_list markers;
    title_list titles;
};

/* Ends with NULL. The first that recognises a path has it. */
extern const struct source_kind *const source_kinds[];

/* By what is at the path, or else by the id of the kind that used to be there, which may be "". */
const struct source_kind *source_kind_of(const char *path, const char *former_id,
                                         struct fault *err);

const struct source_kind *source_kind_named(const char *id);

/* Those that are set. */
unsigned source_options(const struct source *source);
void source_clear(struct source *source);
source_list source_list_copy(const source_list *sources);
bool source_lists_equal(const source_list *a, const source_list *b);
void source_list_clear(source_list *sources);

int64_t file_stamp(const struct stat *status);
/* For a part that depends on more than one file, or on settings. */
int64_t stamp_mix(int64_t stamp, const void *bytes, size_t size);
int64_t stamp_mix_drawing(int64_t stamp, const struct drawing *drawing);
/* Adds a part for a file, and takes its path. NULL, with a problem noted, if it cannot be seen. */
struct part *survey_add_file(struct survey *survey, const char *name, char *path);
/* Ends the use of what is shared, which may add complaints. */
void survey_finish(struct survey *survey);
void survey_clear(struct survey *survey);

/* A new last chunk, whose pixels are not set yet. */
struct chunk *patch_add(struct patch *patch, int32_t x, int32_t y);
void patch_clear(struct patch *patch);
/* Notes that something inside a part was passed over. The part still counts as read. */
__attribute__((format(printf, 2, 3))) void sink_complain(struct sink *sink, const char *format,
                                                         ...);
void sink_clear(struct sink *sink);
