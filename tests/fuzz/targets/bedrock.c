/* One record of a Bedrock world, which the first byte chooses, or its level.dat. */
#include "tests/support/games/bedrock.h"
#include "core/source/bedrock/bedrock_stack.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/games/nbt.h"

enum {
    FLAT_BIOMES = 45,
    ANCIENT_CHUNK = 48,
    KEYS = 7
};

static struct bytes keys[KEYS], level, section;
static struct block_rules rules;
static const char *log_path;

static const char *shore(int x, int y, int z)
{
    static const char *const blocks[] = {"water", "~wooden_slab,minecraft:vertical_half=top",
                                         "addon:ore", "bed", NULL};
    return blocks[(x + y + z) % 5];
}

static void seed_record(int choice, struct bytes record)
{
    struct bytes input = bytes_repeated((char)choice, 1 + record.size);
    memcpy(input.data + 1, record.data, record.size);
    seed(input);
}

void fuzz_begin(void)
{
    struct leveldb *db = bedrock_create("world", 1);
    struct bedrock_chunk chunk = {.blocks = shore}, nether = {.dimension = 1, .blocks = shore},
                         east = {.x = 1};
    bedrock_put(db, chunk);
    bedrock_put(db, nether);
    leveldb_flush(db);
    log_path = leveldb_log_path(db);
    level = read_file("world/level.dat");
    struct bytes all[KEYS] = {bedrock_key(chunk, BEDROCK_SECTION, 0),
                              bedrock_key(nether, BEDROCK_SECTION, 7),
                              bedrock_key(chunk, BEDROCK_BIOMES, NO_SECTION),
                              bedrock_key(chunk, FLAT_BIOMES, NO_SECTION),
                              bedrock_key(east, ANCIENT_CHUNK, NO_SECTION),
                              bedrock_key(chunk, BEDROCK_BLOCK_ENTITIES, NO_SECTION),
                              bytes_of("~local_player")};
    memcpy(keys, all, sizeof keys);
    section = bedrock_section(chunk, 0);
    rules = block_rules_of(&(struct drawing){.is_natural = true}, GAME_MINECRAFT);
    seed_record(0, bedrock_section(chunk, 0));
    seed_record(1, bedrock_section(chunk, 0));
    seed_record(0, bytes_repeated(2, 6145));
    seed_record(2, bytes_repeated(1, 540));
    seed_record(4, bytes_repeated(3, 100));
    seed_record(
        5, little_nbt_of("{'id':'Sign','x':1,'y':2,'z':3,'FrontText':{'Text':'[map]\\n§aHome'}}"));
    seed_record(5, little_nbt_of("{'id':'Bed','x':1,'y':1,'z':1,'color':3}"));
    seed_record(
        6, little_nbt_of(
               "{'Pos:F':[1.0,2.0,3.0],'Rotation:F':[1.0,2.0],'SpawnX':1,'SpawnY':2,'SpawnZ':3}"));
    seed_record(KEYS, level);
}

/* The log gets one batch, whose sequence is above the table's. */
static void write_log(struct bytes key, struct bytes value, size_t repeats)
{
    struct buffer batch = {0}, log = {0};
    buffer_append(&batch, "\144\0\0\0\0\0\0\0\1\0\0\0\1", 13);
    buffer_append(&batch, &key.size, 1);
    buffer_append(&batch, key.data, key.size);
    for (size_t size = value.size * repeats; size; size >>= 7)
        buffer_append(&batch, &(uint8_t){(size & 127) | (size > 127) << 7}, 1);
    while (repeats--)
        buffer_append(&batch, value.data, value.size);
    leveldb_frame_record(&log, 0, (struct bytes){(char *)batch.bytes, batch.size});
    put_file(log_path, (struct bytes){(char *)log.bytes, log.size});
    buffer_clear(&batch);
    buffer_clear(&log);
}

static void scan_chunk(struct bytes key, struct bytes record)
{
    struct record_key parsed;
    struct saved_chunk saved = {0};
    struct bedrock_stack blocks = {0};
    struct fault err = {0};
    require(record_key_parse((struct slice){(unsigned char *)key.data, key.size}, &parsed));
    saved_chunk_begin(&saved, parsed.place);
    saved_chunk_add(&saved, &parsed, (struct slice){(unsigned char *)record.data, record.size});
    saved_chunk_add(&saved, &(struct record_key){.type = RECORD_SECTION},
                    (struct slice){(unsigned char *)section.data, section.size});
    require((bedrock_stack_open(&blocks, &saved, &rules, &err) &&
             bedrock_stack_scan(&blocks, false, &err)) ||
            err.message[0]);
    stack_clear(&blocks.stack);
    saved_chunk_clear(&saved);
}

/* Reading the whole world is slow, so most of a chunk's records are only scanned. */
void fuzz(struct bytes input)
{
    if (input.size < 2)
        return;
    int choice = (unsigned char)input.data[0] % (KEYS + 1);
    struct bytes record = {input.data + 1, input.size - 1};
    if (choice < KEYS - 1 && input.size % 16) {
        scan_chunk(keys[choice], record);
        return;
    }
    put_file("world/level.dat", choice == KEYS ? record : level);
    if (choice < KEYS) /* An ancient chunk is larger than any input. */
        write_log(keys[choice], record, choice == 4 ? 83000 / record.size : 1);
    read_source(choice == 1 ? "world#nether" : "world");
}
