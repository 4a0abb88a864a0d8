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

struct source {
    char *path;        /* absolute */
    struct name layer; /* its main one */
};

/* What is read as a whole, and again only when its stamp changes. */
struct part {
    char *name; /* the same from one survey to the next */
    char *path;
    int64_t stamp;
    micros modified;
    struct name layer;
    struct area area; /* it has no chunks outside */
    int role;         /* the kind's own */
    bool (*read)(const struct source *source, const struct part *part, struct sink *sink,
                 struct fault *err);
};

struct survey {
    LIST(struct part) parts; /* in the order in which they are applied */
    text_list folders;       /* to watch */
    text_list problems;      /* what was passed over, and why */
};

struct source_kind {
    const char *id;    /* stored, so it never changes */
    const char *title; /* with its article */
    bool only_grows;   /* chunks that it loses stay, and losing most of them is a wipe */
    bool (*recognise)(const char *path);
    bool (*survey)(const struct source *source, struct survey *survey, struct fault *err);
};

/* Chunks that are committed together. */
struct patch {
    struct name layer;
    LIST(struct chunk) chunks;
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

/* Parts are read side by side, each into a sink of its own. */
struct sink {
    struct area area; /* whole chunks; what lies outside is not needed, and is ignored */
    /* Consumes the patch's chunks. False means that reading should stop. */
    bool (*take)(struct sink *sink, struct patch *patch, struct fault *err);
    /* These replace the part's earlier ones once it has been read to its end. */
    marker_list markers;
    LIST(struct title) titles;
};

/* By what is at the path, or else by the id of the kind that used to be there, which may be "". */
const struct source_kind *source_kind_of(const char *path, const char *former_id,
                                         struct fault *err);

int64_t file_stamp(const struct stat *status);
/* Adds a part for a file, and takes its path. NULL, with a problem noted, if it cannot be seen. */
struct part *survey_add_file(struct survey *survey, const char *name, char *path);
void survey_clear(struct survey *survey);

/* A new last chunk, whose pixels are not set yet. */
struct chunk *patch_add(struct patch *patch, int32_t x, int32_t y);
void sink_clear(struct sink *sink);
