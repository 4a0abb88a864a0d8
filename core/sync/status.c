#include "core/sync/status.h"

#define SUMMARY_INTERVAL (3600 * SECOND)

const char *const source_state_names[SOURCE_STATES] = {"reading", "current", "waiting", "paused",
                                                       "archived"};

static void log_new(const text_list *messages, const text_list *known)
{
    list_each (message, messages)
        if (!text_list_has(known, *message))
            log_warning("%s", *message);
}

/* Adds the warnings to the errors, and logs those that are new. A summary has other counts after
 * each of the game's saves, so only the status follows every one. */
static void log_errors(struct source_progress *progress, struct sync_report *report)
{
    list_each (warning, &report->warnings)
        *list_add(&report->errors) = text_copy(*warning);
    text_list logged = report->errors;
    if (clock_now() < progress->next_summary)
        logged.count -= report->summary_count;
    else if (report->summary_count)
        progress->next_summary = clock_now() + SUMMARY_INTERVAL;
    log_new(&logged, &progress->errors);
}

static void move_list(text_list *into, text_list *from)
{
    text_list_clear(into);
    *into = *from;
    *from = (text_list){0};
}

void source_progress_update(struct source_progress *progress, struct sync_report *report,
                            bool is_read)
{
    enum source_state state = !is_read        ? SOURCE_WAITING
                              : report->pause ? SOURCE_PAUSED
                                              : SOURCE_CURRENT;
    log_errors(progress, report);
    log_new(&report->omissions, &progress->omissions);
    if (state == SOURCE_CURRENT && report->kind)
        sync_report_log(report,
                        progress->state == SOURCE_CURRENT ? LOG_LEVEL_DEBUG : LOG_LEVEL_INFO);
    move_list(&progress->omissions, &report->omissions);
    /* A warning holds until a later run reads something. */
    bool is_quiet = !report->errors.count && report->earlier_warning;
    if (is_quiet && !progress->has_warnings)
        *list_add(&report->errors) = text_copy(report->earlier_warning);
    if (!is_quiet || !progress->has_warnings) {
        move_list(&progress->errors, &report->errors);
        progress->has_warnings = report->warnings.count;
    }
    text_replace(&progress->path, report->path);
    progress->kind = report->kind;
    memcpy(progress->content_key, report->content_key, sizeof progress->content_key);
    progress->state = state;
    progress->pause = is_read ? report->pause : PAUSE_NONE;
    progress->last_change = report->last_change;
}

void source_progress_clear(struct source_progress *progress)
{
    free(progress->path);
    text_list_clear(&progress->errors);
    text_list_clear(&progress->omissions);
    *progress = (struct source_progress){0};
}

struct source_status source_status_of(const struct source_progress *progress,
                                      const struct source *source, const struct sync_meter *meter)
{
    text_list messages = {0};
    char *errors = messages_sum_up(&progress->errors);
    if (errors)
        *list_add(&messages) = errors;
    list_each (omission, &progress->omissions)
        *list_add(&messages) = *omission;
    struct source_status status = {
        progress->state, text_copy(progress->path ? progress->path : source->path), source->layer,
        progress->kind, .error = messages.count ? text_list_join(&messages, ". ") : NULL};
    memcpy(status.content_key, progress->content_key, sizeof status.content_key);
    status.pause = progress->pause;
    status.last_change = progress->last_change;
    micros began = meter->began;
    double seconds = (double)(clock_now() - began) / SECOND;
    status.is_reading = began;
    status.done = meter->done;
    status.chunks = meter->chunks;
    status.seconds_left = seconds >= 1 && status.done > 0 ? seconds * (1 / status.done - 1) : -1;
    free(messages.items);
    free(errors);
    return status;
}

void status_list_clear(status_list *statuses)
{
    list_each (status, statuses) {
        free(status->path);
        free(status->error);
    }
    free(statuses->items);
    *statuses = (status_list){0};
}
