#include "core/source/kinds.h"

#include "core/source/7dtd/save.h"
#include "core/source/7dtd/world.h"
#include "core/source/backups/archive.h"
#include "core/source/backups/backups.h"
#include "core/source/bedrock/world.h"
#include "core/source/blocks/dimension.h"
#include "core/source/luanti/world.h"
#include "core/source/minecraft/world.h"
#include "core/source/permissions.h"
#include "core/source/picture/picture_source.h"
#include "core/source/sqlite/sqlite_source.h"

#include <unistd.h>

const struct source_kind *const source_kinds[] = {
    &picture_source, &bedrock_world,    &minecraft_world, &luanti_world,
    &table_source,   &seven_days_world, &seven_days_save, NULL};

/* The search for a source inside a folder stops at these limits. */
enum {
    NESTING_MAX = 4,
    FOLDERS_SEARCHED_MAX = 64,
    NESTED_NAMED_MAX = 3
};

const struct source_kind *source_kind_recognise(const char *path)
{
    for (size_t i = 0; source_kinds[i]; i++)
        if (source_kinds[i]->recognise(path))
            return source_kinds[i];
    return NULL;
}

/* Lists the sources and archives in the folders, and replaces these with their other subfolders.
 * It opens no other file, since closing the store's would drop its locks. */
static void search_level(text_list *folders, text_list *found, int *budget)
{
    text_list deeper = {0};
    list_each (folder, folders) {
        text_list names = {0};
        struct fault ignored;
        folder_list(*folder, &names, &ignored);
        for (size_t i = 0; i < names.count && found->count<NESTED_NAMED_MAX && * budget> 0; i++) {
            char *path = path_join(*folder, names.items[i]);
            bool is_folder = folder_exists(path);
            const struct source_kind *kind = is_folder ? source_kind_recognise(path) : NULL;
            *budget -= is_folder;
            if (kind)
                *list_add(found) = text_format("%s (%s)", path, kind->title);
            else if (is_folder)
                *list_add(&deeper) = text_copy(path);
            else if (is_named_as_archive(path))
                *list_add(found) = text_format("%s (an archive)", path);
            free(path);
        }
        text_list_clear(&names);
    }
    text_list_clear(folders);
    *folders = deeper;
}

/* Names the sources that lie nearest below the folder, or gives NULL. */
static char *sources_inside(const char *folder)
{
    text_list folders = {0}, found = {0};
    *list_add(&folders) = text_copy(folder);
    int budget = FOLDERS_SEARCHED_MAX;
    for (int depth = 0; depth < NESTING_MAX && !found.count; depth++)
        search_level(&folders, &found, &budget);
    char *joined = found.count ? text_list_join(&found, " or ") : NULL;
    text_list_clear(&folders);
    text_list_clear(&found);
    return joined;
}

/* Returns what to tell someone who names this path, or NULL. */
static char *advice_for(const char *path)
{
    if (!folder_exists(path))
        return file_starts_with(path, "PK\3\4", 4)
                   ? text_copy("it is an archive; give its name the ending .zip")
                   : NULL;
    char *inside = sources_inside(path);
    char *advice =
        inside
            ? text_format(
                  "name what lies deeper: %s%s", inside,
                  is_folder_of_backups(path)
                      ? "; `chunkmap import --moment auto` makes a history of a folder of backups"
                      : "")
            : NULL;
    free(inside);
    return advice;
}

static void refuse_unknown(const char *path, struct fault *err)
{
    char *advice = advice_for(path);
    struct buffer titles = {0};
    for (size_t i = 0; source_kinds[i]; i++)
        buffer_printf(&titles, "%s%s", i ? ", " : "", source_kinds[i]->title);
    if (advice)
        fault_set(err, FAULT_INVALID, "%s is not a source itself: %s", path, advice);
    else
        fault_set(err, FAULT_INVALID, "%s is not a source that chunkmap recognises (%.*s)", path,
                  (int)titles.size, titles.bytes);
    buffer_clear(&titles);
    free(advice);
}

static bool check_readable(const char *path, struct fault *err)
{
    if (permission_is_denied(path)) {
        char *advice = permission_advice(path);
        fault_set(err, FAULT_SYSTEM, "cannot read %s: %s", path, advice);
        free(advice);
        return false;
    }
    return access(path, R_OK) == 0 || fail_errno(err, "read", path);
}

static const struct source_kind *find_kind(const char *path, const char *former_id,
                                           struct fault *err)
{
    char *world = world_of_path(path);
    bool is_readable = check_readable(world, err);
    free(world);
    if (!is_readable)
        return NULL;
    const struct source_kind *kind = source_kind_recognise(path);
    if (kind)
        return kind;
    /* A source that has lost its files keeps its kind, unless they were put back too deep. */
    char *inside = *former_id ? sources_inside(path) : NULL;
    kind = inside ? NULL : source_kind_named(former_id);
    free(inside);
    if (!kind)
        refuse_unknown(path, err);
    return kind;
}

const struct source_kind *source_kind_of(const char *path, const char *former_id, struct fault *err)
{
    /* A source's path is an archive's only if that gave no world, and this says why. */
    char *resolved = archive_prefix_of(path) ? backup_resolve(path, err) : text_copy(path);
    const struct source_kind *kind = resolved ? find_kind(resolved, former_id, err) : NULL;
    free(resolved);
    return kind;
}

const struct source_kind *source_kind_named(const char *id)
{
    for (size_t i = 0; source_kinds[i]; i++)
        if (text_equal(source_kinds[i]->id, id))
            return source_kinds[i];
    return NULL;
}

bool source_locate(struct source *source, struct fault *err)
{
    char *path = backup_resolve(source->named_path, err);
    if (!path)
        return false;
    if (!source->companion.text[0]) {
        free(source->path);
        source->path = path;
        return true;
    }
    const struct source_kind *kind = source_kind_of(path, "", err);
    companion_list companions = {0};
    if (kind && kind->find_companions)
        kind->find_companions(path, &companions);
    bool is_found = false;
    list_each (companion, &companions)
        if (name_is(&companion->id, source->companion.text)) {
            text_replace(&source->path, companion->path);
            is_found = true;
        }
    companion_list_clear(&companions);
    if (kind && !is_found)
        fault_set(err, FAULT_NOT_FOUND, "%s has no %s now", path, source->companion.text);
    free(path);
    return is_found;
}

bool source_kind_takes(const struct source_kind *kind, const struct source_option *option)
{
    for (const struct source_option *const *own = kind->options; own && *own; own++)
        if (*own == option)
            return true;
    return false;
}

option_list source_kinds_options(void)
{
    option_list all = {0};
    for (const struct source_kind *const *kind = source_kinds; *kind; kind++)
        for (const struct source_option *const *own = (*kind)->options; own && *own; own++) {
            const struct source_kind *const *first = source_kinds;
            while (!source_kind_takes(*first, *own))
                first++;
            if (first == kind)
                *list_add(&all) = *own;
        }
    return all;
}
