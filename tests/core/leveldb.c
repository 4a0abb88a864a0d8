/* Our reader of LevelDB, against a writer that flushes and compacts as the game does. */
#include "tests/support/games/leveldb.h"
#include "core/source/leveldb/cursor.h"

#include <pthread.h>
#include <unistd.h>

enum {
    KEYS = 300
};

static struct snapshot *take_snapshot(void)
{
    struct fault err;
    struct snapshot *snapshot = snapshot_new("db", &err);
    expect(snapshot, "%s", err.message);
    return snapshot;
}

/* Gives the entries as "key=value ", or the failure's message. */
static const char *list_entries(void)
{
    struct fault err;
    struct snapshot *snapshot = snapshot_new("db", &err);
    if (!snapshot)
        return text("%s", err.message);
    struct cursor *cursor = cursor_new(snapshot);
    const char *all = "";
    for (const struct entry *entry = cursor_seek(cursor, (struct slice){0}); entry;
         entry = cursor_next(cursor))
        all = text("%s%.*s=%.*s ", all, (int)entry->key.size, entry->key.start,
                   (int)entry->value.size, entry->value.start);
    all = cursor_check(cursor, &err) ? all : text("%s", err.message);
    cursor_free(cursor);
    snapshot_release(snapshot);
    return all;
}

static void set(struct leveldb *db, const char *key, const char *value)
{
    if (value)
        leveldb_put(db, bytes_of(key), bytes_of(value));
    else
        leveldb_delete(db, bytes_of(key));
    leveldb_commit(db);
}

TEST(the_latest_entry_wins_wherever_it_is)
{
    struct leveldb *db = leveldb_create("db");
    set(db, "a", "1");
    set(db, "b", "1");
    set(db, "c", "1");
    set(db, "d", "1");
    leveldb_compact(db);
    set(db, "b", NULL);
    set(db, "c", "2");
    set(db, "c", "3");
    leveldb_flush(db);
    set(db, "d", NULL);
    set(db, "ab", "4");
    ck_assert_str_eq(list_entries(), "a=1 ab=4 c=3 ");
    leveldb_reopen(db);
    ck_assert_str_eq(list_entries(), "a=1 ab=4 c=3 ");
}

TEST(a_batch_that_is_half_written_does_not_count_yet)
{
    struct leveldb *db = leveldb_create("db");
    set(db, "a", "1");
    size_t whole = read_file(leveldb_log_path(db)).size;
    leveldb_put(db, bytes_of("a"), bytes_of("2"));
    set(db, "b", bytes_repeated('x', 70000).data);
    struct bytes log = read_file(leveldb_log_path(db));
    size_t cuts[] = {whole + 3, whole + 100, 32768, 65536 + 9, log.size - 1};
    for (size_t i = 0; i < COUNT(cuts); i++) {
        write_file(leveldb_log_path(db), (struct bytes){log.data, cuts[i]});
        ck_assert_str_eq(list_entries(), "a=1 ");
    }
}

TEST_ROWS(damage_is_named_with_its_file, 7)
{
    struct leveldb *db = leveldb_create("db");
    set(db, "a", "1");
    leveldb_flush(db);
    set(db, "b", "1");
    set(db, "c", "1");
    const char *table = leveldb_last_table_path(db), *manifest = leveldb_manifest_path(db);
    const char *path = (const char *[]){
        table, table, table, manifest, manifest, "db/CURRENT", leveldb_log_path(db)}[row];
    struct bytes content = read_file(path);
    if (row % 3 == 0)
        content.data[9] ^= 1;
    else
        content.size -= 5;
    write_file(path, content);
    if (row % 3 == 2)
        unlink(path);
    expect_contains(list_entries(), path);
}

static void note_key(void *keys, struct slice key)
{
    *(const char **)keys = text("%s%.*s", *(const char **)keys, (int)key.size, key.start);
}

static void expect_changes(struct snapshot **last, enum changes expected, const char *keys)
{
    struct snapshot *now = take_snapshot();
    const char *visited = "";
    ck_assert(!snapshot_is_current(*last));
    ck_assert_int_eq(snapshot_list_changes(*last, now, note_key, &visited), expected);
    ck_assert_str_eq(visited, keys);
    snapshot_release(*last);
    *last = now;
}

TEST(changes_are_found_in_the_log_and_in_new_tables)
{
    struct leveldb *db = leveldb_create("db");
    set(db, "a", "1");
    set(db, "b", "1");
    leveldb_compact(db);
    struct snapshot *last = take_snapshot();
    set(db, "c", "1");
    expect_changes(&last, CHANGES_COMPLETE, "c");
    set(db, "d", "1");
    leveldb_reopen(db);
    set(db, "e", "1");
    expect_changes(&last, CHANGES_COMPLETE, "ed");
    set(db, "a", NULL);
    set(db, "f", "1");
    leveldb_compact(db);
    expect_changes(&last, CHANGES_MAY_LACK_DELETIONS, "f");
    remove_tree("db");
    set(leveldb_create("db"), "a", "1");
    expect_changes(&last, CHANGES_UNKNOWN, "");
    snapshot_release(last);
}

struct race {
    atomic_int round; /* the last that was committed, or -1 at the end */
    atomic_int reads;
};

/* Each round's batch sets all keys, so what is read must be of one round, and not an old one. */
static void *read_rounds(void *context)
{
    struct race *race = context;
    for (int committed; (committed = race->round) >= 0; race->reads++) {
        struct snapshot *snapshot = take_snapshot();
        struct cursor *cursor = cursor_new(snapshot);
        int count, lowest, highest;
        do {
            count = highest = 0;
            lowest = INT32_MAX;
            for (const struct entry *entry = cursor_seek(cursor, (struct slice){0}); entry;
                 entry = cursor_next(cursor), count++) {
                int round;
                memcpy(&round, entry->value.start, sizeof round);
                lowest = round < lowest ? round : lowest;
                highest = round > highest ? round : highest;
            }
        } while (cursor_starts_over(cursor));
        struct fault err;
        expect(cursor_check(cursor, &err), "%s", err.message);
        expect(count == KEYS && lowest == highest && lowest >= committed,
               "after round %d, %d keys are of rounds %d to %d", committed, count, lowest, highest);
        cursor_free(cursor);
        snapshot_release(snapshot);
    }
    return NULL;
}

static void write_round(struct leveldb *db, int round)
{
    struct bytes value = bytes_repeated(0, sizeof round);
    memcpy(value.data, &round, sizeof round);
    for (int key = 0; key < KEYS; key++)
        leveldb_put(db, bytes_of(text("%d", key)), value);
    leveldb_commit(db);
}

TEST(every_read_is_right_while_the_game_writes_and_compacts)
{
    struct leveldb *db = leveldb_create("db");
    struct race race = {0};
    uint64_t seed = 27;
    pthread_t reader;
    write_round(db, 0);
    pthread_create(&reader, NULL, read_rounds, &race);
    for (int round = 1; round < test_size(150, 3000); round++) {
        int reads = race.reads;
        write_round(db, round);
        race.round = round;
        (void (*[])(struct leveldb *)){leveldb_commit, leveldb_flush, leveldb_compact,
                                       leveldb_reopen}[random_below(&seed, 4)](db);
        while (round % 4 == 0 && race.reads == reads) /* The reader must not starve. */
            sched_yield();
    }
    race.round = -1;
    pthread_join(reader, NULL);
}
