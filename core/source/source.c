#include "core/source/source.h"

#include "core/source/7dtd/save.h"
#include "core/source/7dtd/world.h"
#include "core/source/luanti/world.h"
#include "core/source/minecraft/world.h"
#include "core/source/picture/picture_source.h"
#include "core/source/sqlite/sqlite_source.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>
#include <xxhash.h>

const struct source_kind *const source_kinds[] = {
    &picture_source,   &minecraft_world, &luanti_world, &table_source,
    &seven_days_world, &seven_days_save, NULL};

enum {
    COMPLAINTS_KEPT = 5
};

static void refuse_unknown(const char *path, struct fault *err)
{
    struct buffer titles = {0};
    for (size_t i = 0; source_kinds[i]; i++)
        buffer_printf(&titles, "%s%s", i ? ", " : "", source_kinds[i]->title);
    fault_set(err, FAULT_INVALID, "%s is not a source that chunkmap recognises (%.*s)", path,
              (int)titles.size, titles.bytes);
    buffer_clear(&titles);
}

const struct source_kind *source_kind_of(const char *path, const char *former_id, struct fault *err)
{
    if (access(path, R_OK) != 0) {
        fault_set_errno(err, "read", path);
        return NULL;
    }
    for (size_t i = 0; source_kinds[i]; i++)
        if (source_kinds[i]->recognise(path))
            return source_kinds[i];
    const struct source_kind *former = source_kind_named(former_id);
    if (!former)
        refuse_unknown(path, err);
    return former;
}

const struct source_kind *source_kind_named(const char *id)
{
    for (size_t i = 0; source_kinds[i]; i++)
        if (text_equal(source_kinds[i]->id, id))
            return source_kinds[i];
    return NULL;
}

unsigned source_options(const struct source *source)
{
    const struct drawing *drawing = &source->drawing;
    return (source->has_bounds ? OPTION_BOUNDS : 0) | (drawing->colours ? OPTION_COLOURS : 0) |
           (drawing->is_flat ? OPTION_SHADING : 0) | (drawing->has_heights ? OPTION_HEIGHTS : 0) |
           (drawing->shows_unfinished ? OPTION_UNFINISHED : 0);
}

void source_clear(struct source *source)
{
    free(source->path);
    free(source->origin);
    free(source->drawing.colours);
}

source_list source_list_copy(const source_list *sources)
{
    source_list copy = {0};
    list_each (source, sources) {
        struct source *twin = list_add(&copy);
        *twin = *source;
        twin->path = text_copy(source->path);
        twin->drawing.colours = text_copy(source->drawing.colours);
        twin->origin = text_copy(source->origin);
    }
    return copy;
}

static bool sources_equal(const struct source *a, const struct source *b)
{
    return text_equal(a->path, b->path) && name_is(&a->layer, b->layer.text) &&
           a->is_backdrop == b->is_backdrop &&
           stamp_mix_drawing(0, &a->drawing) == stamp_mix_drawing(0, &b->drawing) &&
           a->scale == b->scale && a->bounds.west == b->bounds.west &&
           a->bounds.south == b->bounds.south && a->bounds.east == b->bounds.east &&
           a->bounds.north == b->bounds.north;
}

bool source_lists_equal(const source_list *a, const source_list *b)
{
    bool equal = a->count == b->count;
    for (size_t i = 0; equal && i < a->count; i++)
        equal = sources_equal(&a->items[i], &b->items[i]);
    return equal;
}

void source_list_clear(source_list *sources)
{
    list_each (source, sources)
        source_clear(source);
    free(sources->items);
    *sources = (source_list){0};
}

int64_t stamp_mix(int64_t stamp, const void *bytes, size_t size)
{
    return (int64_t)(XXH3_64bits_withSeed(bytes, size, stamp) | 1); /* never 0 */
}

int64_t stamp_mix_drawing(int64_t stamp, const struct drawing *drawing)
{
    int facts[] = {drawing->is_flat, drawing->shows_unfinished, drawing->has_heights,
                   drawing->lowest, drawing->highest};
    const char *colours = drawing->colours ? drawing->colours : "";
    return stamp_mix(stamp_mix(stamp, facts, sizeof facts), colours, strlen(colours));
}

/* The change time gives away a file that was copied in with its old size and date. */
int64_t file_stamp(const struct stat *status)
{
    int64_t facts[] = {status->st_size, status->st_mtim.tv_sec, status->st_mtim.tv_nsec,
                       status->st_ctim.tv_sec, status->st_ctim.tv_nsec};
    return stamp_mix(0, facts, sizeof facts);
}

struct part *survey_add_file(struct survey *survey, const char *name, char *path)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        survey->is_partial |= errno != ENOENT;
        if (errno != ENOENT)
            *list_add(&survey->problems) = text_format("cannot read %s: %m", path);
        free(path);
        return NULL;
    }
    struct part *part = list_add(&survey->parts);
    *part = (struct part){.name = text_copy(name),
                          .path = path,
                          .stamp = file_stamp(&status),
                          .modified = micros_of(status.st_mtim),
                          .area = AREA_EVERYWHERE,
                          .shared = survey->shared};
    return part;
}

void survey_finish(struct survey *survey)
{
    if (survey->finish)
        survey->finish(survey->shared, &survey->complaints);
    survey->finish = NULL;
}

void survey_clear(struct survey *survey)
{
    survey_finish(survey);
    text_list_clear(&survey->complaints);
    list_each (part, &survey->parts) {
        free(part->name);
        free(part->path);
    }
    free(survey->parts.items);
    text_list_clear(&survey->folders);
    text_list_clear(&survey->problems);
    *survey = (struct survey){0};
}

struct chunk *patch_add(struct patch *patch, int32_t x, int32_t y)
{
    if (!patch->chunks.items) {
        patch->chunks.capacity = PATCH_CHUNKS;
        patch->chunks.items = allocate(PATCH_CHUNKS * sizeof(struct chunk));
    }
    struct chunk *chunk = list_add(&patch->chunks);
    chunk->x = x;
    chunk->y = y;
    return chunk;
}

void patch_clear(struct patch *patch)
{
    free(patch->chunks.items);
    free(patch->replaced.items);
    free(patch->spared.items);
}

void sink_complain(struct sink *sink, const char *format, ...)
{
    if (sink->complaint_count++ >= COMPLAINTS_KEPT)
        return;
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    *list_add(&sink->complaints) = text_copy(message);
}

void sink_clear(struct sink *sink)
{
    text_list_clear(&sink->complaints);
    buffer_clear(&sink->memo);
    marker_list_clear(&sink->markers);
    list_each (title, &sink->titles)
        free(title->text);
    free(sink->titles.items);
}
