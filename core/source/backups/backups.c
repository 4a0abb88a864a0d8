#include "core/source/backups/backups.h"

#include "core/source/backups/archive.h"
#include "core/source/backups/archive_reader.h"
#include "core/source/kinds.h"

#include <ctype.h>
#include <sys/param.h>

#define SERVER_FILE "server.properties"
#define LEVEL_KEY "level-name="

enum {
    DEPTH_MAX = 8,
    FIRST_YEAR = 2000,
    LAST_YEAR = 2099
};

static text_list paths_in(const char *folder)
{
    text_list names = {0}, paths = {0};
    struct fault ignored;
    folder_list(folder, &names, &ignored);
    list_each (name, &names)
        *list_add(&paths) = path_join(folder, *name);
    text_list_clear(&names);
    return paths;
}

/* Notes the name of the first world, if the folder is a Minecraft server's. */
static bool is_server(const char *folder, char **level_name)
{
    char *path = path_join(folder, SERVER_FILE);
    struct buffer content = {0};
    struct fault ignored;
    bool is_one = file_read(path, MIB, &content, &ignored);
    for (char *rest = is_one ? (char *)content.bytes : NULL, *line; (line = strsep(&rest, "\r\n"));)
        if (text_starts_with(line, LEVEL_KEY))
            text_replace(level_name, line + strlen(LEVEL_KEY));
    buffer_clear(&content);
    free(path);
    return is_one;
}

/* Lists the worlds among the folders, and replaces these with the others' subfolders. */
static void search_level(text_list *folders, text_list *worlds, char **level_name)
{
    text_list deeper = {0};
    list_each (folder, folders) {
        if (!folder_exists(*folder))
            continue;
        if (!is_server(*folder, level_name) && source_kind_recognise(*folder)) {
            *list_add(worlds) = text_copy(*folder);
            continue;
        }
        text_list inner = paths_in(*folder);
        list_each (path, &inner)
            *list_add(&deeper) = *path;
        free(inner.items);
    }
    text_list_clear(folders);
    *folders = deeper;
}

/* Bukkit keeps the Nether and the End beside their world. */
static const char *choose_world(const text_list *worlds, const char *level_name)
{
    const char *chosen = NULL;
    size_t count = 0;
    list_each (world, worlds) {
        if (text_equal(path_base(*world), level_name))
            return *world;
        if (worlds->count == 1 ||
            (!text_has_ending(*world, "_nether") && !text_has_ending(*world, "_the_end"))) {
            chosen = *world;
            count++;
        }
    }
    return count == 1 ? chosen : NULL;
}

static char *find_world(const char *archive, const char *unpacked, struct fault *err)
{
    text_list folders = {0}, worlds = {0};
    char *level_name = text_copy("world");
    *list_add(&folders) = text_copy(unpacked);
    for (int depth = 0; depth < DEPTH_MAX && !worlds.count; depth++)
        search_level(&folders, &worlds, &level_name);
    char *world = text_copy(choose_world(&worlds, level_name));
    if (!worlds.count)
        fault_set(err, FAULT_INVALID, "%s holds no world that chunkmap recognises", archive);
    else if (!world)
        fault_set(err, FAULT_INVALID, "%s holds %zu worlds; name one, as in %s%s", archive,
                  worlds.count, archive, worlds.items[0] + strlen(unpacked));
    text_list_clear(&folders);
    text_list_clear(&worlds);
    free(level_name);
    return world;
}

char *backup_resolve(const char *named, struct fault *err)
{
    size_t length = archive_prefix_of(named);
    if (!length)
        return path_resolve(named);
    const char *rest = named + length;
    char *start = must(strndup(named, length)), *archive = path_resolve(start);
    char *unpacked = archive_unpack(archive, err);
    char *inner =
        !unpacked || *rest == '/' ? text_copy(unpacked) : find_world(archive, unpacked, err);
    char *whole = inner ? text_format("%s%s", inner, rest) : NULL;
    char *path = whole ? path_resolve(whole) : NULL;
    free(whole);
    free(inner);
    free(unpacked);
    free(archive);
    free(start);
    return path;
}

bool is_folder_of_backups(const char *path)
{
    text_list paths = paths_in(path);
    bool has_archives = false;
    list_each (inner, &paths)
        has_archives |= is_named_as_archive(*inner);
    text_list_clear(&paths);
    char *level_name = NULL, *config = path_join(path, "serverconfig.xml");
    bool is_one = has_archives && !is_server(path, &level_name) && !file_exists(config) &&
                  !source_kind_recognise(path);
    free(config);
    free(level_name);
    return is_one;
}

/* Takes up to two separators and two digits, or one digit that stands alone after a separator. */
static bool take_field(const char **text, int most, int *value)
{
    size_t gap = MIN(strspn(*text, "-_.: Thm"), 2),
           digits = MIN(strspn(*text + gap, "0123456789"), 2);
    const char *at = *text + gap;
    if (!digits || (digits == 1 && !gap))
        return false;
    *value = digits == 1 ? at[0] - '0' : (at[0] - '0') * 10 + at[1] - '0';
    *text = at + digits;
    return *value <= most;
}

static bool parse_time(const char *text, int64_t *seconds)
{
    char year[5] = "";
    memcpy(year, text, 4);
    struct tm date = {.tm_year = (int)strtol(year, NULL, 10)}, clock = {0};
    text += 4;
    if (date.tm_year < FIRST_YEAR || date.tm_year > LAST_YEAR ||
        !take_field(&text, 12, &date.tm_mon) || !take_field(&text, 31, &date.tm_mday) ||
        !date.tm_mon || !date.tm_mday)
        return false;
    if (take_field(&text, 23, &clock.tm_hour) && take_field(&text, 59, &clock.tm_min)) {
        date.tm_hour = clock.tm_hour;
        date.tm_min = clock.tm_min;
        date.tm_sec = take_field(&text, 59, &clock.tm_sec) ? clock.tm_sec : 0;
    }
    date.tm_year -= 1900;
    date.tm_mon--;
    *seconds = timegm(&date);
    return true;
}

bool time_in_name(const char *name, int64_t *seconds)
{
    for (const char *at = name; *at; at++)
        if ((at == name || !isdigit((unsigned char)at[-1])) && strspn(at, "0123456789") >= 4 &&
            parse_time(at, seconds))
            return true;
    return false;
}

static int64_t newest_in(const char *path, int depth)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return file_exists(path) ? status.st_mtime : 0;
    text_list paths = depth < DEPTH_MAX ? paths_in(path) : (text_list){0};
    int64_t newest = 0;
    list_each (inner, &paths) {
        int64_t time = newest_in(*inner, depth + 1);
        newest = MAX(newest, time);
    }
    text_list_clear(&paths);
    return newest;
}

static void add_backup(const char *path, backup_list *backups, text_list *errors)
{
    size_t length = archive_prefix_of(path);
    char *named = length ? must(strndup(path, length)) : path_resolve(path);
    struct fault why;
    int64_t time = 0;
    bool is_named = time_in_name(path_base(named), &time);
    if (!is_named && length && !archive_find_time(named, &time, &why))
        *list_add(errors) = text_copy(why.message);
    else
        *list_add(backups) = (struct backup){text_copy(path), time ? time : newest_in(named, 0)};
    free(named);
}

void backups_find(const char *path, backup_list *backups, text_list *errors)
{
    char *level_name = NULL;
    bool is_one =
        !folder_exists(path) || is_server(path, &level_name) || source_kind_recognise(path);
    text_list paths = is_one ? (text_list){0} : paths_in(path);
    if (is_one)
        add_backup(path, backups, errors);
    list_each (inner, &paths)
        if (is_named_as_archive(*inner) || folder_exists(*inner))
            add_backup(*inner, backups, errors);
    text_list_clear(&paths);
    free(level_name);
}

static int compare_times(const void *a, const void *b)
{
    const struct backup *first = a, *second = b;
    return first->time != second->time ? (first->time > second->time) - (first->time < second->time)
                                       : strverscmp(first->path, second->path);
}

void backups_sort(backup_list *backups)
{
    list_sort(backups, compare_times);
    for (size_t i = 1; i < backups->count; i++)
        backups->items[i].time = MAX(backups->items[i].time, backups->items[i - 1].time + 1);
}

void backups_clear(backup_list *backups)
{
    list_each (backup, backups)
        free(backup->path);
    free(backups->items);
}
