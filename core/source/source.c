#include "core/source/source.h"

#include "core/source/backups/archive.h"
#include "core/source/backups/backups.h"
#include "core/source/permissions.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <xxhash.h>

enum {
    WARNINGS_KEPT = 5
};

void source_set_option(struct source *source, const struct source_option *option, json_t *value)
{
    if (option_is_default(option, value))
        return;
    source->options = source->options ? source->options : json_object();
    json_object_set(source->options, option->key, value);
}

void source_set_path(struct source *source, const char *named)
{
    char *folder = path_resolve(".");
    free(source->named_path);
    free(source->path);
    source->named_path = path_join(folder, named);
    struct fault ignored;
    source->path = backup_resolve(named, &ignored);
    source->path = source->path ? source->path : path_resolve(named);
    free(folder);
}

void source_list_link_folders(const struct source *source, text_list *folders)
{
    for (char *path = text_copy(source->named_path), *parent; path; path = parent) {
        struct stat status;
        parent = path_parent(path);
        if (lstat(path, &status) == 0 &&
            (S_ISLNK(status.st_mode) || (S_ISREG(status.st_mode) && is_named_as_archive(path))))
            *list_add(folders) = text_copy(parent);
        if (text_equal(parent, path))
            text_replace(&parent, NULL);
        free(path);
    }
}

struct source source_copy(const struct source *source)
{
    struct source copy = *source;
    copy.path = text_copy(source->path);
    copy.named_path = text_copy(source->named_path);
    copy.title = text_copy(source->title);
    copy.origin = text_copy(source->origin);
    copy.options = json_deep_copy(source->options);
    return copy;
}

void source_clear(struct source *source)
{
    free(source->path);
    free(source->named_path);
    free(source->origin);
    free(source->title);
    json_decref(source->options);
}

source_list source_list_copy(const source_list *sources)
{
    source_list copy = {0};
    list_each (source, sources)
        *list_add(&copy) = source_copy(source);
    return copy;
}

static bool sources_equal(const struct source *a, const struct source *b)
{
    return text_equal(a->path, b->path) && text_equal(a->named_path, b->named_path) &&
           name_is(&a->layer, b->layer.text) && a->is_backdrop == b->is_backdrop &&
           texts_equal_or_absent(a->title, b->title) && floors_equal(a->floor, b->floor) &&
           a->scale == b->scale && (a->options == b->options || json_equal(a->options, b->options));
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

void companion_list_clear(companion_list *companions)
{
    list_each (companion, companions) {
        free(companion->title);
        free(companion->path);
    }
    free(companions->items);
}

int64_t stamp_mix(int64_t stamp, const void *bytes, size_t size)
{
    return (int64_t)(XXH3_64bits_withSeed(bytes, size, stamp) | 1); /* never 0 */
}

/* The change time gives away a file that was copied in with its old size and date. */
int64_t file_stamp(const struct stat *status)
{
    int64_t facts[] = {status->st_size, status->st_mtim.tv_sec, status->st_mtim.tv_nsec,
                       status->st_ctim.tv_sec, status->st_ctim.tv_nsec};
    return stamp_mix(0, facts, sizeof facts);
}

void survey_skip(struct survey *survey, const char *path, const char *reason)
{
    list_each (files, &survey->skipped)
        if (files->reason == reason) {
            files->count++;
            return;
        }
    *list_add(&survey->skipped) = (struct skipped_files){reason, text_copy(path), 1};
}

bool survey_note_denied(struct survey *survey, const char *path)
{
    bool is_denied = permission_is_denied(path);
    if (is_denied)
        survey_skip(survey, path, NULL);
    return is_denied;
}

struct part *survey_add_file(struct survey *survey, const char *name, char *path)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        survey->is_partial |= errno != ENOENT;
        if (errno != ENOENT)
            *list_add(&survey->errors) = text_format("cannot read %s: %m", path);
        survey_note_denied(survey, path);
        free(path);
        return NULL;
    }
    if (!(status.st_mode & S_IROTH))
        survey_note_denied(survey, path);
    struct part *part = list_add(&survey->parts);
    *part = (struct part){.name = text_copy(name),
                          .path = path,
                          .stamp = file_stamp(&status),
                          .modified = micros_of(status.st_mtim),
                          .size = status.st_size,
                          .is_blank = !status.st_size,
                          .area = AREA_EVERYWHERE,
                          .shared = survey->shared};
    return part;
}

bool survey_keeps(const struct survey *survey, const char *part_name)
{
    list_each (start, &survey->kept)
        if (text_starts_with(part_name, *start))
            return true;
    return false;
}

static char *describe_skipped(const struct skipped_files *files)
{
    if (files->reason)
        return files->count == 1 ? text_format("%s is passed over: %s", files->first, files->reason)
                                 : text_format("%s and %zu more like it are passed over: %s",
                                               files->first, files->count - 1, files->reason);
    char *advice = permission_advice(files->first);
    char *message = text_format("%zu of the source's files and folders cannot be read: %s",
                                files->count, advice);
    free(advice);
    return message;
}

void survey_finish(struct survey *survey)
{
    if (survey->finish)
        survey->finish(survey->shared, &survey->warnings);
    survey->finish = NULL;
    list_each (files, &survey->skipped) {
        *list_add(&survey->omissions) = describe_skipped(files);
        free(files->first);
    }
    survey->skipped.count = 0;
}

void survey_explain_emptiness(struct survey *survey, const struct source *source, bool had_land)
{
    if (survey->if_empty)
        *list_add(&survey->omissions) = text_format(
            "%s gives no chunks: %s%s", source->path,
            had_land ? "its land was erased here, and returns as its files change; or else " : "",
            survey->if_empty);
}

void survey_clear(struct survey *survey)
{
    survey_finish(survey);
    text_list_clear(&survey->warnings);
    text_list_clear(&survey->omissions);
    free(survey->skipped.items);
    list_each (part, &survey->parts) {
        free(part->name);
        free(part->path);
    }
    free(survey->parts.items);
    list_each (asset, &survey->assets)
        asset->release(asset->thing);
    free(survey->assets.items);
    text_list_clear(&survey->kept);
    text_list_clear(&survey->folders);
    text_list_clear(&survey->errors);
    *survey = (struct survey){0};
}

void sink_warn(struct sink *sink, const char *format, ...)
{
    if (sink->warning_count++ >= WARNINGS_KEPT)
        return;
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    *list_add(&sink->warnings) = text_copy(message);
}

bool sink_recognise(struct sink *sink, uint64_t hash)
{
    const struct buffer *old = &sink->old_fingerprints;
    buffer_append(&sink->fingerprints, &hash, sizeof hash);
    sink->is_unchanged = old->size == sizeof hash && memcmp(old->bytes, &hash, sizeof hash) == 0;
    return sink->is_unchanged;
}

void sink_copy_warnings(const struct sink *sink, const struct part *part, text_list *warnings)
{
    list_each (warning, &sink->warnings)
        *list_add(warnings) = text_copy(*warning);
    if (sink->warning_count > sink->warnings.count)
        *list_add(warnings) = text_format("%s: and %zu more like that", part->path,
                                          sink->warning_count - sink->warnings.count);
}

void sink_clear(struct sink *sink)
{
    text_list_clear(&sink->warnings);
    buffer_clear(&sink->fingerprints);
    marker_list_clear(&sink->markers);
    list_each (title, &sink->titles)
        free(title->text);
    free(sink->titles.items);
    list_each (player, &sink->players) {
        free(player->id);
        free(player->name);
        text_list_clear(&player->allies);
    }
    free(sink->players.items);
}
