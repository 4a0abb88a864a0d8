/* Makes and changes a large Bedrock database from a sample's chunks, and times inflating it.
 *
 *     bench-bedrock write SAMPLE FOLDER SIDE   a square of chunks around the origin, in tables
 *     bench-bedrock change SAMPLE FOLDER N     the Nth change since, to the chunk at N,0
 *     bench-bedrock inflate FOLDER             prints the milliseconds that libdeflate alone takes
 */
#include "core/source/backups/backups.h"
#include "core/source/bedrock/saved_chunk.h"

#include <isa-l/crc.h>
#include <libdeflate.h>
#include <stdio.h>

/* These are the game's. */
enum {
    PAGE_BYTES = 32768,
    BLOCK_BYTES = 160 * 1024,
    TABLE_BYTES = 2 * 1024 * 1024,
    RAW_DEFLATE = 4
};

enum {
    COORDINATE_BYTES = 8,
    SEQUENCES_A_CHANGE = 64
};

struct sample_record {
    struct buffer key, value;
};

typedef LIST(struct sample_record) sample_chunk;

static LIST(sample_chunk) chunks;
static const char *folder;
static struct buffer block, table, table_index, first_key, last_key, edit;
static uint64_t table_number = 10;

static void require(bool ok, const char *message)
{
    if (!ok) {
        fprintf(stderr, "bench-bedrock: %s\n", message);
        exit(EXIT_FAILURE);
    }
}

static void put_fixed(struct buffer *out, uint64_t value, size_t size)
{
    buffer_append(out, &value, size);
}

static void put_varint(struct buffer *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        put_fixed(out, value | 0x80, 1);
    put_fixed(out, value, 1);
}

static void put_string(struct buffer *out, const struct buffer *string)
{
    put_varint(out, string->size);
    buffer_append(out, string->bytes, string->size);
}

static uint32_t checksum_of(unsigned char *bytes, size_t size)
{
    uint32_t crc = ~crc32_iscsi(bytes, (int)size, UINT32_MAX);
    return (crc >> 15 | crc << 17) + 0xa282ead8;
}

static FILE *open_file(const char *name, const char *mode)
{
    char *path = path_join(folder, name);
    FILE *file = fopen(path, mode);
    require(file, path);
    free(path);
    return file;
}

static void append_record(const char *name, const struct buffer *record)
{
    FILE *file = open_file(name, "ae");
    fseek(file, 0, SEEK_END);
    struct buffer piece = {0};
    for (size_t done = 0; done < record->size;) {
        size_t room = PAGE_BYTES - ftell(file) % PAGE_BYTES, left = record->size - done;
        if (room < 7) {
            fwrite("\0\0\0\0\0", 1, room, file);
            continue;
        }
        size_t size = left < room - 7 ? left : room - 7;
        piece.size = 0;
        put_fixed(&piece,
                  size << 32 | (uint64_t)(done ? 3 + (size == left) : 2 - (size == left)) << 48, 7);
        buffer_append(&piece, record->bytes + done, size);
        memcpy(piece.bytes, &(uint32_t){checksum_of(piece.bytes + 6, 1 + size)}, 4);
        fwrite(piece.bytes, 1, piece.size, file);
        done += size;
    }
    buffer_clear(&piece);
    fclose(file);
}

/* Keeps the Overworld's finished chunks. */
static void load_sample(const char *path)
{
    struct fault err;
    char *world = backup_resolve(path, &err);
    require(world, err.message);
    char *db = path_join(world, "db");
    struct snapshot *snapshot = snapshot_new(db, &err);
    require(snapshot, err.message);
    struct cursor *cursor = cursor_new(snapshot);
    struct saved_chunk saved = {0};
    sample_chunk chunk = {0};
    struct record_key key;
    for (const struct entry *entry = cursor_seek(cursor, (struct slice){0}); entry;
         entry = cursor_next(cursor)) {
        if (!record_key_parse(entry->key, &key) || key.place.dimension || !entry->value.size)
            continue;
        if (memcmp(&key.place, &saved.place, sizeof key.place) != 0) {
            if (saved.has_blocks && !saved.is_unfinished)
                *list_add(&chunks) = chunk;
            chunk = (sample_chunk){0};
            saved_chunk_begin(&saved, key.place);
        }
        saved_chunk_add(&saved, &key, entry->value);
        struct sample_record *record = memset(list_add(&chunk), 0, sizeof *record);
        buffer_append(&record->key, entry->key.start, entry->key.size);
        buffer_append(&record->value, entry->value.start, entry->value.size);
    }
    require(chunks.count, "the sample has no chunks");
    free(db);
    free(world);
}

static sample_chunk *chunk_at(int32_t x, int32_t z, size_t number)
{
    sample_chunk *chunk = &chunks.items[number % chunks.count];
    list_each (record, chunk)
        memcpy(record->key.bytes, (int32_t[]){x, z}, COORDINATE_BYTES);
    return chunk;
}

static void put_entry(struct buffer *out, const struct buffer *key, const struct buffer *value)
{
    put_varint(out, 0);
    put_varint(out, key->size);
    put_varint(out, value->size);
    buffer_append(out, key->bytes, key->size);
    buffer_append(out, value->bytes, value->size);
}

static void pack_block(struct buffer *plain, struct buffer *handle)
{
    static struct libdeflate_compressor *compressor;
    compressor = compressor ? compressor : libdeflate_alloc_compressor(4);
    size_t offset = table.size, room = 2 * plain->size + 100;
    put_fixed(plain, (uint64_t)1 << 32, 8);
    table.size += libdeflate_deflate_compress(compressor, plain->bytes, plain->size,
                                              buffer_reserve(&table, room), room);
    put_varint(handle, offset);
    put_varint(handle, table.size - offset);
    put_fixed(&table, RAW_DEFLATE, 1);
    put_fixed(&table, checksum_of(table.bytes + offset, table.size - offset), 4);
    plain->size = 0;
}

static void end_block(void)
{
    struct buffer handle = {0};
    if (block.size) {
        pack_block(&block, &handle);
        put_entry(&table_index, &last_key, &handle);
    }
    buffer_clear(&handle);
}

static void end_table(void)
{
    struct buffer footer = {0};
    end_block();
    if (!table.size)
        return;
    put_fixed(&footer, 0, 2);
    pack_block(&table_index, &footer);
    while (footer.size < 40)
        put_fixed(&footer, 0, 1);
    put_fixed(&footer, 0xdb4775248b80fb57, 8);
    buffer_append(&table, footer.bytes, footer.size);
    buffer_clear(&footer);
    char *name = text_format("%06d.ldb", (int)++table_number);
    FILE *file = open_file(name, "we");
    require(fwrite(table.bytes, table.size, 1, file) && fclose(file) == 0, name);
    free(name);
    uint64_t numbers[] = {7, 2, table_number, table.size};
    for (size_t i = 0; i < COUNT(numbers); i++)
        put_varint(&edit, numbers[i]);
    put_string(&edit, &first_key);
    put_string(&edit, &last_key);
    table.size = first_key.size = 0;
}

static void add_record(const struct sample_record *record)
{
    last_key.size = 0;
    buffer_append(&last_key, record->key.bytes, record->key.size);
    put_fixed(&last_key, 1 << 8 | 1, 8);
    if (!first_key.size)
        buffer_append(&first_key, last_key.bytes, last_key.size);
    put_entry(&block, &last_key, &record->value);
    if (block.size >= BLOCK_BYTES)
        end_block();
    if (table.size >= TABLE_BYTES)
        end_table();
}

static int compare_as_bytes(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(int32_t));
}

static void write_world(int side)
{
    LIST(int32_t) places = {0};
    size_t number = 0;
    for (int i = 0; i < side; i++)
        *list_add(&places) = i - side / 2;
    list_sort(&places, compare_as_bytes);
    list_each (x, &places)
        list_each (z, &places) {
            const sample_chunk *chunk = chunk_at(*x, *z, number++);
            list_each (record, chunk)
                add_record(record);
        }
    free(places.items);
    end_table();
    buffer_append(&edit, "\2\3\4\1", 4); /* The log is number 3, and the last sequence 1. */
    append_record("MANIFEST-000002", &edit);
    fclose(open_file("000003.log", "we"));
    FILE *current = open_file("CURRENT", "we");
    fputs("MANIFEST-000002\n", current);
    fclose(current);
}

/* Every batch has the same number of entries, so that its sequence follows from N. Those that the
 * new chunk does not need delete the old one's sections. */
static void change_world(int number)
{
    struct buffer batch = {0};
    const sample_chunk *chunk = chunk_at(number, 0, 100 + number);
    put_fixed(&batch, 2 + (uint64_t)number * SEQUENCES_A_CHANGE, 8);
    put_fixed(&batch, SEQUENCES_A_CHANGE, 4);
    for (size_t i = chunk->count; i < SEQUENCES_A_CHANGE; i++) {
        put_fixed(&batch, (COORDINATE_BYTES + 2) << 8, 2);
        put_fixed(&batch, number, COORDINATE_BYTES);
        put_fixed(&batch, RECORD_SECTION | (i - chunk->count) << 8, 2);
    }
    list_each (record, chunk) {
        put_fixed(&batch, 1, 1);
        put_string(&batch, &record->key);
        put_string(&batch, &record->value);
    }
    append_record("000003.log", &batch);
    buffer_clear(&batch);
}

/* Our tables have no filters, so their blocks follow each other up to the footer. */
static void inflate_tables(void)
{
    static unsigned char plain[4 << 20];
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    text_list names = {0};
    struct buffer file = {0};
    struct fault err;
    clock_t inflating = 0;
    require(folder_list(folder, &names, &err), err.message);
    list_each (name, &names) {
        char *path = path_join(folder, *name);
        file.size = 0;
        require(!text_has_ending(path, ".ldb") || file_read(path, 64 * MIB, &file, &err), path);
        inflating -= clock();
        for (size_t at = 0, used, size; at + 48 < file.size; at += used + 5)
            require(libdeflate_deflate_decompress_ex(inflater, file.bytes + at, file.size - at,
                                                     plain, sizeof plain, &used,
                                                     &size) == LIBDEFLATE_SUCCESS,
                    path);
        inflating += clock();
        free(path);
    }
    printf("%f\n", 1000.0 * (double)inflating / CLOCKS_PER_SEC);
}

int main(int count, char **arguments)
{
    require(count == 3 || count == 5, "see the head of its source for its usage");
    folder = arguments[count == 3 ? 2 : 3];
    if (count == 3) {
        inflate_tables();
        return EXIT_SUCCESS;
    }
    load_sample(arguments[2]);
    (text_equal(arguments[1], "write") ? write_world
                                       : change_world)((int)strtol(arguments[4], NULL, 10));
    return EXIT_SUCCESS;
}
