#include "core/source/source.h"

#include "core/source/7dtd/save.h"

#include <errno.h>
#include <unistd.h>
#include <xxhash.h>

static const struct source_kind *const kinds[] = {&seven_days_save};

static void refuse_unknown(const char *path, struct fault *err)
{
    struct buffer titles = {0};
    for (size_t i = 0; i < COUNT(kinds); i++)
        buffer_printf(&titles, "%s%s", i ? ", " : "", kinds[i]->title);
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
    for (size_t i = 0; i < COUNT(kinds); i++)
        if (kinds[i]->recognise(path))
            return kinds[i];
    for (size_t i = 0; i < COUNT(kinds); i++)
        if (text_equal(kinds[i]->id, former_id))
            return kinds[i];
    refuse_unknown(path, err);
    return NULL;
}

/* The change time gives away a file that was copied in with its old size and date. */
int64_t file_stamp(const struct stat *status)
{
    int64_t facts[] = {status->st_size, status->st_mtim.tv_sec, status->st_mtim.tv_nsec,
                       status->st_ctim.tv_sec, status->st_ctim.tv_nsec};
    return (int64_t)(XXH3_64bits(facts, sizeof facts) | 1);
}

struct part *survey_add_file(struct survey *survey, const char *name, char *path)
{
    struct stat status;
    if (stat(path, &status) != 0) {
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
                          .area = AREA_EVERYWHERE};
    return part;
}

void survey_clear(struct survey *survey)
{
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
    struct chunk *chunk = list_add(&patch->chunks);
    chunk->x = x;
    chunk->y = y;
    return chunk;
}

void sink_clear(struct sink *sink)
{
    marker_list_clear(&sink->markers);
    list_each (title, &sink->titles)
        free(title->text);
    free(sink->titles.items);
}
