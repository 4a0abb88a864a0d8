/* How a followed source is doing, for the log, /info and /metrics. */
#pragma once

#include "core/sync/sync.h"

enum source_state {
    SOURCE_READING,
    SOURCE_CURRENT,
    SOURCE_WAITING,
    SOURCE_PAUSED,
    SOURCE_ARCHIVED, /* The map shows another world than the one that the source fills. */
    SOURCE_STATES
};

extern const char *const source_state_names[SOURCE_STATES];

/* A source's progress is what the runs so far have found. It is zeroed before the first. */
struct source_progress {
    enum source_state state;
    char *path;
    const struct source_kind *kind;
    char content_key[CONTENT_KEY_MAX + 1];
    enum source_pause pause;
    int64_t last_change;
    bool has_been_read, has_warnings;
    text_list errors, omissions;
    micros next_summary; /* The log gets no summary before this time. */
};

/* Takes what it needs of the report, and logs the messages that are new. */
void source_progress_update(struct source_progress *progress, struct sync_report *report,
                            bool is_read);
void source_progress_clear(struct source_progress *progress);

/* A status is a copy of a source's progress, for another thread. */
struct source_status {
    enum source_state state;
    char *path;
    struct name layer;
    const struct source_kind *kind; /* The pointer may be NULL. */
    char content_key[CONTENT_KEY_MAX + 1];
    char *error; /* The text has the first and last errors and every omission, or is NULL. */
    enum source_pause pause;
    int64_t last_change; /* in seconds since 1970, or 0 */
    /* These hold while parts are being read. */
    bool is_reading;
    double done;
    int64_t chunks;
    double seconds_left; /* It is less than 0 until there is something to go by. */
};

typedef LIST(struct source_status) status_list;

struct source_status source_status_of(const struct source_progress *progress,
                                      const struct source *source, const struct sync_meter *meter);
void status_list_clear(status_list *statuses);
