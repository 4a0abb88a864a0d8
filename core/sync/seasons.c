#include "core/sync/seasons.h"

/* An empty folder may be an unmounted volume, and a part of the old world a backup being put back.
 */
bool season_is_due(const struct run *run, const struct losses *losses)
{
    bool has_land = false;
    list_each (part, &run->survey.parts)
        has_land |= part->layer.text[0];
    return run->sync->new_season && losses->are_wipe && has_land && !losses->may_be_same_world;
}

struct season_job {
    const struct run *run;
    char key[CONTENT_KEY_MAX + 1];
};

static void start_season_in(void *context, struct txn *txn)
{
    struct season_job *job = context;
    const struct sync *sync = job->run->sync;
    struct season ended;
    char date[CONTENT_KEY_MAX];
    time_t start = sync->backup_time ? sync->backup_time : time(NULL);
    strftime(date, sizeof date, "season-%Y-%m-%d", gmtime_r(&start, &(struct tm){0}));
    season_free_key(txn->db, sync->map.text, date, job->key);
    if (run_find_season(job->run, txn, &ended))
        season_start(txn, sync->map.text, job->key, sync->new_season);
}

bool sync_start_season(const struct run *run, struct fault *err)
{
    struct season_job job = {.run = run};
    if (!writer_run(run->sync->store->writer, start_season_in, &job, err))
        return false;
    log_info("%s holds a new world, so map %s has started the content key \"%s\"; \"%s\" is kept",
             run->source.path, run->sync->map.text, job.key, run->season.content_key);
    return true;
}

char *season_explain_pause(const struct run *run)
{
    const char *key = run->season.content_key;
    return text_format(
        "%s is paused: most of the chunks that it had given are gone from it, as after a wipe or "
        "from an unmounted volume. The stored world is kept, and following goes on if they come "
        "back. Otherwise PUT /maps/%s/content-key: with a new content key to start a new world; "
        "with {\"key\": \"%s\", \"restart\": true} if that key was already meant for the new "
        "world; or with the current key again to carry on in this one regardless",
        run->source.path, run->sync->map.text, key);
}

char *season_explain_archive(struct db *db, const struct season *current)
{
    struct season followed;
    if (!current->is_archived)
        return NULL;
    char *filled = season_followed(db, current->map.text, &followed)
                       ? text_format("\"%s\"", followed.content_key)
                       : text_copy("no world");
    char *message = text_format("map %s shows the archived world \"%s\", which stays as it was "
                                "left; its sources fill %s. To "
                                "have them fill this one, PUT /maps/%s/content-key with {\"key\": "
                                "\"%s\", \"follow\": true}; "
                                "to go on to another, PUT its key",
                                current->map.text, current->content_key, filled, current->map.text,
                                current->content_key);
    free(filled);
    return message;
}
