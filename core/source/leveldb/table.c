#include "core/source/leveldb/table.h"

#include "core/base/text.h"
#include "core/source/leveldb/records.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libdeflate.h>
#include <unistd.h>

#define MAGIC UINT64_C(0xdb4775248b80fb57)
#define BLOCK_BYTES_MAX (128 * MIB)
#define NO_BLOCK UINT64_MAX

enum {
    FOOTER_BYTES = 48,
    TRAILER_BYTES = 5,
    USUAL_BLOCK_BYTES = 320 * 1024
};

enum compression {
    UNCOMPRESSED = 0,
    ZLIB = 2,
    RAW_DEFLATE = 4
};

bool entry_set_key(struct entry *entry, struct slice stored)
{
    uint64_t trailer;
    if (stored.size < sizeof trailer)
        return false;
    entry->key = (struct slice){stored.start, stored.size - sizeof trailer};
    memcpy(&trailer, stored.start + entry->key.size, sizeof trailer);
    entry->sequence = trailer >> 8;
    entry->is_deletion = !(trailer & 0xff);
    return true;
}

char *table_path(const char *folder, const struct table *table)
{
    return text_format("%s/%06" PRIu64 ".ldb", folder, table->number);
}

static bool refuse(const struct table_reader *reader, uint64_t offset, struct fault *err)
{
    return fail(err, FAULT_DAMAGED, "%s is damaged at byte %" PRIu64, reader->path, offset);
}

static bool read_packed(struct table_reader *reader, uint64_t offset, size_t size,
                        struct fault *err)
{
    if (offset > reader->table->size || size > reader->table->size - offset)
        return refuse(reader, offset, err);
    int file = open(reader->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return errno == ENOENT ? fail(err, FAULT_BUSY, "%s is gone", reader->path)
                               : fail_errno(err, "read", reader->path);
    reader->packed.size = 0;
    ssize_t got = pread(file, buffer_reserve(&reader->packed, size), size, (off_t)offset);
    bool ok =
        got < 0 ? fail_errno(err, "read", reader->path)
                : (size_t)got == size || fail(err, FAULT_DAMAGED, "%s is cut short", reader->path);
    close(file);
    return ok;
}

/* No block records its plain size. */
static bool unpack(struct table_reader *reader, enum compression compression, size_t size,
                   struct buffer *plain)
{
    if (compression == UNCOMPRESSED) {
        buffer_append(plain, reader->packed.bytes, size);
        return true;
    }
    if (!reader->inflater)
        reader->inflater = must(libdeflate_alloc_decompressor());
    enum libdeflate_result result = LIBDEFLATE_INSUFFICIENT_SPACE;
    for (size_t room = USUAL_BLOCK_BYTES;
         result == LIBDEFLATE_INSUFFICIENT_SPACE && room <= BLOCK_BYTES_MAX; room *= 4)
        result = (compression == ZLIB ? libdeflate_zlib_decompress : libdeflate_deflate_decompress)(
            reader->inflater, reader->packed.bytes, size, buffer_reserve(plain, room), room,
            &plain->size);
    return result == LIBDEFLATE_SUCCESS;
}

/* A block ends with the places at which a search may start, and their count. */
static bool rewind_block(struct table_block *block)
{
    uint32_t restarts;
    size_t size = block->bytes.size;
    if (size < sizeof restarts)
        return false;
    memcpy(&restarts, block->bytes.bytes + size - sizeof restarts, sizeof restarts);
    uint64_t tail = ((uint64_t)restarts + 1) * sizeof restarts;
    block->rest = input_of((struct slice){block->bytes.bytes, tail <= size ? size - tail : 0});
    block->key.size = 0;
    return tail <= size;
}

/* Goes to the start of the block that the handle names. */
static bool load_block(struct table_reader *reader, struct input *handle, struct table_block *block,
                       struct fault *err)
{
    uint64_t offset = input_varint(handle), size = input_varint(handle);
    if (handle->is_broken || size > BLOCK_BYTES_MAX || offset == NO_BLOCK)
        return refuse(reader, offset, err);
    if (offset == block->offset)
        return rewind_block(block);
    block->offset = NO_BLOCK;
    block->bytes.size = 0;
    if (!read_packed(reader, offset, size + TRAILER_BYTES, err))
        return false;
    struct input trailer = input_of((struct slice){reader->packed.bytes + size, TRAILER_BYTES});
    enum compression compression = input_number(&trailer, 1);
    if (!checksum_matches((struct slice){reader->packed.bytes, size + 1},
                          input_number(&trailer, 4)))
        return refuse(reader, offset, err);
    if (compression != UNCOMPRESSED && compression != ZLIB && compression != RAW_DEFLATE)
        return fail(err, FAULT_DAMAGED, "%s has compression %d, which the game does not use",
                    reader->path, compression);
    if (!unpack(reader, compression, size, &block->bytes) || !rewind_block(block))
        return refuse(reader, offset, err);
    block->offset = offset;
    return true;
}

static bool take_entry(const struct table_reader *reader, struct table_block *block,
                       struct entry *entry, struct fault *err)
{
    struct input *in = &block->rest;
    uint64_t shared = input_varint(in), unshared = input_varint(in), size = input_varint(in);
    struct slice ending = input_take(in, unshared);
    entry->value = input_take(in, size);
    if (in->is_broken || shared > block->key.size)
        return refuse(reader, block->offset, err);
    block->key.size = shared;
    buffer_append(&block->key, ending.start, ending.size);
    return entry_set_key(entry, (struct slice){block->key.bytes, block->key.size}) ||
           refuse(reader, block->offset, err);
}

static bool is_at_end(const struct table_block *block)
{
    return block->rest.at == block->rest.end;
}

static bool load_index(struct table_reader *reader, const char *folder, const struct table *table,
                       struct fault *err)
{
    free(reader->path);
    reader->path = table_path(folder, table);
    reader->table = table;
    reader->index.offset = reader->data.offset = NO_BLOCK;
    uint64_t offset = table->size - FOOTER_BYTES, magic;
    if (!read_packed(reader, offset, FOOTER_BYTES, err))
        return false;
    struct input footer = input_of((struct slice){reader->packed.bytes, FOOTER_BYTES});
    memcpy(&magic, footer.end - sizeof magic, sizeof magic);
    input_varint(&footer); /* The first handle is that of the filters. */
    input_varint(&footer);
    return magic == MAGIC ? load_block(reader, &footer, &reader->index, err)
                          : refuse(reader, offset, err);
}

/* The index has a key at or after each block's last, so blocks before `key` are not read. */
static bool advance(struct table_reader *reader, struct slice key, struct fault *err)
{
    reader->has_entry = false;
    while (!reader->has_entry && !(is_at_end(&reader->data) && is_at_end(&reader->index))) {
        struct table_block *block = is_at_end(&reader->data) ? &reader->index : &reader->data;
        if (!take_entry(reader, block, &reader->entry, err))
            return false;
        if (slice_compare(reader->entry.key, key) < 0)
            continue;
        struct input handle = input_of(reader->entry.value);
        reader->has_entry = block == &reader->data;
        if (!reader->has_entry && !load_block(reader, &handle, &reader->data, err))
            return false;
    }
    return true;
}

bool table_seek(struct table_reader *reader, const char *folder, const struct table *table,
                struct slice key, struct fault *err)
{
    reader->has_entry = false;
    if ((reader->table != table || reader->index.offset == NO_BLOCK) &&
        !load_index(reader, folder, table, err))
        return false;
    rewind_block(&reader->index);
    reader->data.rest = (struct input){0};
    return advance(reader, key, err);
}

bool table_next(struct table_reader *reader, struct fault *err)
{
    return advance(reader, (struct slice){0}, err);
}

void table_reader_clear(struct table_reader *reader)
{
    struct buffer *buffers[] = {&reader->index.bytes, &reader->index.key, &reader->data.bytes,
                                &reader->data.key, &reader->packed};
    for (size_t i = 0; i < COUNT(buffers); i++)
        buffer_clear(buffers[i]);
    libdeflate_free_decompressor(reader->inflater);
    free(reader->path);
}
