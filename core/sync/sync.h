/* One run over a source: what has changed since the last run goes into the map's followed world. */
#pragma once

#include "core/base/log.h"
#include "core/source/source.h"
#include "core/store/seasons.h"
#include "core/store/store.h"

/* A scope says what is to be read again, whatever the stamps say. */
struct reread_scope {
    struct extent area;
    /* Only changes to these layers, in the current world, are counted. */
    const struct layer_list *layers;
    bool reads_only_layers;  /* Parts that fill none of the layers are not read. */
    bool writes_only_layers; /* No other layers are written, unless the stamps say so. */
};

struct sync {
    struct store *store;
    struct reader *reader;
    struct name map;
    const struct source *source;
    /* A source at a new path then takes the place of the layer's last source of its kind. */
    bool may_have_moved;
    /* If set, a source that holds another world starts a season by these rules instead of pausing.
     */
    const struct season_rules *new_season;
    int64_t backup_time; /* A backup's season is named after this time, in seconds. 0 is now. */
    const atomic_bool *stopping; /* The flag is optional. */

    const struct reread_scope *reread; /* The pointer may be NULL. */
    /* A reread goes on from the parts that it has done, by their sorted names, and begins no part
     * once it has been reading for a slice. */
    const text_list *parts_done;
    micros slice;
};

struct sync_report {
    char *path; /* The path is where the source's links led, or NULL. */
    const struct source_kind *kind;
    /* The key names the world that the source fills, or is "". */
    char content_key[CONTENT_KEY_MAX + 1];
    bool is_paused; /* The source looks wiped or has another scale, so nothing was read. */
    bool has_started_season;
    bool store_failed;  /* The failure is not the source's. */
    bool was_busy;      /* Another program was in the way of some of the reading. */
    bool is_unfinished; /* The slice ended before the last part. */
    size_t parts_read;  /* Only parts that were read to their end count. */
    size_t parts_unchanged;
    int64_t changed;      /* Changes are counted in chunks. */
    text_list parts_done; /* A reread names the parts that it has tried. */
    text_list errors;     /* Errors say why parts were skipped. */
    text_list warnings;   /* Warnings say what was passed over inside parts that were read. */
    size_t summary_count; /* So many of the last warnings sum up the run, with counts. */
    /* A run that reads nothing repeats the warning of the last one that did. */
    char *earlier_warning;
    text_list omissions; /* Omissions hold for as long as the source stays as it is. */
    /* The folders are to be watched: the source's for the files that concern it, if it can tell. */
    text_list folders, link_folders;
    bool (*concerns)(const char *name);
};

/* Fails if the source cannot be read at all, or the store not be written. */
bool sync_run(const struct sync *sync, struct sync_report *report, struct fault *err);
/* Joins the first and the last of the messages, or gives NULL. The caller frees it. */
char *messages_sum_up(const text_list *messages);
void sync_report_log(const struct sync_report *report, enum log_level level);
void sync_report_clear(struct sync_report *report);
