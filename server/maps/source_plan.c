#include "server/maps/source_plan.h"

#include "core/store/sources/records.h"
#include "server/maps/traits.h"

struct claim {
    struct name layer;
    const struct source *source;
};

struct plan {
    struct map_settings *map;
    struct diagnostics *diagnostics;
    const struct source_kind **kinds; /* NULL where it cannot be told yet */
    LIST(struct claim) claims;
    double scale; /* of the first source that has one */
};

static void note(text_list *list, const struct source *source, const char *message)
{
    *list_add(list) =
        source->origin ? text_format("%s: %s", source->origin, message) : text_copy(message);
}

static bool is_empty(const char *path)
{
    text_list names = {0};
    struct fault ignored;
    struct stat status;
    bool has_nothing = folder_list(path, &names, &ignored)
                           ? !names.count
                           : stat(path, &status) == 0 && !status.st_size;
    text_list_clear(&names);
    return has_nothing;
}

static struct name former_kind(const char *store_path, const char *source_path)
{
    struct fault ignored;
    struct db *db = db_open(store_path, SQLITE_OPEN_READONLY, &ignored);
    struct name kind = db ? source_record_find(db, 0, source_path, "").kind : (struct name){0};
    db_close(db);
    return kind;
}

/* A typing mistake should stop us. A source that is not there yet, or not just now, should not. */
static const struct source_kind *find_kind(const struct plan *plan, const struct source *source,
                                           const char *store_path)
{
    struct fault err;
    /* Before anything opens it: closing the file again would drop the store's locks. */
    if (store_path && files_are_same(source->path, store_path)) {
        note(&plan->diagnostics->errors, source, "the store cannot be a source of its own maps");
        return NULL;
    }
    const struct source_kind *kind = source_kind_of(source->path, "", &err);
    if (kind)
        return kind;
    kind = store_path ? source_kind_named(former_kind(store_path, source->path).text) : NULL;
    bool may_pass =
        kind || is_empty(source->path) || (source->origin && err.kind == FAULT_NOT_FOUND);
    note(may_pass ? &plan->diagnostics->warnings : &plan->diagnostics->errors, source, err.message);
    return kind;
}

static const struct source *claimant(const struct plan *plan, const char *layer)
{
    list_each (claim, &plan->claims)
        if (name_is(&claim->layer, layer))
            return claim->source;
    return NULL;
}

static bool claim(struct plan *plan, const struct source *source, const struct name *layer)
{
    const struct source *other = claimant(plan, layer->text);
    if (!other && layer->text[0])
        *list_add(&plan->claims) = (struct claim){*layer, source};
    if (!other || other == source)
        return true;
    char *message = text_format(
        "two sources would fill layer \"%s\": %s and %s; give one a layer or a map of its own",
        layer->text, other->path, source->path);
    note(&plan->diagnostics->errors, source, message);
    free(message);
    return false;
}

static void claim_scale(struct plan *plan, const struct source *source, double scale)
{
    if (!plan->scale)
        plan->scale = scale;
    if (scales_agree(plan->scale, scale))
        return;
    char *message =
        text_format("a map has one scale, but %s has %.9g units per pixel and another source %.9g",
                    source->path, scale, plan->scale);
    note(&plan->diagnostics->errors, source, message);
    free(message);
}

static void check_options(struct plan *plan, const struct source *source,
                          const struct source_kind *kind)
{
    option_list options = source_kinds_options();
    list_each (option, &options)
        if (json_object_get(source->options, (*option)->key) && !source_kind_takes(kind, *option)) {
            char *message =
                text_format("%s, but %s is %s", (*option)->purpose, source->path, kind->title);
            note(&plan->diagnostics->errors, source, message);
            free(message);
        }
    free(options.items);
}

static void look_into(struct plan *plan, const struct source *source,
                      const struct source_kind *kind)
{
    check_options(plan, source, kind);
    if (!kind->recognise(source->path))
        return;
    struct survey survey = {0};
    struct fault err;
    if (!kind->survey(source, &survey, &err)) {
        bool is_lasting = fault_is_refusal(err.kind) && err.kind != FAULT_NOT_FOUND;
        note(is_lasting ? &plan->diagnostics->errors : &plan->diagnostics->warnings, source,
             err.message);
        survey_finish(&survey);
        list_each (omission, &survey.omissions)
            note(&plan->diagnostics->warnings, source, *omission);
    } else if (survey.scale)
        claim_scale(plan, source, survey.scale);
    for (size_t i = 0; i < survey.parts.count && claim(plan, source, &survey.parts.items[i].layer);)
        i++;
    survey_clear(&survey);
}

/* The order in which sources pick their layers. One that cannot be told yet goes before a backdrop,
 * so that a preview never becomes the public world because the save is missing. */
enum precedence {
    NAMES_ITS_LAYER,
    NEEDS_THE_WORLD,
    UNKNOWN,
    BACKDROP,
    PRECEDENCES
};

static enum precedence precedence_of(const struct source *source, const struct source_kind *kind)
{
    if (source->layer.text[0])
        return NAMES_ITS_LAYER;
    return !kind ? UNKNOWN : kind->may_be_backdrop ? BACKDROP : NEEDS_THE_WORLD;
}

static void assign_layers(struct plan *plan)
{
    const source_list *sources = &plan->map->sources;
    bool *is_done = allocate_zeroed(sources->count, sizeof *is_done);
    for (enum precedence turn = 0; turn < PRECEDENCES; turn++)
        for (size_t i = 0; i < sources->count; i++) {
            struct source *source = &sources->items[i];
            if (is_done[i] || precedence_of(source, plan->kinds[i]) != turn)
                continue;
            is_done[i] = true;
            source->is_backdrop = turn >= UNKNOWN && claimant(plan, WORLD_LAYER);
            if (turn != NAMES_ITS_LAYER)
                source->layer = name_of(source->is_backdrop ? BACKDROP_LAYER : WORLD_LAYER);
            if (claim(plan, source, &source->layer) && plan->kinds[i])
                look_into(plan, source, plan->kinds[i]);
        }
    free(is_done);
}

static void fill_default_paths(const struct plan *plan, struct source *source,
                               const struct source_kind *kind)
{
    const source_list *sources = &plan->map->sources;
    for (const struct source_option *const *option = kind->options; option && *option; option++)
        for (size_t i = 0; (*option)->default_kind && i < sources->count; i++) {
            if (option_text(source->options, *option) || !plan->kinds[i] ||
                !text_equal(plan->kinds[i]->id, (*option)->default_kind))
                continue;
            json_t *path = option_path_value(sources->items[i].path);
            source_set_option(source, *option, path);
            json_decref(path);
        }
}

void sources_plan(struct map_settings *map, const char *store_path, struct diagnostics *diagnostics)
{
    struct plan plan = {map, diagnostics,
                        .kinds = allocate_zeroed(map->sources.count, sizeof *plan.kinds)};
    for (size_t i = 0; i < map->sources.count; i++) {
        map->sources.items[i].scale = map->scale;
        plan.kinds[i] = find_kind(&plan, &map->sources.items[i], store_path);
        map_take_source_traits(map, &map->sources.items[i], plan.kinds[i]);
    }
    for (size_t i = 0; i < map->sources.count; i++)
        if (plan.kinds[i])
            fill_default_paths(&plan, &map->sources.items[i], plan.kinds[i]);
    list_each (generator, &map->generators)
        *list_add(&plan.claims) = (struct claim){generator->layer, generator};
    assign_layers(&plan);
    free(plan.claims.items);
    free(plan.kinds);
}
