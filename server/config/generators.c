#include "server/config/generators.h"

#include "server/generator/template.h"

static const struct source_option bounds_option = {.key = "bounds", .type = OPTION_EXTENT};

void source_set_location(struct source *source, const char *text)
{
    if (!template_is_url(text)) {
        source_set_path(source, text);
        return;
    }
    free(source->named_path);
    free(source->path);
    source->named_path = text_trim(text);
    source->path = template_origin(source->named_path);
}

bool source_is_generator(const struct source *source)
{
    return template_is_url(source->named_path);
}

bool generator_takes(const struct source_option *option)
{
    return text_equal(option->key, bounds_option.key);
}

const struct source *map_generator(const struct map_settings *map, const char *layer)
{
    list_each (generator, &map->generators)
        if (name_is(&generator->layer, layer))
            return generator;
    return NULL;
}

static bool check_generator(const struct map_settings *map, const struct source *source,
                            struct fault *err)
{
    if (!template_check(source->named_path, err))
        return false;
    if (map_generator(map, source->layer.text))
        return fail(err, FAULT_INVALID,
                    "two generators would draw layer \"%s\"; give one a layer or a map of its "
                    "own",
                    source->layer.text);
    option_list options = source_kinds_options();
    bool ok = true;
    list_each (option, &options)
        if (json_object_get(source->options, (*option)->key) && !generator_takes(*option))
            ok = fail(err, FAULT_INVALID, "%s, but %s is a generator", (*option)->purpose,
                      source->path);
    free(options.items);
    return ok;
}

void generators_plan(struct map_settings *map, struct diagnostics *diagnostics)
{
    size_t kept = 0;
    list_each (source, &map->sources) {
        if (!source_is_generator(source)) {
            map->sources.items[kept++] = *source;
            continue;
        }
        if (!source->layer.text[0])
            source->layer = name_of(WORLD_LAYER);
        struct fault err;
        if (!check_generator(map, source, &err))
            *list_add(&diagnostics->errors) =
                text_format("%s: %s", source->origin ? source->origin : "SOURCE", err.message);
        *list_add(&map->generators) = *source;
    }
    map->sources.count = kept;
}

struct generated_options generator_options(const struct map_settings *map,
                                           const struct source *generator)
{
    struct generated_options options = {map->id, generator->layer, .bounds = EXTENT_EVERYWHERE};
    struct extent bounds;
    if (option_extent(generator->options, &bounds_option, &bounds))
        options.bounds = bounds;
    return options;
}

void map_list_generators(const struct map_settings *map, const struct layer_list *layers,
                         generator_specs *specs)
{
    list_each (source, &map->generators)
        if (!layers || layer_list_has(layers, source->layer.text))
            *list_add(specs) =
                (struct generator_spec){source->named_path, generator_options(map, source)};
}
