/* One run over a source: what has changed since the last run goes into the map's followed world. */
#pragma once

#include "core/base/log.h"
#include "core/source/source.h"
#include "core/store/store.h"
#include "core/store/worlds.h"

/* A request to read an area again, whatever the stamps say. */
struct reread_scope {
    struct extent area;
    const struct layer_list *layers; /* only changes to these, in the current world, are counted */
    bool reads_only_layers;          /* parts that fill none of them are not read */
    bool writes_only_layers;         /* no others are written, unless the stamps say so */
};

struct sync {
    struct store *store;
    struct reader *reader;
    struct name map;
    const struct source *source;
    /* At a new path, it takes the place of the layer's last source of its kind. */
    bool may_have_moved;
    /* If set, a source that holds another world starts a season by these rules instead of pausing.
     */
    const struct season_rules *new_season;
    const atomic_bool *stopping; /* may be NULL */

    const struct reread_scope *reread; /* or NULL */
    /* A reread goes on from the parts that it has done, by their sorted names, and begins no part
     * once it has been reading for a slice. */
    const text_list *parts_done;
    micros slice;
};

struct sync_report {
    char *path; /* where the source's links led, or NULL */
    const struct source_kind *kind;
    char content_key[CONTENT_KEY_MAX + 1]; /* of the world that it fills; "" if there is none */
    bool is_paused; /* it looks wiped or has another scale, so nothing was read */
    bool has_started_season;
    bool store_failed;  /* the failure is not the source's */
    bool was_busy;      /* another program was in the way of some of it */
    bool is_unfinished; /* the slice ended first */
    size_t parts_read;  /* to their end */
    size_t parts_unchanged;
    int64_t changed;       /* chunks */
    text_list parts_done;  /* the names of those that a reread has tried */
    text_list errors;      /* why parts were skipped */
    text_list warnings;    /* what was passed over inside parts that were read */
    char *earlier_warning; /* what the last run that read anything passed over, if this read nothing
                            */
    text_list omissions;   /* what the source leaves out for as long as it stays as it is */
    text_list folders;     /* to watch */
};

/* Fails if the source cannot be read at all, or the store not be written. */
bool sync_run(const struct sync *sync, struct sync_report *report, struct fault *err);
/* Joins the first and the last of the messages, or gives NULL. The caller frees it. */
char *messages_sum_up(const text_list *messages);
void sync_report_log(const struct sync_report *report, enum log_level level);
void sync_report_clear(struct sync_report *report);
