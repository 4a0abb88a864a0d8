/* A Luanti database, a block, its metadata, or the inside of a block, which is then packed as
 * version 29. */
#include "tests/support/games/luanti.h"
#include "core/source/blocks/stack.h"
#include "core/source/luanti/block.h"
#include "tests/fuzz/fuzz.h"

#include <sqlite3.h>
#include <unistd.h>
#include <zstd.h>

#define COLORS "a:stone 1 2 3\n"
#define MAP "world/map.sqlite"

static struct block_rules rules[2]; /* There are some for each style. */
static struct block_reader *readers[2];
static struct bytes loaded;

static const char *slope(int x, int y, int z)
{
    return y < x ? "a:stone" : y == z ? "a:unknown" : y < 5 ? "a:water_source" : NULL;
}

static void seed_map(const char *columns, const char *place)
{
    sqlite3 *db;
    sqlite3_stmt *insert;
    struct bytes block = luanti_block(29, 0, 0, 0, slope, 1);
    unlink(MAP);
    require(sqlite3_open(MAP, &db) == SQLITE_OK);
    sqlite3_exec(db, text("PRAGMA page_size = 512; CREATE TABLE blocks (%s)", columns), NULL, NULL,
                 NULL);
    sqlite3_prepare_v2(db, text("INSERT INTO blocks VALUES (%s, ?)", place), -1, &insert, NULL);
    sqlite3_bind_blob(insert, 1, block.data, (int)block.size, SQLITE_STATIC);
    require(sqlite3_step(insert) == SQLITE_DONE);
    sqlite3_finalize(insert);
    sqlite3_close(db);
    seed(read_file(MAP));
}

void fuzz_begin(void)
{
    for (size_t i = 0; i < COUNT(readers); i++) {
        rules[i] = block_rules_of(&(struct drawing){.is_natural = i}, GAME_LUANTI);
        colors_add_text(rules[i].colors, COLORS, "", &(text_list){0});
        readers[i] = block_reader_new(&rules[i]);
    }
    write_file("world/colors.txt", bytes_of(COLORS));
    seed_map("pos INT PRIMARY KEY, data", "-5");
    seed_map("x INT, y INT, z INT, data, PRIMARY KEY (x, z, y)", "1, -2, 3");
    seed(luanti_block(28, 0, 0, 0, slope, 1));
    struct bytes block = luanti_block(29, 0, 0, 0, slope, 1), inside = bytes_repeated(0, MIB);
    seed(block);
    inside.size = ZSTD_decompress(inside.data, inside.size, block.data + 1, block.size - 1);
    seed(inside);
    static char metadata[] =
        "\2\0\1\0\5\0\0\0\2\0\4text\0\0\0\7[map] A\0\0\5utext\0\0\0\5{9,1}\0EndInventory\n";
    seed((struct bytes){metadata, sizeof metadata - 1});
}

static bool load(struct stack *stack, int y, struct section_blocks *section, struct fault *err)
{
    (void)y;
    return block_read(readers[stack->rules - rules], loaded.data, loaded.size, section, err);
}

static void draw(void *data, size_t size)
{
    loaded = (struct bytes){data, size};
    sign_list signs = {0};
    block_read_signs(readers[0], data, size, &signs);
    signs_find((struct slice){data, size}, &signs);
    list_each (sign, &signs)
        require(text_is_utf8(sign->name));
    free(signs.items);
    for (size_t i = 0; i < COUNT(readers); i++) {
        struct stack stack = {.rules = &rules[i], .load = load};
        struct fault err = {0};
        require(stack_scan(&stack, true, &err) || err.message[0]);
        stack_clear(&stack);
    }
}

void fuzz(struct bytes input)
{
    if (input.size && input.data[0] == 'S') {
        put_file(MAP, input);
        read_source("world");
        return;
    }
    draw(input.data, input.size);
    size_t room = ZSTD_compressBound(input.size);
    char *packed = allocate(1 + room);
    packed[0] = 29;
    draw(packed, 1 + ZSTD_compress(packed + 1, room, input.data, input.size, 1));
    free(packed);
}
