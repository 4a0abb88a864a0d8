/* One pass over a source: what has changed since the last pass goes into the map's newest world. */
#pragma once

#include "core/base/log.h"
#include "core/source/source.h"
#include "core/store/store.h"

struct sync {
    struct store *store;
    struct reader *reader;
    struct name map;
    const struct source *source;
    /* If set, just this is read, whatever the stamps say. */
    const struct extent *forced;
    /* If set, only changes to these layers of the current world are counted. */
    const struct layer_list *counted;
    bool is_confined;            /* and no others are written, unless the stamps say so */
    bool succeeds;               /* it takes the place of the layer's last source of its kind */
    const atomic_bool *stopping; /* may be NULL */
};

struct sync_report {
    const struct source_kind *kind;
    char content_key[CONTENT_KEY_MAX + 1]; /* of the world that it fills */
    bool is_paused;    /* it looks wiped or has another scale, so nothing was read */
    bool store_failed; /* the failure is not the source's */
    bool was_busy;     /* another program was in the way of some of it */
    size_t parts_read; /* to their end */
    size_t parts_unchanged;
    int64_t changed;     /* chunks */
    text_list errors;    /* why parts were skipped */
    text_list warnings;  /* what was passed over inside parts that were read */
    text_list omissions; /* what the source leaves out for as long as it stays as it is */
    text_list folders;   /* to watch */
};

/* Fails if the source cannot be read at all, or the store not be written. */
bool sync_run(const struct sync *sync, struct sync_report *report, struct fault *err);
void sync_report_log(const struct sync_report *report, const struct source *source,
                     enum log_level level);
void sync_report_clear(struct sync_report *report);
