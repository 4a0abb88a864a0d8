#include "core/image/png_reader.h"
#include "core/source/kinds.h"
#include "core/source/source.h"
#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <zlib.h>

#define FOLDER "folder"
#define FILE_MARK "\n==> "

enum {
    PATCHES_MAX = 2,
    PATH_BYTES = 100,
};

struct counting_sink {
    struct sink sink;
    int patches;
};

static void require_name(const struct name *name)
{
    require(name->text[0] && strspn(name->text, NAME_CHARACTERS) == strlen(name->text));
}

static bool take(struct sink *sink, struct patch *patch, struct fault *err)
{
    require_name(&patch->layer);
    list_each (chunk, &patch->chunks)
        require(chunk->x >= -CHUNK_LIMIT && chunk->x < CHUNK_LIMIT && chunk->y >= -CHUNK_LIMIT &&
                chunk->y < CHUNK_LIMIT);
    patch_clear(patch);
    if (++CONTAINER(sink, struct counting_sink, sink)->patches < PATCHES_MAX)
        return true;
    fault_set(err, FAULT_BUSY, "that is enough");
    return false;
}

static void read_part(const struct source *source, const struct part *part)
{
    struct counting_sink counting = {.sink = {.area = AREA_EVERYWHERE, .take = take}};
    struct fault err = {0};
    require(part->read(source, part, &counting.sink, &err) || (err.kind && err.message[0]));
    list_each (title, &counting.sink.titles) {
        require_name(&title->layer);
        require(text_is_utf8(title->text));
    }
    sink_clear(&counting.sink);
}

void read_source(const char *path)
{
    struct source source = {.path = path_resolve(path), .layer = name_of(WORLD_LAYER)};
    struct survey survey = {0};
    struct fault err;
    const struct source_kind *kind = source_kind_of(source.path, "", &err);
    if (kind && kind->survey(&source, &survey, &err))
        list_each (part, &survey.parts)
            read_part(&source, part);
    survey_clear(&survey);
    free(source.path);
}

void seed_folder(const char *folder, const char *const *names)
{
    struct buffer packed = {0};
    for (; *names; names++) {
        struct bytes content = read_file(text("%s/%s", folder, *names));
        buffer_printf(&packed, FILE_MARK "%s\n", *names);
        buffer_append(&packed, content.data, content.size);
    }
    seed(bytes_from(&packed));
}

/* A name that could lead out of the folder is passed over. */
static void unpack_file(char *start, const char *end)
{
    size_t length = strspn(start, NAME_CHARACTERS "/");
    if (start + length >= end || length > PATH_BYTES || memmem(start, length, "..", 2))
        return;
    char *path = text_format(FOLDER "/%.*s", (int)length, start), *parent = path_parent(path);
    struct bytes content = {start + length + 1, end - (start + length + 1)};
    struct fault ignored;
    mend_png(content);
    FILE *file = folder_make(parent, 0700, &ignored) ? fopen(path, "we") : NULL;
    if (file) {
        fwrite(content.data, 1, content.size, file);
        fclose(file);
    }
    free(parent);
    free(path);
}

static char *next_mark(char *from, char *end)
{
    char *mark = memmem(from, end - from, FILE_MARK, strlen(FILE_MARK));
    return mark ? mark : end;
}

void read_folder_source(struct bytes input)
{
    char *end = input.data + input.size;
    require(mkdir(FOLDER, 0700) == 0);
    for (char *mark = next_mark(input.data, end); mark < end;) {
        char *start = mark + strlen(FILE_MARK);
        mark = next_mark(start, end);
        unpack_file(start, mark);
    }
    read_source(FOLDER);
    remove_tree(FOLDER);
}

void mend_png(struct bytes file)
{
    enum {
        WORD = sizeof(uint32_t),
        FRAME = 3 * WORD /* length, type and CRC */
    };
    size_t at = strlen(PNG_SIGNATURE);
    if (file.size < at || memcmp(file.data, PNG_SIGNATURE, at) != 0)
        return;
    for (uint32_t length; at + FRAME <= file.size; at += FRAME + length) {
        memcpy(&length, file.data + at, WORD);
        length = be32toh(length);
        if (length > file.size - at - FRAME)
            return;
        char *type = file.data + at + WORD;
        uint32_t crc = htobe32(crc32(0, (unsigned char *)type, WORD + length));
        memcpy(type + WORD + length, &crc, WORD);
    }
}
