#include "tests/support/games/leveldb.h"

#include <libdeflate.h>
#include <stdio.h>
#include <sys/param.h>
#include <unistd.h>

/* Blocks and tables are far smaller than the game's, so that small worlds have many. */
enum {
    PAGE_BYTES = 32768,
    BLOCK_BYTES = 8192,
    TABLE_ENTRIES = 200,
    RAW_DEFLATE = 4
};

struct item {
    struct bytes key, value;
    uint64_t sequence;
    bool is_deletion;
};

struct listed_table {
    int level, number;
    struct bytes edit; /* It adds the table. */
};

struct leveldb {
    const char *folder;
    LIST(struct item) items;
    size_t flushed, committed; /* So many items are in tables, and in tables or the log. */
    LIST(struct listed_table) tables;
    uint64_t sequence;
    int last_number, log, manifest;
};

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

static void put_string(struct buffer *out, struct bytes string)
{
    put_varint(out, string.size);
    if (string.size)
        buffer_append(out, string.data, string.size);
}

static uint32_t checksum_of(const unsigned char *bytes, size_t size)
{
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < size; i++) {
        crc ^= bytes[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (0x82f63b78 & -(crc & 1));
    }
    return (~crc >> 15 | ~crc << 17) + 0xa282ead8;
}

void leveldb_frame_record(struct buffer *out, size_t offset, struct bytes record)
{
    for (size_t done = 0, start = out->size; done < record.size;) {
        size_t room = PAGE_BYTES - (offset + out->size - start) % PAGE_BYTES;
        if (room < 7) {
            put_fixed(out, 0, room);
            continue;
        }
        size_t size = MIN(room - 7, record.size - done), header = out->size;
        bool is_last = done + size == record.size;
        put_fixed(out, size << 32 | (uint64_t)(done ? 3 + is_last : 2 - is_last) << 48, 7);
        buffer_append(out, record.data + done, size);
        memcpy(out->bytes + header, &(uint32_t){checksum_of(out->bytes + header + 6, 1 + size)}, 4);
        done += size;
    }
}

static void append_record(const char *path, struct buffer *record)
{
    FILE *file = must(fopen(path, "ae"));
    struct buffer framed = {0};
    fseek(file, 0, SEEK_END);
    leveldb_frame_record(&framed, ftell(file), (struct bytes){(char *)record->bytes, record->size});
    fwrite(framed.bytes, 1, framed.size, file);
    fclose(file);
    buffer_clear(&framed);
    buffer_clear(record);
}

/* Appends the block, and its handle to `handle`. */
static void put_block(struct buffer *out, const void *block, size_t size, bool is_packed,
                      struct buffer *handle)
{
    size_t offset = out->size, room = 2 * size + 100;
    struct libdeflate_compressor *compressor = is_packed ? libdeflate_alloc_compressor(1) : NULL;
    if (is_packed)
        out->size +=
            libdeflate_deflate_compress(compressor, block, size, buffer_reserve(out, room), room);
    else if (size)
        buffer_append(out, block, size);
    libdeflate_free_compressor(compressor);
    put_varint(handle, offset);
    put_varint(handle, out->size - offset);
    put_fixed(out, is_packed ? RAW_DEFLATE : 0, 1);
    put_fixed(out, checksum_of(out->bytes + offset, out->size - offset), 4);
}

static void put_entry(struct buffer *block, size_t shared, struct bytes key, struct bytes value)
{
    put_varint(block, shared);
    put_varint(block, key.size - shared);
    put_varint(block, value.size);
    buffer_append(block, key.data + shared, key.size - shared);
    if (value.size)
        buffer_append(block, value.data, value.size);
}

static void end_block(struct buffer *block)
{
    put_fixed(block, (uint64_t)1 << 32, 8); /* one restart, at 0 */
}

static void put_data(struct buffer *out, struct bytes block, struct bytes last_key, bool is_packed,
                     struct buffer *index)
{
    struct buffer handle = {0};
    put_block(out, block.data, block.size, is_packed, &handle);
    put_entry(index, 0, last_key, (struct bytes){(char *)handle.bytes, handle.size});
    buffer_clear(&handle);
}

static void put_index(struct buffer *out, struct buffer *index)
{
    struct buffer footer = {0};
    end_block(index);
    put_fixed(&footer, 0, 2);
    put_block(out, index->bytes, index->size, false, &footer);
    while (footer.size < 40)
        put_fixed(&footer, 0, 1);
    put_fixed(&footer, 0xdb4775248b80fb57, 8);
    buffer_append(out, footer.bytes, footer.size);
    buffer_clear(&footer);
    buffer_clear(index);
}

void leveldb_frame_table(struct buffer *out, struct bytes block, struct bytes last_key)
{
    struct buffer index = {0};
    put_data(out, block, last_key, false, &index);
    put_index(out, &index);
}

static struct bytes stored_key(const struct item *item)
{
    struct buffer key = {0};
    buffer_append(&key, item->key.data, item->key.size);
    put_fixed(&key, item->sequence << 8 | !item->is_deletion, 8);
    return bytes_from(&key);
}

static const char *table_path(const struct leveldb *db, int number)
{
    return text("%s/%06d.ldb", db->folder, number);
}

/* Writes sorted items, and appends the field that adds their table to the edit. */
static void write_table(struct leveldb *db, int level, const struct item *items, size_t count,
                        struct buffer *edit)
{
    struct buffer out = {0}, block = {0}, index = {0}, field = {0};
    struct bytes last = NO_BYTES;
    for (size_t i = 0; i < count; i++) {
        struct bytes key = stored_key(&items[i]);
        size_t shared = 0;
        while (block.size && shared < MIN(key.size, last.size) &&
               key.data[shared] == last.data[shared])
            shared++;
        put_entry(&block, shared, last = key, items[i].value);
        if (block.size > BLOCK_BYTES || i + 1 == count) {
            end_block(&block);
            put_data(&out, (struct bytes){(char *)block.bytes, block.size}, key, true, &index);
            block.size = 0;
        }
    }
    put_index(&out, &index);
    buffer_clear(&block);
    uint64_t numbers[] = {7, level, ++db->last_number, out.size};
    for (size_t i = 0; i < COUNT(numbers); i++)
        put_varint(&field, numbers[i]);
    put_string(&field, stored_key(items));
    put_string(&field, last);
    buffer_append(edit, field.bytes, field.size);
    write_file(table_path(db, db->last_number), bytes_from(&out));
    *list_add(&db->tables) = (struct listed_table){level, db->last_number, bytes_from(&field)};
}

static void apply_edit(const struct leveldb *db, struct buffer *edit)
{
    uint64_t fields[] = {2, db->log, 9, 0, 3, db->last_number + 1, 4, db->sequence};
    for (size_t i = 0; i < COUNT(fields); i++)
        put_varint(edit, fields[i]);
    append_record(leveldb_manifest_path(db), edit);
}

static void begin_log(struct leveldb *db)
{
    db->log = ++db->last_number;
    write_file(leveldb_log_path(db), bytes_of(""));
}

static void begin_manifest(struct leveldb *db)
{
    struct buffer edit = {0};
    const char *former = leveldb_manifest_path(db);
    db->manifest = ++db->last_number;
    put_varint(&edit, 1);
    put_string(&edit, bytes_of("leveldb.BytewiseComparator"));
    list_each (table, &db->tables)
        buffer_append(&edit, table->edit.data, table->edit.size);
    apply_edit(db, &edit);
    write_file(text("%s/next.dbtmp", db->folder), bytes_of(text("MANIFEST-%06d\n", db->manifest)));
    rename(text("%s/next.dbtmp", db->folder), text("%s/CURRENT", db->folder));
    unlink(former);
}

static void leveldb_free(void *thing)
{
    struct leveldb *db = thing;
    free(db->items.items);
    free(db->tables.items);
    free(db);
}

struct leveldb *leveldb_create(const char *folder)
{
    struct leveldb *db = at_end(leveldb_free, NEW(struct leveldb));
    db->folder = folder;
    begin_log(db);
    begin_manifest(db);
    return db;
}

void leveldb_put(struct leveldb *db, struct bytes key, struct bytes value)
{
    *list_add(&db->items) = (struct item){key, value, .sequence = 0};
}

void leveldb_delete(struct leveldb *db, struct bytes key)
{
    *list_add(&db->items) = (struct item){key, .is_deletion = true};
}

void leveldb_commit(struct leveldb *db)
{
    if (db->committed == db->items.count)
        return;
    struct buffer batch = {0};
    put_fixed(&batch, db->sequence + 1, 8);
    put_fixed(&batch, db->items.count - db->committed, 4);
    for (; db->committed < db->items.count; db->committed++) {
        struct item *item = &db->items.items[db->committed];
        item->sequence = ++db->sequence;
        put_fixed(&batch, !item->is_deletion, 1);
        put_string(&batch, item->key);
        if (!item->is_deletion)
            put_string(&batch, item->value);
    }
    append_record(leveldb_log_path(db), &batch);
}

static int compare_items(const void *a, const void *b)
{
    const struct item *first = a, *second = b;
    int order = memcmp(first->key.data, second->key.data, MIN(first->key.size, second->key.size));
    order = order ? order : (int)first->key.size - (int)second->key.size;
    return order ? order : (int)(second->sequence - first->sequence);
}

void leveldb_flush(struct leveldb *db)
{
    leveldb_commit(db);
    const char *full_log = leveldb_log_path(db);
    struct buffer edit = {0};
    size_t count = db->items.count - db->flushed;
    begin_log(db);
    if (count) {
        qsort(db->items.items + db->flushed, count, sizeof(struct item), compare_items);
        write_table(db, 0, db->items.items + db->flushed, count, &edit);
    }
    db->flushed = db->items.count;
    apply_edit(db, &edit);
    unlink(full_log);
}

void leveldb_compact(struct leveldb *db)
{
    leveldb_flush(db);
    list_sort(&db->items, compare_items);
    size_t live = 0;
    struct bytes last = NO_BYTES;
    list_each (item, &db->items) {
        bool is_latest = !last.size || !bytes_equal(item->key, last);
        last = item->key;
        if (is_latest && !item->is_deletion)
            db->items.items[live++] = *item;
    }
    db->items.count = db->flushed = db->committed = live;
    struct buffer edit = {0};
    text_list replaced = {0};
    list_each (table, &db->tables) {
        put_varint(&edit, 6);
        put_varint(&edit, table->level);
        put_varint(&edit, table->number);
        *list_add(&replaced) = text_copy(table_path(db, table->number));
    }
    db->tables.count = 0;
    for (size_t first = 0; first < live; first += TABLE_ENTRIES)
        write_table(db, 1, db->items.items + first, MIN(TABLE_ENTRIES, live - first), &edit);
    apply_edit(db, &edit);
    list_each (path, &replaced)
        unlink(*path);
    text_list_clear(&replaced);
}

void leveldb_reopen(struct leveldb *db)
{
    leveldb_flush(db);
    begin_manifest(db);
}

const char *leveldb_log_path(const struct leveldb *db)
{
    return text("%s/%06d.log", db->folder, db->log);
}

const char *leveldb_manifest_path(const struct leveldb *db)
{
    return text("%s/MANIFEST-%06d", db->folder, db->manifest);
}

const char *leveldb_last_table_path(const struct leveldb *db)
{
    return table_path(db, db->tables.items[db->tables.count - 1].number);
}
