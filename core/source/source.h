/* Things on disk that fill layers. A kind of source lists its parts, which are mostly files, and
 * reads one into a sink. It only ever reads, and it knows nothing of the store.
 * To add a kind, write these functions and name it in the list in source.c. */
#pragma once

#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/name.h"
#include "core/image/pixel.h"
#include "core/store/marker.h"

#include <sys/stat.h>

struct sink;

#define BACKDROP_LAYER "preview"

struct source {
    char *path;        /* absolute */
    char *origin;      /* its place in a config file, or NULL */
    struct name layer; /* its main one */
    bool is_backdrop;  /* it got BACKDROP_LAYER because another source has the world */
    double scale;      /* the map's, or 0 if that is not configured */
    bool has_bounds;
    struct extent bounds;
};

typedef LIST(struct source) source_list;

/* What is read as a whole, and again only when its stamp changes. */
struct part {
    char *name; /* the same from one survey to the next */
    char *path;
    int64_t stamp;
    micros modified;
    struct name layer;
    struct area
        area; /* it has no chunks outside; unless its kind only grows, they go when it does */
    int role; /* the kind's own */
    bool (*read)(const struct source *source, const struct part *part, struct sink *sink,
                 struct fault *err);
};

struct survey {
    LIST(struct part) parts; /* in the order in which they are applied */
    text_list folders;       /* to watch */
    text_list problems;      /* what was passed over, and why */
    bool is_partial;         /* some files could not be seen, so none counts as gone */
    double scale;            /* world units per pixel, if the source says */
};

enum {
    AXIS_NAME_MAX = 15
};

/* How the game shows one of our axes. */
struct axis {
    char name[AXIS_NAME_MAX + 1];
    int sign;
};

struct source_kind {
    const char *id;    /* stored, so it never changes */
    const char *title; /* with its article */
    bool only_grows;   /* chunks that it loses stay, and losing most of them is a wipe */
    bool takes_bounds, may_be_backdrop;
    struct axis axes[2]; /* zeroed if they are ours */
    bool (*recognise)(const char *path);
    bool (*survey)(const struct source *source, struct survey *survey, struct fault *err);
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

enum {
    PATCH_CHUNKS = 1024
}; /* a good size for one */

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
    /* These replace the part's earlier ones once it has been read to its end. */
    marker_list markers;
    title_list titles;
};

/* Ends with NULL. The first that recognises a path has it. */
extern const struct source_kind *const source_kinds[];

/* By what is at the path, or else by the id of the kind that used to be there, which may be "". */
const struct source_kind *source_kind_of(const char *path, const char *former_id,
                                         struct fault *err);

const struct source_kind *source_kind_named(const char *id);

source_list source_list_copy(const source_list *sources);
bool source_lists_equal(const source_list *a, const source_list *b);
void source_list_clear(source_list *sources);

int64_t file_stamp(const struct stat *status);
/* For a part that depends on more than one file, or on settings. */
int64_t stamp_mix(int64_t stamp, const void *bytes, size_t size);
/* Adds a part for a file, and takes its path. NULL, with a problem noted, if it cannot be seen. */
struct part *survey_add_file(struct survey *survey, const char *name, char *path);
void survey_clear(struct survey *survey);

/* A new last chunk, whose pixels are not set yet. */
struct chunk *patch_add(struct patch *patch, int32_t x, int32_t y);
void patch_clear(struct patch *patch);
/* Notes that something inside a part was passed over. The part still counts as read. */
__attribute__((format(printf, 2, 3))) void sink_complain(struct sink *sink, const char *format,
                                                         ...);
void sink_clear(struct sink *sink);
