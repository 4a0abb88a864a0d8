#include "core/source/7dtd/world.h"

#include "core/base/xml.h"
#include "core/image/png_reader.h"
#include "core/source/drawing.h"

#include <math.h>

enum {
    WORLD_SIDE_MAX = PNG_SIDE_MAX
};

static const struct {
    const char *plain, *processed;
} file_names[WORLD_FILES] = {
    [WORLD_BIOMES] = {"biomes.png", "biomes_processed.png"},
    [WORLD_ROADS] = {"splat3.png", "splat3_processed.png"},
    [WORLD_WATER] = {"splat4.png", "splat4_processed.png"},
    [WORLD_HEIGHTS] = {"dtm.raw", "dtm_processed.raw"},
    [WORLD_PACKED_HEIGHTS] = {"dtm.raw.gz", NULL},
    [WORLD_RADIATION] = {"radiation.png", "radiation_processed.png"},
    [WORLD_PREFABS] = {"prefabs.xml", NULL},
    [WORLD_SPAWNS] = {"spawnpoints.xml", NULL},
    [WORLD_INFO] = {"map_info.xml", NULL},
};

char *world_file_find(const char *folder, enum world_file file)
{
    const char *processed = file_names[file].processed;
    char *path = processed ? folder_find(folder, processed) : NULL;
    return path ? path : folder_find(folder, file_names[file].plain);
}

static bool holds(const char *folder, enum world_file file)
{
    char *path = world_file_find(folder, file);
    bool found = path;
    free(path);
    return found;
}

static bool holds_any(const char *folder, enum world_file first, enum world_file last)
{
    for (enum world_file file = first; file <= last; file++)
        if (holds(folder, file))
            return true;
    return false;
}

/* Worlds and saves both have a main.ttw, but only saves have players. */
static bool recognise(const char *path)
{
    char *players = folder_find(path, "Player");
    bool is_world = !players && holds_any(path, 0, WORLD_FILES - 1);
    free(players);
    return is_world;
}

/* A size is zeroed while it is not known. */
struct world_size {
    double cells[2], scale;
};

static void visit_property(void *context, const struct xml_element *element)
{
    struct world_size *size = context;
    const char *name = xml_attribute(element, "name"), *value = xml_attribute(element, "value");
    if (!name || !value)
        return;
    if (strcasecmp(name, "HeightMapSize") == 0 && !text_to_numbers(value, size->cells, 2))
        size->cells[0] = 0;
    if (strcasecmp(name, "Scale") == 0 && !text_to_numbers(value, &size->scale, 1))
        size->scale = 0;
}

static bool is_count(double value)
{
    return value >= 1 && value == floor(value);
}

static bool is_sound(struct world_size size)
{
    return is_count(size.cells[0]) && is_count(size.cells[1]) && is_count(size.scale) &&
           fmax(size.cells[0], size.cells[1]) * size.scale <= WORLD_SIDE_MAX;
}

static struct world_size size_by_info(const char *folder, struct survey *survey)
{
    struct world_size size = {.scale = 1};
    struct fault err;
    char *path = world_file_find(folder, WORLD_INFO);
    if (path && !xml_read(path, visit_property, &size, &err)) {
        *list_add(&survey->errors) = text_copy(err.message);
        size = (struct world_size){0};
    } else if (path && !is_sound(size))
        *list_add(&survey->errors) =
            text_format("%s needs a HeightMapSize like \"4096,4096\" and a whole Scale, which "
                        "together make at most %d blocks a side",
                        path, WORLD_SIDE_MAX);
    free(path);
    return size;
}

static struct world_size size_by_picture(const char *folder, enum world_file file)
{
    struct png_size size;
    struct fault ignored; /* Drawing the preview reports it. */
    char *path = world_file_find(folder, file);
    struct png_reader *reader = path ? png_reader_open(path, &size, &ignored) : NULL;
    struct world_size found =
        reader ? (struct world_size){{size.width, size.height}, 1} : (struct world_size){0};
    png_reader_close(reader);
    free(path);
    return found;
}

static struct world_size size_by_heights(const char *folder)
{
    struct stat status;
    char *path = world_file_find(folder, WORLD_HEIGHTS);
    double side = path && stat(path, &status) == 0 ? sqrt((double)status.st_size / 2) : 0;
    free(path);
    return (struct world_size){{side, side}, 1};
}

/* Biomes and radiation come in several resolutions, so they cannot tell the world's size. */
static struct world_size find_size(const char *folder, struct survey *survey)
{
    struct world_size size = size_by_info(folder, survey);
    if (!is_sound(size))
        size = size_by_picture(folder, WORLD_ROADS);
    if (!is_sound(size))
        size = size_by_picture(folder, WORLD_WATER);
    return is_sound(size) ? size : size_by_heights(folder);
}

static struct area area_of(struct world_size size)
{
    int32_t width = (int32_t)(size.cells[0] * size.scale),
            height = (int32_t)(size.cells[1] * size.scale);
    return (struct area){-(width / 2), -(height / 2), width - width / 2, height - height / 2};
}

bool world_measure(const char *folder, struct area *area, int *scale)
{
    struct survey survey = {0};
    struct world_size size = find_size(folder, &survey);
    survey_clear(&survey);
    if (!is_sound(size))
        return false;
    *area = area_of(size);
    *scale = (int)size.scale;
    return true;
}

static struct part *add_file(struct survey *survey, const char *folder, enum world_file file)
{
    char *path = world_file_find(folder, file);
    return path ? survey_add_file(survey, file_names[file].plain, path) : NULL;
}

/* The edition rises when the same file gives other markers, so that stores read it again. */
static struct part *add_places(struct survey *survey, const char *folder, enum world_file file)
{
    static const int edition = 2;
    struct part *part = add_file(survey, folder, file);
    if (part)
        part->stamp = stamp_mix(part->stamp, &edition, sizeof edition);
    return part;
}

static void cover(struct part *part, struct name layer, struct world_size size)
{
    part->layer = layer;
    part->area = area_of(size);
    part->role = (int)size.scale;
    part->stamp = stamp_mix(part->stamp, &size, sizeof size);
}

static void add_preview(const struct source *source, struct survey *survey, struct world_size size)
{
    if (!holds_any(source->path, WORLD_BIOMES, WORLD_HEIGHTS))
        return;
    struct part *part = list_add(&survey->parts);
    *part = (struct part){
        .name = text_copy("preview"), .path = text_copy(source->path), .read = preview_read};
    for (enum world_file file = WORLD_BIOMES; file <= WORLD_PACKED_HEIGHTS; file++) {
        struct stat status;
        char *path = world_file_find(source->path, file);
        int64_t stamp = path && stat(path, &status) == 0 ? file_stamp(&status) : 0;
        part->stamp = stamp_mix(part->stamp, &stamp, sizeof stamp);
        free(path);
    }
    if (holds(source->path, WORLD_HEIGHTS) && !option_is_on(source->options, &flat_option))
        part->stamp = stamp_mix(part->stamp, "heights", strlen("heights"));
    cover(part, source->layer, size);
}

static void add_pictures(const struct source *source, struct survey *survey)
{
    struct world_size size = find_size(source->path, survey);
    if (!is_sound(size)) {
        survey->is_partial = true;
        *list_add(&survey->errors) =
            text_format("%s is not drawn: its size is told by map_info.xml, splat3.png, splat4.png "
                        "or dtm.raw, and it has no sound one",
                        source->path);
        return;
    }
    add_preview(source, survey, size);
    struct part *part = add_file(survey, source->path, WORLD_BIOMES);
    if (part) {
        part->read = biomes_read;
        cover(part, name_of("biomes"), size);
    }
    part = add_file(survey, source->path, WORLD_RADIATION);
    if (part) {
        part->read = radiation_read;
        cover(part, name_of("radiation"), size);
    }
}

/* The other files are parts, which the survey checks itself. */
static void note_denied(struct survey *survey, const char *folder)
{
    static const enum world_file files[] = {WORLD_ROADS, WORLD_WATER, WORLD_HEIGHTS, WORLD_INFO};
    for (size_t i = 0; i < COUNT(files); i++) {
        char *path = world_file_find(folder, files[i]);
        if (path)
            survey_note_denied(survey, path);
        free(path);
    }
}

static bool survey_world(const struct source *source, struct survey *survey, struct fault *err)
{
    *list_add(&survey->folders) = text_copy(source->path);
    if (!holds_any(source->path, 0, WORLD_FILES - 1))
        return fail(err, FAULT_NOT_FOUND, "%s has none of a world's files", source->path);
    if (name_is(&source->layer, "biomes") || name_is(&source->layer, "radiation"))
        return fail(err, FAULT_INVALID,
                    "%s fills layer \"%s\" with an overlay; give its preview another name",
                    source->path, source->layer.text);
    note_denied(survey, source->path);
    struct part *part = add_places(survey, source->path, WORLD_PREFABS);
    if (part)
        part->read = prefabs_read;
    part = add_places(survey, source->path, WORLD_SPAWNS);
    if (part)
        part->read = spawns_read;
    if (!survey->parts.count) /* A folder of markers alone is as it should be. */
        survey->if_empty = "it has none of biomes.png, splat3.png, splat4.png, dtm.raw and "
                           "prefabs.xml; copy them from the world's folder";
    if (holds_any(source->path, WORLD_BIOMES, WORLD_RADIATION))
        add_pictures(source, survey);
    return true;
}

const struct source_kind seven_days_world = {
    .id = "7dtd-world",
    .has_no_fog = true,
    .title = "a 7 Days to Die world folder",
    .may_be_backdrop = true,
    .options = (const struct source_option *const[]){&flat_option, NULL},
    .is_private = true,
    .axes = {{"x", 1}, {"z", 1}},
    .recognise = recognise,
    .survey = survey_world,
};
