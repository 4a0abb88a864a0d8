/* One piece of a LevelDB database, which the first byte chooses: a whole file, or a batch, an edit
 * or a table's block, which then gets its checksums. */
#include "tests/support/games/leveldb.h"
#include "core/source/leveldb/cursor.h"
#include "tests/fuzz/fuzz.h"

enum {
    LOG,
    MANIFEST,
    TABLE,
    FILES,
    RECORD_HEADER_BYTES = 7
};

static const char *paths[FILES];
static struct bytes sound[FILES];
static struct snapshot *earlier;

static void seed_piece(int choice, struct bytes piece)
{
    struct bytes input = bytes_repeated((char)choice, 1 + piece.size);
    memcpy(input.data + 1, piece.data, piece.size);
    seed(input);
}

void fuzz_begin(void)
{
    static const char block[] = "\0\11\1a\1\1\0\0\0\0\0\0x\1\11\0b\0\2\0\0\0\0\0\0\0\0\0\0\1\0\0\0";
    struct leveldb *db = leveldb_create("db");
    struct fault err;
    leveldb_put(db, bytes_of("a"), bytes_of("1"));
    leveldb_commit(db);
    earlier = must(snapshot_new("db", &err));
    leveldb_put(db, bytes_of("z"), bytes_of("2"));
    leveldb_reopen(db);
    leveldb_put(db, bytes_of("b"), bytes_of("3"));
    leveldb_delete(db, bytes_of("a"));
    leveldb_commit(db);
    paths[LOG] = leveldb_log_path(db);
    paths[MANIFEST] = leveldb_manifest_path(db);
    paths[TABLE] = leveldb_last_table_path(db);
    for (int file = 0; file < FILES; file++) {
        seed_piece(file, sound[file] = read_file(paths[file]));
        seed_piece(FILES + file, file == TABLE
                                     ? (struct bytes){(char *)block, sizeof block - 1}
                                     : (struct bytes){sound[file].data + RECORD_HEADER_BYTES,
                                                      sound[file].size - RECORD_HEADER_BYTES});
    }
}

static void ignore_key(void *context, struct slice key)
{
    (void)context;
    (void)key;
}

/* The manifest would give another table's size, so the table is read by itself. */
static void walk_table(size_t size)
{
    struct table table = {.number = strtoull(paths[TABLE] + strlen("db/"), NULL, 10), .size = size};
    struct table_reader reader = {0};
    struct fault err = {0};
    bool ok = table_seek(&reader, "db", &table, slice_of_text("a"), &err);
    while (ok && reader.has_entry)
        ok = table_next(&reader, &err);
    require(ok || err.message[0]);
    table_reader_clear(&reader);
}

static void walk_database(void)
{
    struct fault err = {0};
    struct snapshot *snapshot = snapshot_new("db", &err);
    require(snapshot || err.message[0]);
    if (!snapshot)
        return;
    struct cursor *cursor = cursor_new(snapshot);
    for (const struct entry *entry = cursor_seek(cursor, (struct slice){0}); entry;
         entry = cursor_next(cursor))
        require(!entry->is_deletion);
    cursor_free(cursor);
    snapshot_list_changes(earlier, snapshot, ignore_key, NULL);
    snapshot_release(snapshot);
}

void fuzz(struct bytes input)
{
    if (input.size < 2)
        return;
    int choice = (unsigned char)input.data[0] % (2 * FILES), file = choice % FILES;
    struct bytes piece = {input.data + 1, input.size - 1};
    struct buffer framed = {0};
    if (choice == FILES + TABLE)
        leveldb_frame_table(&framed, piece, (struct bytes){"z\1\1\0\0\0\0\0\0", 9});
    else if (choice >= FILES)
        leveldb_frame_record(&framed, 0, piece);
    struct bytes content = framed.size ? (struct bytes){(char *)framed.bytes, framed.size} : piece;
    put_file(paths[file], content);
    if (file == TABLE)
        walk_table(content.size);
    walk_database();
    put_file(paths[file], sound[file]);
    buffer_clear(&framed);
}
