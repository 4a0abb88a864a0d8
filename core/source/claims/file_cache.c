#include "core/source/claims/file_cache.h"

#include "core/source/source.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/inotify.h>
#include <unistd.h>

#define FILE_BYTES_MAX (256 * MIB)
/* Plugins delete a file before they rename its successor. */
#define RETURN_TIME (2 * SECOND)
#define DOUBT_TIME (5 * SECOND)
#define CHECK_INTERVAL (5 * SECOND)
#define EVENTS (IN_MODIFY | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE | IN_MOVE_SELF)

/* A folder with more files than this is followed by the system's notifications. Some mounts give
 * none, so this many of its files are also looked at every few seconds. */
enum {
    FILES_CHECKED_AT_ONCE = 2000
};

/* A crash or a full disk leaves a whole number of these. */
enum {
    DISK_BLOCK_BYTES = 4096
};

struct refresh {
    struct cached_folder *folder;
    DIR *listing;
    const char *const *endings;
    file_parser *parse;
};

static void content_clear(struct file_content *content)
{
    claim_list_clear(&content->claims);
    text_list_clear(&content->skipped);
    free(content->hashes.items);
    json_decref(content->facts);
}

static struct cached_file *find_or_add(struct cached_file **table, const char *name)
{
    struct cached_file *file;
    size_t length = strlen(name);
    HASH_FIND(hh, *table, name, length, file);
    if (!file) {
        file = allocate_zeroed(1, sizeof *file + length + 1);
        memcpy(file->name, name, length + 1);
        HASH_ADD_KEYPTR(hh, *table, file->name, length, file);
    }
    return file;
}

static void free_file(struct cached_file *file)
{
    content_clear(&file->content);
    free(file->problem);
    free(file);
}

static void set_problem_take(struct cached_file *file, char *problem)
{
    free(file->problem);
    file->problem = problem;
}

/* A YAML file that is cut between two entries is sound. Other formats have a closing mark. */
static bool may_be_cut(const struct cached_file *file, const struct file_text *text,
                       const claim_list *claims)
{
    const claim_list *former = &file->content.claims;
    if (!text_has_ending(text->path, ".yml") || text->size >= file->size || former->count < 2)
        return false;
    list_each (claim, claims)
        if (text_equal((*claim)->id, former->items[former->count - 1]->id))
            return false;
    return true;
}

/* Most formats still parse when they are cut in the middle of a line. An empty file is a problem
 * only if it had something. */
static void parse_file(struct cached_file *file, const char *path, const struct buffer *bytes,
                       file_parser *parse, bool has_rested)
{
    struct file_text text = {path, (char *)bytes->bytes, bytes->size, &file->content};
    struct file_content content = {0};
    struct fault err;
    bool ends_line = text.size && text.bytes[text.size - 1] == '\n';
    bool has_lost_end = file->ends_line && !ends_line && text.size < file->size && text.size &&
                        !strchr("]}", text.bytes[text.size - 1]);
    if (!text.size)
        set_problem_take(file, file->has_content ? text_format("%s is empty", path) : NULL);
    else if (has_lost_end)
        set_problem_take(file, text_format("%s has shrunk, and ends without a line break", path));
    else if (!parse(&text, &content, &err))
        set_problem_take(file, text_format("%s is cut short or damaged (%s)", path, err.message));
    else if (text.size % DISK_BLOCK_BYTES == 0 && may_be_cut(file, &text, &content.claims))
        set_problem_take(file, text_format("%s has lost its last entries, and ends with a block of "
                                           "the disk, as after a crash",
                                           path));
    else if (!has_rested && may_be_cut(file, &text, &content.claims))
        file->doubted_until = clock_now() + DOUBT_TIME;
    else {
        struct file_content former = file->content;
        file->content = content;
        content = former;
        file->has_content = true;
        file->ends_line = ends_line;
        file->size = text.size;
        set_problem_take(file, NULL);
    }
    content_clear(&content);
}

/* The file's name is relative to `folder`, or else whole. */
static void check_file(struct cached_file *file, int descriptor, const char *folder,
                       file_parser *parse)
{
    struct stat status;
    bool is_seen = fstatat(descriptor, file->name, &status, 0) == 0;
    if (!is_seen && (errno == ENOENT || errno == ENOTDIR)) {
        file->missing_since = file->missing_since ? file->missing_since : clock_now();
        file->stamp = file->doubted_until = 0;
        set_problem_take(file, NULL);
        return;
    }
    file->missing_since = 0;
    bool is_unchanged = is_seen && file_stamp(&status) == file->stamp;
    if (is_unchanged && (!file->doubted_until || clock_now() < file->doubted_until))
        return;
    file->doubted_until = 0;
    char *path = folder ? path_join(folder, file->name) : text_copy(file->name);
    struct buffer bytes = {0};
    struct fault err;
    bool is_read = file_read(path, FILE_BYTES_MAX, &bytes, &err);
    file->stamp = is_seen && is_read ? file_stamp(&status) : 0;
    if (is_read)
        parse_file(file, path, &bytes, parse, is_unchanged);
    else
        set_problem_take(file, text_copy(err.message));
    buffer_clear(&bytes);
    free(path);
}

const struct cached_file *file_cache_read(struct file_cache *cache, const char *path,
                                          file_parser *parse)
{
    struct cached_file *file = find_or_add(&cache->files, path);
    check_file(file, AT_FDCWD, NULL, parse);
    return file;
}

static void check_member(const struct refresh *refresh, struct cached_file *file)
{
    check_file(file, dirfd(refresh->listing), refresh->folder->path, refresh->parse);
    refresh->folder->has_trouble |= file->problem || file->missing_since || !file->has_content;
}

static bool is_wanted(const struct refresh *refresh, const char *name)
{
    for (const char *const *ending = refresh->endings; *ending; ending++)
        if (text_has_ending(name, *ending))
            return *name != '.' && *name != '_';
    return false;
}

/* In the order of their names, so that their parts and markers are stored and found in one sweep of
 * the store's indexes. */
static void add_new_files(const struct refresh *refresh)
{
    text_list names = {0};
    for (const struct dirent *entry; (entry = readdir(refresh->listing));)
        if (is_wanted(refresh, entry->d_name) &&
            !cached_folder_find(refresh->folder, entry->d_name))
            *list_add(&names) = text_copy(entry->d_name);
    text_list_sort(&names);
    list_each (name, &names)
        find_or_add(&refresh->folder->files, *name);
    text_list_clear(&names);
}

/* Adds the files that are new, and checks those or all. */
static void list_files(const struct refresh *refresh, bool checks_all)
{
    struct cached_folder *folder = refresh->folder;
    struct cached_file *last =
        folder->files ? ELMT_FROM_HH(folder->files->hh.tbl, folder->files->hh.tbl->tail) : NULL;
    add_new_files(refresh);
    if (HASH_COUNT(folder->files) > FILES_CHECKED_AT_ONCE && folder->notifications < 0) {
        folder->notifications = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
        if (inotify_add_watch(folder->notifications, folder->path, EVENTS) < 0) {
            close(folder->notifications);
            folder->notifications = -1;
        }
    }
    for (struct cached_file *file = checks_all || !last ? folder->files : last->hh.next; file;
         file = file->hh.next)
        check_member(refresh, file);
}

static void stop_notifications(struct cached_folder *folder)
{
    if (folder->notifications >= 0)
        close(folder->notifications);
    folder->notifications = -1;
}

/* Checks the files that the system names, and counts the notifications. One without a name means
 * that some were lost, or that the folder has gone. */
static size_t follow_notifications(const struct refresh *refresh)
{
    struct cached_folder *folder = refresh->folder;
    _Alignas(struct inotify_event) char events[4096];
    size_t count = 0;
    for (ssize_t size; (size = read(folder->notifications, events, sizeof events)) > 0;)
        for (const char *next = events; next < events + size; count++) {
            const struct inotify_event *event = (const struct inotify_event *)next;
            if (!event->len)
                stop_notifications(folder);
            else if (is_wanted(refresh, event->name))
                check_member(refresh, find_or_add(&folder->files, event->name));
            next += sizeof *event + event->len;
        }
    return count;
}

static void check_some(const struct refresh *refresh)
{
    struct cached_folder *folder = refresh->folder;
    struct cached_file *file = folder->next_checked ? folder->next_checked : folder->files;
    for (int i = 0; file && i < FILES_CHECKED_AT_ONCE; i++, file = file->hh.next)
        check_member(refresh, file);
    folder->next_checked = file;
    if (!file)
        list_files(refresh, false);
}

static void refresh_folder(const struct refresh *refresh)
{
    struct cached_folder *folder = refresh->folder;
    struct stat status = {0};
    fstat(dirfd(refresh->listing), &status);
    bool is_notified = folder->notifications >= 0 && follow_notifications(refresh);
    if (folder->notifications < 0 || (!is_notified && file_stamp(&status) != folder->stamp))
        list_files(refresh, true);
    else if (clock_now() >= folder->next_check)
        check_some(refresh);
    if (clock_now() >= folder->next_check)
        folder->next_check = clock_now() + CHECK_INTERVAL;
    folder->stamp = file_stamp(&status);
}

static void drop_missing(struct cached_folder *folder)
{
    struct cached_file *file, *next;
    folder->has_trouble = false;
    HASH_ITER (hh, folder->files, file, next) {
        if (file->missing_since &&
            (!file->has_content || clock_now() >= file->missing_since + RETURN_TIME)) {
            folder->next_checked = folder->next_checked == file ? next : folder->next_checked;
            HASH_DEL(folder->files, file);
            free_file(file);
            continue;
        }
        folder->awaits_files |= file->missing_since != 0;
        folder->has_trouble |= file->problem || file->missing_since || !file->has_content;
    }
}

const struct cached_folder *file_cache_read_folder(struct file_cache *cache, const char *path,
                                                   const char *const *endings, file_parser *parse)
{
    struct cached_folder *folder;
    size_t length = strlen(path);
    HASH_FIND(hh, cache->folders, path, length, folder);
    if (!folder) {
        folder = allocate_zeroed(1, sizeof *folder + length + 1);
        folder->notifications = -1;
        memcpy(folder->path, path, length + 1);
        HASH_ADD_KEYPTR(hh, cache->folders, folder->path, length, folder);
    }
    text_replace(&folder->problem, NULL);
    folder->awaits_files = false;
    struct refresh refresh = {folder, opendir(path), endings, parse};
    folder->is_missing = !refresh.listing && (errno == ENOENT || errno == ENOTDIR);
    if (!refresh.listing) {
        if (!folder->is_missing)
            folder->problem = text_format("cannot read %s: %m", path);
        stop_notifications(folder);
        return folder;
    }
    refresh_folder(&refresh);
    closedir(refresh.listing);
    if (folder->has_trouble)
        drop_missing(folder);
    return folder;
}

const struct cached_file *cached_folder_find(const struct cached_folder *folder, const char *name)
{
    struct cached_file *file;
    HASH_FIND(hh, folder->files, name, strlen(name), file);
    return file;
}

static void free_files(struct cached_file *table)
{
    struct cached_file *first = table, *next;
    HASH_CLEAR(hh, table);
    for (struct cached_file *file = first; file; file = next) {
        next = file->hh.next;
        free_file(file);
    }
}

void file_cache_clear(struct file_cache *cache)
{
    struct cached_folder *first = cache->folders, *next;
    free_files(cache->files);
    HASH_CLEAR(hh, cache->folders);
    for (struct cached_folder *folder = first; folder; folder = next) {
        next = folder->hh.next;
        free_files(folder->files);
        stop_notifications(folder);
        free(folder->problem);
        free(folder);
    }
    *cache = (struct file_cache){0};
}
