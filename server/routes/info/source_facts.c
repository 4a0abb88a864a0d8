#include "server/routes/info/source_facts.h"

#include "core/sync/notices.h"

#include <math.h>

static json_t *text_or_null(const char *text)
{
    return text ? json_mended_string(text) : json_null();
}

static json_t *describe_progress(const struct source_status *status)
{
    if (!status->is_reading)
        return json_null();
    return json_pack(
        "{s:o, s:I, s:o}", "done", json_plain_number(floor(status->done * 1000) / 1000), "chunks",
        (json_int_t)status->chunks, "seconds_left",
        status->seconds_left < 0 ? json_null() : json_plain_number(ceil(status->seconds_left)));
}

/* An error of a source that is being followed names its own way on. */
static struct pause_notice explain(const struct source_status *status, enum source_state state)
{
    if (state == SOURCE_ARCHIVED)
        return (struct pause_notice){NULL, "The map shows an archived season, which nothing fills.",
                                     "Switch to the newest season, or have this one followed."};
    if (state == SOURCE_PAUSED)
        return pause_notices[status->pause];
    return (struct pause_notice){NULL, status->error,
                                 state == SOURCE_WAITING
                                     ? "The map keeps what it has, and it is tried again by itself."
                                     : NULL};
}

/* `notice` says that the map shows an archived world, or is NULL. */
static json_t *describe_source(const struct source_status *status, const char *kind,
                               const char *notice)
{
    enum source_state state = notice ? SOURCE_ARCHIVED : status->state;
    struct pause_notice explained = explain(status, state);
    char *error = notice && status->error ? text_format("%s. %s", notice, status->error)
                                          : text_copy(notice ? notice : status->error);
    json_t *described = json_pack(
        "{s:o, s:s, s:s?, s:s, s:s, s:o, s:s?, s:o, s:s?, s:o, s:o}", "path",
        json_mended_string(status->path), "layer", status->layer.text, "kind", kind, "fills",
        status->content_key, "state", source_state_names[state], "error", text_or_null(error),
        "pause", explained.id, "trouble", text_or_null(explained.trouble), "remedy",
        explained.remedy, "progress", describe_progress(status), "last_change",
        status->last_change ? json_time(status->last_change) : json_null());
    free(error);
    return described;
}

static json_t *describe_generator(const struct generator_report *report,
                                  const struct season *season)
{
    struct source_status status = {report->status.error ? SOURCE_WAITING : SOURCE_CURRENT,
                                   report->origin, report->layer, .error = report->status.error};
    memcpy(status.content_key, season->content_key, sizeof status.content_key);
    return describe_source(&status, "generator", NULL);
}

json_t *json_source_facts(struct db *db, const char *map, const status_list *statuses,
                          const generator_reports *generators)
{
    struct season current = {0};
    char *notice = season_current(db, map, &current) ? season_explain_archive(db, &current) : NULL;
    json_t *described = json_array();
    list_each (status, statuses)
        json_append_take(&described,
                         describe_source(status, status->kind ? status->kind->id : NULL, notice));
    list_each (report, generators)
        json_append_take(&described, describe_generator(report, &current));
    free(notice);
    return described;
}

json_t *json_stalled_source(const status_list *statuses)
{
    list_each (status, statuses) {
        if (status->state != SOURCE_PAUSED && status->state != SOURCE_WAITING)
            continue;
        struct pause_notice explained = explain(status, status->state);
        /* An error names paths of the machine, which are for the admin alone. */
        return json_pack("{s:s, s:s, s:s}", "state", source_state_names[status->state], "trouble",
                         explained.id ? explained.trouble : "Its files are missing or unreadable.",
                         "remedy", explained.remedy);
    }
    return json_null();
}
