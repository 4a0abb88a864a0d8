/* A .7rm file holds the int32 1, then one gzip member of 32x32 chunks, the southern row first. */
#include "core/source/7dtd/explored.h"

#include "core/source/7dtd/terrain.h"
#include "core/source/region_name.h"

#include <libdeflate.h>
#include <xxhash.h>

enum {
    REGION_SHIFT = 5,
    REGION_SIDE = 1 << REGION_SHIFT,
    REGION_BYTES = REGION_SIDE * REGION_SIDE * CHUNK_RGB555,
    REGION_VERSION = 1,
};

bool region_file_area(const char *name, struct area *area)
{
    int32_t place[2];
    if (!region_name_parse(name, "r", "7rm", CHUNK_LIMIT >> REGION_SHIFT, place))
        return false;
    *area = area_of_cell(place[0], place[1], REGION_SHIFT + CHUNK_SHIFT);
    return true;
}

static bool inflate_region(const char *path, const struct buffer *file, unsigned char *plain,
                           struct fault *err)
{
    int32_t version;
    if (file->size < sizeof version)
        return fail(err, FAULT_DAMAGED, "%s is cut short", path);
    memcpy(&version, file->bytes, sizeof version);
    if (version != REGION_VERSION)
        return fail(err, FAULT_DAMAGED, "%s is in version %d; chunkmap reads version %d", path,
                    version, REGION_VERSION);
    struct libdeflate_decompressor *inflater = must(libdeflate_alloc_decompressor());
    enum libdeflate_result result =
        libdeflate_gzip_decompress(inflater, file->bytes + sizeof version,
                                   file->size - sizeof version, plain, REGION_BYTES, NULL);
    libdeflate_free_decompressor(inflater);
    return result == LIBDEFLATE_SUCCESS ||
           fail(err, FAULT_DAMAGED, "%s is cut short or damaged: it does not inflate to %d bytes",
                path, REGION_BYTES);
}

static bool read_chunks(const struct part *part, const struct buffer *file, struct sink *sink,
                        struct fault *err)
{
    unsigned char *plain = allocate(REGION_BYTES);
    bool ok = inflate_region(part->path, file, plain, err);
    struct patch patch = {.layer = part->layer, .is_shared = true};
    struct area chunks = area_cells(part->area, CHUNK_SHIFT);
    for (int i = 0; ok && i < REGION_SIDE * REGION_SIDE; i++)
        patch_add_explored(&patch, chunks.west + i % REGION_SIDE, chunks.south + i / REGION_SIDE,
                           plain + (size_t)i * CHUNK_RGB555);
    free(plain);
    sink->held = (int64_t)patch.chunks.count;
    return ok && terrain_send(part, sink, &patch, err);
}

bool region_file_read(const struct source *source, const struct part *part, struct sink *sink,
                      struct fault *err)
{
    (void)source;
    struct buffer file = {0};
    bool ok = file_read(part->path, (size_t)2 * REGION_BYTES, &file, err) &&
              (terrain_recognise(part, sink, XXH3_64bits(file.bytes, file.size)) ||
               read_chunks(part, &file, sink, err));
    buffer_clear(&file);
    return ok;
}
