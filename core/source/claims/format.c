#include "core/source/claims/format.h"

#include "core/base/yaml.h"

/* A file of many claims is split by their ids into this many parts, so that a change rewrites few
 * markers. */
enum {
    BATCHES_PER_FILE = 64,
    CLAIMS_IN_ONE_BATCH = 100
};

enum {
    OTHER_WORLDS_MAX = 100
};

void gather_note_problem(struct gathering *gathering, const char *problem)
{
    if (problem && !gathering->problems++)
        gathering->first_problem = text_copy(problem);
}

static void note_missing(struct gathering *gathering, const char *path)
{
    char *problem = text_format("%s is missing", path);
    gather_note_problem(gathering, problem);
    free(problem);
}

/* A folder that does not exist yet shows up in the one above it. */
static void watch_take(struct gathering *gathering, char *folder)
{
    while (strlen(folder) > strlen(gathering->folder) && !folder_exists(folder))
        *strrchr(folder, '/') = '\0';
    if (text_list_has(&gathering->survey->folders, folder))
        free(folder);
    else
        *list_add(&gathering->survey->folders) = folder;
}

static const struct cached_file *read_one(struct gathering *gathering, const char *path,
                                          file_parser *parse)
{
    char *whole = path_join(gathering->folder, path);
    const struct cached_file *file = file_cache_read(gathering->cache, whole, parse);
    watch_take(gathering, path_parent(whole));
    gather_note_problem(gathering, file->problem);
    free(whole);
    return file;
}

const json_t *gather_settings(struct gathering *gathering, const char *path, file_parser *parse)
{
    const struct cached_file *file = read_one(gathering, path, parse);
    return file->missing_since ? NULL : file->content.facts;
}

void gather_file(struct gathering *gathering, const char *path, file_parser *parse)
{
    const struct cached_file *file = read_one(gathering, path, parse);
    if (file->missing_since && file->content.claims.count)
        note_missing(gathering, file->name);
    gathering->survey->is_unsettled |= file->doubted_until != 0;
    const text_list *skipped = &file->content.skipped;
    if (skipped->count)
        *list_add(&gathering->survey->omissions) =
            text_format("%s: %zu entries lack a world or a whole shape, and are passed over; the "
                        "first is \"%.80s\"",
                        file->name, skipped->count, skipped->items[0]);
    if (file->has_content && !file->problem && !file->missing_since && !file->doubted_until)
        gather_claims(gathering, path, &file->content.claims);
    else
        gather_keep(gathering, path);
}

const struct cached_folder *gather_folder(struct gathering *gathering, const char *path,
                                          const char *const *endings, file_parser *parse)
{
    char *whole = *path ? path_join(gathering->folder, path) : text_copy(gathering->folder);
    const struct cached_folder *folder =
        file_cache_read_folder(gathering->cache, whole, endings, parse);
    watch_take(gathering, whole);
    gather_note_problem(gathering, folder->problem);
    if (folder->is_missing && folder->files)
        note_missing(gathering, folder->path);
    if (folder->problem || (folder->is_missing && folder->files)) {
        static const struct cached_folder unlisted = {.is_missing = true};
        gather_keep(gathering, NULL);
        return &unlisted;
    }
    gathering->survey->is_unsettled |= folder->awaits_files;
    if (folder->has_trouble)
        folder_each (file, folder)
            gather_note_problem(gathering, file->problem);
    return folder;
}

bool gather_in_world(struct gathering *gathering, const char *world)
{
    text_list *others = gathering->other_worlds;
    bool is_here = text_list_has(gathering->world_names, world);
    if (!is_here && others->count < OTHER_WORLDS_MAX && !text_list_has(others, world))
        *list_add(others) = text_copy(world);
    return is_here;
}

void gather_other_worlds(struct gathering *gathering, const char *path,
                         bool (*has_claims)(struct gathering *gathering, const char *folder))
{
    char *whole = path_join(gathering->folder, path);
    text_list worlds = {0};
    struct fault ignored;
    folder_list(whole, &worlds, &ignored);
    list_each (world, &worlds) {
        char *folder = path_join(whole, *world);
        if (!text_list_has(gathering->world_names, *world) && has_claims(gathering, folder))
            gather_in_world(gathering, *world);
        free(folder);
    }
    text_list_clear(&worlds);
    free(whole);
}

static bool lies_here(struct gathering *gathering, const struct claim *claim)
{
    bool has_limits = gathering->lowest > INT32_MIN || gathering->highest < INT32_MAX;
    const json_t *heights = has_limits ? value_at(claim->fields, "data/heights") : NULL;
    return gather_in_world(gathering, claim->world) &&
           (!heights || (number_of(json_array_get(heights, 0)) <= gathering->highest &&
                         number_of(json_array_get(heights, 1)) >= gathering->lowest));
}

void gather_claims(struct gathering *gathering, const char *origin, const claim_list *claims)
{
    claim_list batches[BATCHES_PER_FILE];
    size_t count = claims->count > CLAIMS_IN_ONE_BATCH ? BATCHES_PER_FILE : 1;
    memset(batches, 0, count * sizeof *batches);
    list_each (claim, claims)
        if (lies_here(gathering, *claim)) {
            claim_list *batch = &batches[XXH3_64bits((*claim)->id, strlen((*claim)->id)) % count];
            *list_add(batch) = claim_retain(*claim);
        }
    for (size_t i = 0; i < count; i++)
        if (batches[i].count)
            *list_add(gathering->batches) = (struct batch){
                gathering->format, text_format("%s/%s/%zu", gathering->format->id, origin, i),
                batches[i]};
}

void gather_content(struct gathering *gathering, const struct cached_file *file)
{
    if (file->has_content && !file->problem)
        gather_claims(gathering, file->name, &file->content.claims);
    else
        gather_keep(gathering, file->name);
}

void gather_keep(struct gathering *gathering, const char *origin)
{
    const char *id = gathering->format->id;
    *list_add(&gathering->survey->kept) =
        origin ? text_format("%s/%s/", id, origin) : text_format("%s/", id);
}

void gather_note_database(struct gathering *gathering, const char *setting)
{
    *list_add(&gathering->survey->omissions) = text_format(
        "%s is set to MySQL or another database (%s in %s), so its claims are not shown; chunkmap "
        "reads only its files",
        gathering->format->title, setting, gathering->folder);
}

void gathering_finish(struct gathering *gathering)
{
    if (!gathering->problems)
        return;
    char *more = gathering->problems > 1
                     ? text_format(", and %zu more files have problems", gathering->problems - 1)
                     : text_copy("");
    *list_add(&gathering->survey->omissions) =
        text_format("%s%s; what %s gave from there stays as it was until that is mended",
                    gathering->first_problem, more, gathering->format->title);
    free(more);
    free(gathering->first_problem);
}

json_t *yaml_map_parse(const struct file_text *text, struct fault *err)
{
    json_t *document = yaml_parse(text->bytes, text->size, err);
    if (!document || json_is_object(document))
        return document;
    json_decref(document);
    fault_set(err, FAULT_DAMAGED, "it has no keys");
    return NULL;
}

char *file_stem(const char *path)
{
    const char *name = path_base(path), *dot = strrchr(name, '.');
    return must(strndup(name, dot ? (size_t)(dot - name) : strlen(name)));
}
