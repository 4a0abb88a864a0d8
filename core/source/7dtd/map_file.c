/* A .map file has a header with a count, a table of keys (int16 x, int16 z), and a chunk per
 * key. */
#include "core/source/7dtd/explored.h"
#include "core/source/7dtd/terrain.h"

#include <fcntl.h>
#include <sys/param.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    HEADER_BYTES = 16,
    VERSION_OFFSET = 4,
    OLD_SLOTS = 131072,
    SLOTS_MAX = 1 << 22
};

/* The format has no checksum, so only a file that has been left alone can be trusted. */
#define SETTLING_TIME (300 * MILLISECOND)

struct key {
    int16_t x, y;
};

struct entry {
    struct key key;
    uint32_t index;
};

struct map_file {
    const struct part *part;
    int descriptor;
    struct stat status;
    uint32_t count;
    off_t keys_start, chunks_start;
};

static bool read_at(const struct map_file *file, off_t offset, void *bytes, size_t size,
                    struct fault *err)
{
    ssize_t got = pread(file->descriptor, bytes, size, offset);
    if (got < 0)
        return fail_errno(err, "read", file->part->path);
    return (size_t)got == size || fail(err, FAULT_DAMAGED, "%s is cut short", file->part->path);
}

static bool check_unchanged(const struct map_file *file, struct fault *err)
{
    struct stat now;
    return (fstat(file->descriptor, &now) == 0 && file_stamp(&now) == file_stamp(&file->status)) ||
           fail(err, FAULT_BUSY, "%s is being written", file->part->path);
}

static bool settle(struct map_file *file, struct fault *err)
{
    if (fstat(file->descriptor, &file->status) != 0)
        return fail_errno(err, "read", file->part->path);
    micros age = clock_calendar() - micros_of(file->status.st_ctim);
    if (age < SETTLING_TIME)
        clock_sleep(SETTLING_TIME - MAX(age, 0));
    return check_unchanged(file, err);
}

static uint32_t number_at(const unsigned char *header, size_t offset)
{
    uint32_t number;
    memcpy(&number, header + offset, sizeof number);
    return number;
}

static bool read_header(struct map_file *file, struct fault *err)
{
    static const size_t count_offsets[] = {[1] = 5, [2] = 8, [3] = 12};
    const char *path = file->part->path;
    unsigned char header[HEADER_BYTES];
    if (!read_at(file, 0, header, sizeof header, err))
        return false;
    if (memcmp(header, MAP_FILE_MAGIC, sizeof MAP_FILE_MAGIC) != 0)
        return fail(err, FAULT_DAMAGED, "%s does not start as a player's map does", path);
    unsigned version = header[VERSION_OFFSET];
    if (version < 1 || version > 3)
        return fail(err, FAULT_DAMAGED, "%s is in version %u; chunkmap reads versions 1 to 3", path,
                    version);
    uint32_t slots = version == 3 ? number_at(header, 8) : OLD_SLOTS;
    file->count = number_at(header, count_offsets[version]);
    file->keys_start = (off_t)(count_offsets[version] + sizeof file->count);
    file->chunks_start = file->keys_start + (off_t)(slots * sizeof(struct key));
    if (file->count > slots || slots > SLOTS_MAX)
        return fail(err, FAULT_DAMAGED, "%s lists %u chunks in %u slots; the limit is %d slots",
                    path, file->count, slots, SLOTS_MAX);
    return !file->count ||
           file->status.st_size >= file->chunks_start + (off_t)file->count * CHUNK_RGB555 ||
           fail(err, FAULT_DAMAGED, "%s is cut short: it lacks some of its %u chunks", path,
                file->count);
}

/* The hash covers the role too, which decides how the chunks are stored. */
static bool hash_file(const struct map_file *file, uint64_t *hash, struct fault *err)
{
    unsigned char block[32 * CHUNK_RGB555];
    off_t end = file->count ? file->chunks_start + (off_t)file->count * CHUNK_RGB555 : 0;
    *hash = file->part->role;
    for (off_t offset = 0; offset < end; offset += sizeof block) {
        size_t size = MIN(sizeof block, (size_t)(end - offset));
        if (!read_at(file, offset, block, size, err))
            return false;
        *hash = XXH3_64bits_withSeed(block, size, *hash);
    }
    return check_unchanged(file, err);
}

/* Squares of 32x32 chunks stay together, so that a patch touches few pages. */
static uint64_t rank(const struct entry *entry)
{
    uint64_t x = (uint16_t)entry->key.x, y = (uint16_t)entry->key.y;
    return (y >> 5 << 21 | x << 5 | (y & 31)) << 32 | entry->index;
}

static int compare_entries(const void *a, const void *b)
{
    return (rank(a) > rank(b)) - (rank(a) < rank(b));
}

static bool read_entries(const struct map_file *file, struct entry *entries, struct fault *err)
{
    struct key *keys = allocate(file->count * sizeof *keys);
    bool ok = read_at(file, file->keys_start, keys, file->count * sizeof *keys, err);
    for (uint32_t i = 0; ok && i < file->count; i++)
        entries[i] = (struct entry){keys[i], i};
    if (ok)
        qsort(entries, file->count, sizeof *entries, compare_entries);
    free(keys);
    return ok;
}

/* An upload may fill a file that has its full size from the start, and stall in a chunk. Its end is
 * then zeros, as is all that follows. Taken for news, that half chunk would bring the player's old
 * view of the place back into the main layer. */
static bool is_torn(const struct map_file *file, off_t offset, const unsigned char *body)
{
    static const unsigned char zeros[CHUNK_RGB555];
    unsigned char next[CHUNK_RGB555] = {0};
    return !memcmp(body + CHUNK_RGB555 - 2, zeros, 2) &&
           pread(file->descriptor, next, sizeof next, offset + CHUNK_RGB555) >= 0 &&
           !memcmp(next, zeros, sizeof next);
}

static bool read_patch(const struct map_file *file, const struct entry *entries, size_t first,
                       struct sink *sink, struct fault *err)
{
    struct patch patch = {.layer = file->part->layer,
                          .is_shared = true,
                          .only_fills = file->part->role == MAP_FILE_SUPERSEDED};
    struct patch torn = {.layer = patch.layer, .is_shared = true, .only_fills = true};
    bool ok = true;
    for (size_t i = first; ok && i < MIN(first + PATCH_CHUNKS, file->count); i++) {
        struct key key = entries[i].key;
        bool is_replaced = i + 1 < file->count && !memcmp(&key, &entries[i + 1].key, sizeof key);
        if (is_replaced || !areas_overlap(sink->area, area_of_cell(key.x, key.y, CHUNK_SHIFT)))
            continue;
        unsigned char body[CHUNK_RGB555];
        off_t offset = file->chunks_start + (off_t)entries[i].index * CHUNK_RGB555;
        ok = read_at(file, offset, body, sizeof body, err);
        if (ok)
            patch_add_explored(is_torn(file, offset, body) ? &torn : &patch, key.x, key.y, body);
    }
    if (!ok || !check_unchanged(file, err)) {
        patch_clear(&torn);
        patch_clear(&patch);
        return false;
    }
    if (!torn.chunks.count || terrain_send(file->part, sink, &torn, err))
        return terrain_send(file->part, sink, &patch, err);
    patch_clear(&patch);
    return false;
}

static bool read_chunks(const struct map_file *file, struct sink *sink, struct fault *err)
{
    struct entry *entries = allocate(file->count * sizeof *entries);
    sink->held = file->count;
    bool ok = read_entries(file, entries, err);
    for (size_t first = 0; ok && first < file->count; first += PATCH_CHUNKS)
        ok = read_patch(file, entries, first, sink, err);
    free(entries);
    return ok;
}

bool map_file_read(const struct source *source, const struct part *part, struct sink *sink,
                   struct fault *err)
{
    (void)source;
    struct map_file file = {part,
                            .descriptor = open(part->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    if (file.descriptor < 0)
        return fail_errno(err, "open", part->path);
    uint64_t hash;
    bool ok = settle(&file, err) && read_header(&file, err) && hash_file(&file, &hash, err) &&
              (terrain_recognise(part, sink, hash) || read_chunks(&file, sink, err));
    close(file.descriptor);
    return ok;
}
