#include "core/source/claims/claims.h"

#include "core/source/claims/claim_markers.h"
#include "core/source/claims/world_names.h"
#include "core/source/permissions.h"

#include <pthread.h>

#define CACHE_IDLE_TIME (600 * SECOND)
/* The maps of a server start together, so by then each has named its world. */
#define START_TIME (3 * SECOND)

enum {
    /* It is part of every stamp. Raise it when the same files are to give other markers. */
    MARKERS_VERSION = 1
};

static const struct claim_format *const minecraft_formats[] = {
    &worldguard_format, &griefprevention_format, &towny_format,
    &ftb_chunks_format, &open_parties_format,    &essentials_format,
    &dynmap_format,     &dynmap_mod_format,      NULL};
static const struct claim_format *const luanti_formats[] = {&areas_format, NULL};

/* The maps of a server's dimensions share its cache. */
struct server_files {
    struct server_files *next;
    char *folder;
    int users;
    micros last_used;
    pthread_mutex_t lock; /* guards the rest */
    struct file_cache cache;
    text_list shown_worlds; /* the names of those that have been surveyed */
    char *reporting_world;  /* The first Overworld's survey tells of those that have not. */
    micros first_used;
};

/* The lock guards the list, and the counts and times in it. */
static pthread_mutex_t servers_lock = PTHREAD_MUTEX_INITIALIZER;
static struct server_files *servers;

/* This is what the parts of one survey share. */
struct findings {
    batch_list batches;
    struct people people;
    bool z_runs_south;
};

struct setting {
    const char *server, *world; /* folders; the server's may be NULL */
    const text_list *world_names;
    const struct claim_format *const *formats;
    int lowest, highest;
    bool is_overworld;
};

static void free_server(struct server_files *server)
{
    LL_DELETE(servers, server);
    file_cache_clear(&server->cache);
    text_list_clear(&server->shown_worlds);
    free(server->reporting_world);
    pthread_mutex_destroy(&server->lock);
    free(server->folder);
    free(server);
}

static struct server_files *lock_server(const char *folder)
{
    struct server_files *found = NULL, *server, *next;
    pthread_mutex_lock(&servers_lock);
    LL_FOREACH_SAFE (servers, server, next)
        if (text_equal(server->folder, folder))
            found = server;
        else if (!server->users && clock_now() > server->last_used + CACHE_IDLE_TIME)
            free_server(server);
    if (!found) {
        found = NEW(struct server_files);
        found->folder = text_copy(folder);
        found->first_used = clock_now();
        pthread_mutex_init(&found->lock, NULL);
        LL_PREPEND(servers, found);
    }
    found->users++;
    pthread_mutex_unlock(&servers_lock);
    pthread_mutex_lock(&found->lock);
    return found;
}

static void unlock_server(struct server_files *server)
{
    pthread_mutex_unlock(&server->lock);
    pthread_mutex_lock(&servers_lock);
    server->users--;
    server->last_used = clock_now();
    pthread_mutex_unlock(&servers_lock);
}

static void free_findings(void *shared)
{
    struct findings *findings = shared;
    list_each (batch, &findings->batches) {
        free(batch->name);
        claim_list_clear(&batch->claims);
    }
    free(findings->batches.items);
    json_decref(findings->people.known);
    free(findings->people.essentials);
    free(findings);
}

/* A part's fingerprints are the names that it has found. */
static bool read_batch(const struct source *source, const struct part *part, struct sink *sink,
                       struct fault *err)
{
    (void)source, (void)err;
    const struct findings *findings = part->shared;
    const struct batch *batch = &findings->batches.items[part->role];
    const struct buffer *old = &sink->old_fingerprints;
    struct fault ignored;
    json_t *remembered = old->size ? json_parse(old->bytes, old->size, &ignored) : NULL;
    struct claim_writing writing = {batch->format, &findings->people,
                                    remembered ? remembered : json_object(), findings->z_runs_south,
                                    sink};
    list_each (claim, &batch->claims)
        claim_add_markers(&writing, *claim);
    char *names = json_text(writing.remembered);
    buffer_append_text(&sink->fingerprints, names);
    free(names);
    json_decref(writing.remembered);
    return true;
}

static int64_t mix_people(int64_t stamp, const struct people *people, const text_list *persons)
{
    list_each (person, persons) {
        const char *known = people_find(people, *person);
        stamp = known ? stamp_mix(stamp, known, strlen(known)) : stamp;
    }
    return stamp;
}

static void add_parts(struct findings *findings, const char *path, struct survey *survey)
{
    list_each (batch, &findings->batches) {
        uint64_t sum = 0; /* The order of the claims does not count. */
        list_each (claim, &batch->claims) {
            int64_t stamp = mix_people((*claim)->stamp, &findings->people, &(*claim)->owners);
            sum += (uint64_t)mix_people(stamp, &findings->people, &(*claim)->members);
        }
        *list_add(&survey->parts) =
            (struct part){.name = batch->name,
                          .path = text_copy(path),
                          .stamp = stamp_mix(MARKERS_VERSION, &sum, sizeof sum),
                          .area = AREA_EVERYWHERE,
                          .role = (int)(batch - findings->batches.items),
                          .shared = findings,
                          .read = read_batch};
        batch->name = NULL;
    }
}

static void gather_format(const struct claim_format *format, const char *home,
                          struct gathering gathering)
{
    char *folder = *format->folder ? path_join(home, format->folder) : text_copy(home);
    gathering.format = format;
    gathering.folder = folder;
    if (folder_exists(folder))
        format->gather(&gathering);
    else if (permission_is_denied(folder))
        gather_keep(&gathering, NULL);
    gathering_finish(&gathering);
    free(folder);
}

/* A new plugin shows up in the folder of plugins. */
static void look_at_server(const char *server, struct file_cache *cache, struct findings *findings,
                           struct survey *survey)
{
    char *plugins = path_join(server, "plugins"), *users = path_join(server, "usercache.json");
    if (permission_is_denied(plugins)) {
        char *advice = permission_advice(plugins);
        *list_add(&survey->omissions) =
            text_format("%s cannot be read, so no plugin's claims are: %s", plugins, advice);
        free(advice);
    } else if (folder_exists(plugins))
        *list_add(&survey->folders) = text_copy(plugins);
    const struct cached_file *names =
        findings->batches.count ? file_cache_read(cache, users, people_parse_user_cache) : NULL;
    findings->people.known = names ? json_incref(names->content.facts) : NULL;
    if (names && names->problem && !names->has_content)
        *list_add(&survey->omissions) =
            text_format("%s, so claims may lack their owners' names", names->problem);
    findings->people.essentials = path_join(plugins, "Essentials/userdata");
    free(users);
    free(plugins);
}

static void note_shown(struct server_files *files, const struct setting *setting)
{
    list_each (name, setting->world_names)
        if (!text_list_has(&files->shown_worlds, *name))
            *list_add(&files->shown_worlds) = text_copy(*name);
    if (setting->is_overworld && !files->reporting_world)
        files->reporting_world = text_copy(setting->world);
}

static void report_unshown(const struct server_files *files, const text_list *worlds,
                           struct survey *survey)
{
    text_list unshown = {0};
    list_each (world, worlds)
        if (!text_list_has(&files->shown_worlds, *world))
            *list_add(&unshown) = *world;
    text_list_sort(&unshown);
    char *names = text_list_join(&unshown, ", ");
    if (unshown.count && clock_now() < files->first_used + START_TIME)
        survey->is_unsettled = true;
    else if (unshown.count)
        *list_add(&survey->omissions) = text_format(
            "claims and places are not shown in worlds that have no map: %.300s; "
            "serving the server's folder gives a map to every world in it that has land",
            names);
    free(names);
    free(unshown.items);
}

static void survey_claims(const struct setting *setting, struct findings *findings,
                          struct survey *survey)
{
    struct server_files *files = lock_server(setting->server ? setting->server : setting->world);
    text_list other_worlds = {0};
    note_shown(files, setting);
    struct gathering gathering = {.world_names = setting->world_names,
                                  .other_worlds = &other_worlds,
                                  .lowest = setting->lowest,
                                  .highest = setting->highest,
                                  .cache = &files->cache,
                                  .survey = survey,
                                  .batches = &findings->batches};
    for (const struct claim_format *const *format = setting->formats; *format; format++) {
        const char *home = (*format)->is_in_world ? setting->world : setting->server;
        if (home)
            gather_format(*format, home, gathering);
    }
    if (setting->server)
        look_at_server(setting->server, &files->cache, findings, survey);
    if (setting->is_overworld && text_equal(files->reporting_world, setting->world))
        report_unshown(files, &other_worlds, survey);
    text_list_clear(&other_worlds);
    unlock_server(files);
    add_parts(findings, setting->server ? setting->server : setting->world, survey);
    *list_add(&survey->assets) = (struct survey_asset){findings, free_findings};
}

/* A world that is cut into floors is several sources, and its claims belong to one of them. */
static bool is_further_floor(const struct source *source)
{
    return source->floor.is_set && !name_is(&source->layer, WORLD_LAYER);
}

void claims_survey_minecraft(const struct source *source, const struct dimension_home *home,
                             struct survey *survey)
{
    if (!home->id || is_further_floor(source))
        return;
    struct world_names names = world_names_of(home, source->named_path);
    struct findings *findings = NEW(struct findings);
    findings->z_runs_south = true;
    survey_claims(&(struct setting){names.server, home->main_world, &names.all, minecraft_formats,
                                    INT32_MIN, INT32_MAX,
                                    text_equal(home->id, "minecraft:overworld")},
                  findings, survey);
    world_names_clear(&names);
}

void claims_survey_luanti(const struct source *source, const char *world, int lowest, int highest,
                          struct survey *survey)
{
    if (is_further_floor(source))
        return;
    text_list names = {(char *[]){""}, .count = 1};
    struct findings *findings = NEW(struct findings);
    findings->people.ids_are_names = true;
    survey_claims(&(struct setting){NULL, world, &names, luanti_formats, lowest, highest, false},
                  findings, survey);
}
