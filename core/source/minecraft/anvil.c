#include "core/source/minecraft/anvil.h"

#include "core/base/file.h"
#include "core/geo/geo.h"
#include "core/source/region_name.h"

#include <endian.h>
#include <fcntl.h>
#include <libdeflate.h>
#include <lz4.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    SECTOR_BYTES = 4096,
    CHUNK_HEADER_BYTES = 5
};
enum {
    GZIP = 1,
    ZLIB,
    UNCOMPRESSED,
    LZ4,
    IN_OWN_FILE = 128
};

/* A reader may keep a hundred chunks inflated, so it starts each with little room. */
#define USUAL_CHUNK_BYTES (MIB / 8)
#define LARGE_CHUNK_BYTES MIB
#define CHUNK_BYTES_MAX (32 * MIB)

struct anvil {
    char *folder;
    struct region_id id;
    int file;
    bool is_blank;
    uint32_t slots[ANVIL_SLOTS]; /* big-endian: the first sector, and in the low byte their count */
    struct libdeflate_decompressor *inflater;
};

bool anvil_parse_name(const char *name, struct region_id *id)
{
    int32_t place[2];
    if (!region_name_parse(name, "r", "mca", CHUNK_LIMIT >> ANVIL_SHIFT, place))
        return false;
    *id = (struct region_id){place[0], place[1]};
    return true;
}

bool anvil_parse_chunk_name(const char *name, struct region_id *id)
{
    int32_t place[2];
    if (!region_name_parse(name, "c", "mcc", CHUNK_LIMIT, place))
        return false;
    *id = (struct region_id){place[0] >> ANVIL_SHIFT, place[1] >> ANVIL_SHIFT};
    return true;
}

time_t anvil_last_save(const char *path)
{
    uint32_t times[ANVIL_SLOTS] = {0}, last = 0;
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return 0;
    if (pread(file, times, sizeof times, SECTOR_BYTES) > 0)
        for (int slot = 0; slot < ANVIL_SLOTS; slot++)
            last = MAX(last, be32toh(times[slot]));
    close(file);
    return last;
}

struct anvil *anvil_open(const char *path, struct region_id id, struct fault *err)
{
    struct anvil *anvil = NEW(struct anvil);
    anvil->folder = path_parent(path);
    anvil->id = id;
    anvil->inflater = must(libdeflate_alloc_decompressor());
    anvil->file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    ssize_t got = anvil->file < 0 ? -1 : pread(anvil->file, anvil->slots, sizeof anvil->slots, 0);
    anvil->is_blank = got == 0;
    if (got == 0 || got == sizeof anvil->slots)
        return anvil;
    if (got < 0)
        fault_set_errno(err, "read", path);
    else
        fault_set(err, FAULT_DAMAGED, "%s is cut short", path);
    anvil_close(anvil);
    return NULL;
}

void anvil_close(struct anvil *anvil)
{
    if (!anvil)
        return;
    if (anvil->file >= 0)
        close(anvil->file);
    libdeflate_free_decompressor(anvil->inflater);
    free(anvil->folder);
    free(anvil);
}

bool anvil_is_blank(const struct anvil *anvil)
{
    return anvil->is_blank;
}

static bool read_own_file(const struct anvil *anvil, int x, int z, struct packed_chunk *chunk,
                          struct fault *err)
{
    char *path = text_format("%s/c.%d.%d.mcc", anvil->folder, anvil->id.x * ANVIL_SIDE + x,
                             anvil->id.z * ANVIL_SIDE + z);
    chunk->file_bytes.size = 0;
    bool ok = file_read(path, CHUNK_BYTES_MAX, &chunk->file_bytes, err);
    chunk->bytes = chunk->file_bytes.bytes;
    chunk->size = chunk->file_bytes.size;
    chunk->compression -= IN_OWN_FILE;
    free(path);
    return ok;
}

static size_t read_bytes(const struct anvil *anvil, off_t offset, size_t size, struct buffer *bytes)
{
    bytes->size = 0;
    ssize_t got = pread(anvil->file, buffer_reserve(bytes, size), size, offset);
    return bytes->size = MAX(got, 0);
}

bool anvil_read(struct anvil *anvil, int x, int z, struct packed_chunk *chunk, struct fault *err)
{
    uint32_t slot = be32toh(anvil->slots[z * ANVIL_SIDE + x]), length;
    chunk->bytes = NULL;
    if (!slot)
        return true;
    off_t offset = (off_t)(slot >> 8) * SECTOR_BYTES;
    size_t got = read_bytes(anvil, offset, (size_t)(slot & 255) * SECTOR_BYTES, &chunk->file_bytes);
    if (offset < 2 * SECTOR_BYTES || got < CHUNK_HEADER_BYTES)
        return fail(err, FAULT_DAMAGED, "it lies outside the file's sectors");
    memcpy(&length, chunk->file_bytes.bytes, sizeof length);
    length = be32toh(length);
    chunk->compression = chunk->file_bytes.bytes[sizeof length];
    if (chunk->compression > IN_OWN_FILE)
        return read_own_file(anvil, x, z, chunk, err);
    /* Some tools write the length one short, and Spigot lets a chunk overrun 255 sectors. */
    size_t wanted = CHUNK_HEADER_BYTES + (size_t)length;
    if (wanted > got && (slot & 255) == 255 && length <= CHUNK_BYTES_MAX)
        got = read_bytes(anvil, offset, wanted, &chunk->file_bytes);
    if (!length || wanted - 1 > got)
        return fail(err, FAULT_DAMAGED, "it is cut short");
    chunk->bytes = chunk->file_bytes.bytes + CHUNK_HEADER_BYTES;
    chunk->size = MIN(wanted, got) - CHUNK_HEADER_BYTES;
    return true;
}

static bool refuse_size(struct fault *err)
{
    return fail(err, FAULT_DAMAGED, "it inflates past the limit of %zu MiB", CHUNK_BYTES_MAX / MIB);
}

static bool inflate_chunk(struct anvil *anvil, const struct packed_chunk *chunk, struct buffer *nbt,
                          struct fault *err)
{
    const size_t rooms[] = {nbt->capacity < LARGE_CHUNK_BYTES ? USUAL_CHUNK_BYTES
                                                              : LARGE_CHUNK_BYTES,
                            LARGE_CHUNK_BYTES, CHUNK_BYTES_MAX};
    for (size_t i = 0; i < COUNT(rooms); i++) {
        size_t size;
        enum libdeflate_result result =
            (chunk->compression == GZIP ? libdeflate_gzip_decompress : libdeflate_zlib_decompress)(
                anvil->inflater, chunk->bytes, chunk->size, buffer_reserve(nbt, rooms[i]), rooms[i],
                &size);
        if (result == LIBDEFLATE_SUCCESS)
            nbt->size = size;
        if (result != LIBDEFLATE_INSUFFICIENT_SPACE)
            return result == LIBDEFLATE_SUCCESS || fail(err, FAULT_DAMAGED, "it does not inflate");
    }
    return refuse_size(err);
}

/* The format is the block stream of lz4-java, not the LZ4 frame. */
static bool unpack_lz4(struct buffer *plain, const struct packed_chunk *chunk, struct fault *err)
{
    enum {
        STORED = 1,
        COMPRESSED = 2
    };
    struct __attribute__((packed)) {
        char magic[8];
        uint8_t token;
        uint32_t packed_size, plain_size, checksum;
    } block;
    for (size_t at = 0; chunk->size - at >= sizeof block; at += block.packed_size) {
        memcpy(&block, chunk->bytes + at, sizeof block);
        at += sizeof block;
        if (memcmp(block.magic, "LZ4Block", sizeof block.magic) != 0 ||
            block.packed_size > chunk->size - at)
            break;
        if (!block.plain_size)
            return true;
        if (block.plain_size > CHUNK_BYTES_MAX - plain->size)
            return refuse_size(err);
        const char *packed = (const char *)chunk->bytes + at;
        char *out = buffer_reserve(plain, block.plain_size);
        if (block.token >> 4 == STORED && block.packed_size == block.plain_size)
            memcpy(out, packed, block.plain_size);
        else if (block.token >> 4 != COMPRESSED ||
                 LZ4_decompress_safe(packed, out, (int)block.packed_size, (int)block.plain_size) !=
                     (int)block.plain_size)
            break;
        plain->size += block.plain_size;
    }
    return fail(err, FAULT_DAMAGED, "its LZ4 stream is damaged");
}

bool anvil_unpack(struct anvil *anvil, const struct packed_chunk *chunk, struct buffer *nbt,
                  struct fault *err)
{
    bool ok = true;
    nbt->size = 0;
    buffer_reserve(nbt, 1);
    if (chunk->compression == GZIP || chunk->compression == ZLIB)
        ok = inflate_chunk(anvil, chunk, nbt, err);
    else if (chunk->compression == LZ4)
        ok = unpack_lz4(nbt, chunk, err);
    else if (chunk->compression == UNCOMPRESSED)
        buffer_append(nbt, chunk->bytes, chunk->size);
    else
        ok = fail(err, FAULT_DAMAGED, "its compression, number %d, is unknown", chunk->compression);
    return ok;
}
