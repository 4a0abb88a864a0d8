#include "core/source/textures/jars.h"

#include "core/base/hash_table.h"

#include <fnmatch.h>
#include <zip.h>

struct asset_file {
    UT_hash_handle hh;
    const char *path; /* The archive owns it. */
    zip_t *archive;
    zip_uint64_t index;
};

struct jars {
    LIST(zip_t *) archives;
    struct asset_file *files;
};

struct jars *jars_new(void)
{
    return NEW(struct jars);
}

void jars_free(struct jars *jars)
{
    struct asset_file *file = jars->files;
    HASH_CLEAR(hh, jars->files);
    for (struct asset_file *next; file; file = next) {
        next = file->hh.next;
        free(file);
    }
    list_each (archive, &jars->archives)
        zip_discard(*archive);
    free(jars->archives.items);
    free(jars);
}

static struct asset_file *find(const struct jars *jars, const char *path)
{
    struct asset_file *file;
    HASH_FIND_STR(jars->files, path, file);
    return file;
}

static void add_file(struct jars *jars, zip_t *archive, zip_uint64_t index, const char *path)
{
    struct asset_file *file = find(jars, path);
    if (!file) {
        file = NEW(struct asset_file);
        file->path = path;
        HASH_ADD_KEYPTR(hh, jars->files, path, strlen(path), file);
    }
    file->archive = archive;
    file->index = index;
}

bool jars_add(struct jars *jars, const char *path, struct fault *err)
{
    int code;
    zip_t *archive = zip_open(path, ZIP_RDONLY, &code);
    if (!archive) {
        zip_error_t error;
        zip_error_init_with_code(&error, code);
        fault_set(err, FAULT_DAMAGED, "cannot read %s as a jar: %s", path,
                  zip_error_strerror(&error));
        zip_error_fini(&error);
        return false;
    }
    *list_add(&jars->archives) = archive;
    for (zip_int64_t i = 0; i < zip_get_num_entries(archive, 0); i++) {
        const char *name = zip_get_name(archive, i, 0);
        if (name && (text_starts_with(name, "assets/") || strstr(name, "/worldgen/biome/")))
            add_file(jars, archive, i, name);
    }
    return true;
}

text_list jars_list(const struct jars *jars, const char *pattern)
{
    text_list paths = {0};
    for (const struct asset_file *file = jars->files; file; file = file->hh.next)
        if (fnmatch(pattern, file->path, FNM_PATHNAME) == 0)
            *list_add(&paths) = text_copy(file->path);
    return paths;
}

bool jars_read(const struct jars *jars, const char *path, size_t limit, struct buffer *content,
               struct fault *err)
{
    const struct asset_file *file = find(jars, path);
    zip_stat_t facts;
    if (!file)
        return fail(err, FAULT_NOT_FOUND, "no jar has %s", path);
    if (zip_stat_index(file->archive, file->index, 0, &facts) != 0 || facts.size > limit)
        return fail(err, FAULT_PAST_LIMIT, "%s is larger than %zu MiB", path, limit / MIB);
    zip_file_t *stream = zip_fopen_index(file->archive, file->index, 0);
    if (!stream)
        return fail(err, FAULT_DAMAGED, "cannot unpack %s: %s", path, zip_strerror(file->archive));
    /* Asking for a byte too many makes libzip reach the end, where it compares the checksum. */
    zip_int64_t got = zip_fread(stream, buffer_reserve(content, facts.size + 1), facts.size + 1);
    bool is_whole = zip_fclose(stream) == 0 && got == (zip_int64_t)facts.size;
    content->size += is_whole ? facts.size : 0;
    return is_whole || fail(err, FAULT_DAMAGED, "%s is damaged", path);
}
