#include "tests/support/files.h"

#include "core/base/file.h"

#include <ftw.h>
#include <stdio.h>
#include <utime.h>

struct bytes bytes_of(const char *string)
{
    return (struct bytes){text("%s", string), strlen(string)};
}

struct bytes bytes_repeated(char byte, size_t size)
{
    return (struct bytes){memset(scratch(size), byte, size), size};
}

struct bytes bytes_from(struct buffer *buffer)
{
    *(char *)buffer_reserve(buffer, 1) = '\0';
    return (struct bytes){at_end(free, buffer->bytes), buffer->size};
}

bool bytes_equal(struct bytes a, struct bytes b)
{
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

struct bytes read_file(const char *path)
{
    struct buffer content = {0};
    struct fault err;
    expect(file_read(path, 1024 * MIB, &content, &err), "%s", err.message);
    return bytes_from(&content);
}

void write_file(const char *path, struct bytes content)
{
    struct fault err;
    expect(folder_make(at_end(free, path_parent(path)), 0700, &err), "%s", err.message);
    FILE *file = fopen(path, "wb");
    expect(file, "cannot create %s: %m", path);
    expect(fwrite(content.size ? content.data : "", 1, content.size, file) == content.size &&
               fclose(file) == 0,
           "cannot write %s: %m", path);
}

void set_file_time(const char *path, time_t modified)
{
    expect(utime(path, &(struct utimbuf){modified, modified}) == 0, "cannot date %s: %m", path);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void remove_tree(const char *path)
{
    expect(nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0, "cannot remove %s: %m", path);
}
