/* One run over a source: what has changed since the last run goes into the map's followed world. */
#pragma once

#include "core/base/log.h"
#include "core/store/sources/records.h"
#include "core/store/store.h"
#include "core/sync/plan.h"

/* A scope says what is to be read again, whatever the stamps say. */
struct reread_scope {
    struct extent area;
    /* Only changes to these layers, in the current world, are counted. */
    const struct layer_list *layers;
    bool reads_only_layers;  /* Parts that fill none of the layers are not read. */
    bool writes_only_layers; /* No other layers are written, unless the stamps say so. */
};

/* A meter shows any thread how far a run's reading has come. */
struct sync_meter {
    _Atomic micros began; /* It is 0 while nothing is read. */
    _Atomic double done;  /* from 0 to 1 */
    _Atomic int64_t chunks;
};

struct sync {
    struct store *store;
    struct reader *reader;
    struct name map;
    const struct source *source;
    /* A source at a new path then takes the place of the layer's last source of its kind. */
    bool may_have_moved;
    bool starts_seasons;
    const struct season_rules *season_rules;
    /* Lists the other maps of the game, with sync_plans_add_peer(). It may be NULL. */
    void (*list_peers)(const struct sync *sync, sync_plans *peers);
    const void *owner; /* for `list_peers` */
    struct name game;
    struct sync_meter *meter; /* The meter is optional. */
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
    enum source_pause pause; /* A paused source is not read. */
    bool awaits_upload;      /* Nor is one with a file that has just been emptied. */
    bool is_unsettled;       /* Another run should follow soon, even if no file changes. */
    bool has_started_season;
    bool is_outdated;   /* The source or the map went on to another world during the run. */
    bool store_failed;  /* The failure is not the source's. */
    bool was_busy;      /* Another program was in the way of some of the reading. */
    bool is_unfinished; /* The slice ended before the last part. */
    size_t parts_read;  /* Only parts that were read to their end count. */
    size_t parts_unchanged;
    int64_t changed;      /* Changes are counted in chunks. */
    bool has_lost;        /* Some of them were removed or put back to an earlier state. */
    int64_t last_change;  /* It is in seconds since 1970, or 0. */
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

/* Gives a sync without a source, which borrows the plan. */
struct sync sync_of_plan(struct store *store, struct reader *reader, const struct sync_plan *plan);
/* Fails if the source cannot be read at all, or the store not be written. */
bool sync_run(const struct sync *sync, struct sync_report *report, struct fault *err);
/* Joins the first and the last of the messages, or gives NULL. The caller frees it. */
char *messages_sum_up(const text_list *messages);
void sync_report_log(const struct sync_report *report, enum log_level level);
void sync_report_clear(struct sync_report *report);
