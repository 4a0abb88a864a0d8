/* Saves that the game wrote, against the answers of a separate implementation. */
#include "tests/support/api.h"

#include <zlib.h>

static const char *const saves[] = {"v2.5-2players",     "v1.0-4players",
                                    "a21-map3",          "a18-map3-3players",
                                    "a14-map2-4players", "a12-map2-zero-chunks"};

/* A line of layers.tsv or tiles.tsv, after the save's name. */
struct answer {
    const char *layer;
    const char *values[5];
};

static bool next_answer(char **table, const char *save, struct answer *answer)
{
    for (char *line; (line = strsep(table, "\n"));) {
        if (!text_equal(strsep(&line, "\t"), save))
            continue;
        answer->layer = strsep(&line, "\t");
        for (size_t i = 0; i < COUNT(answer->values); i++)
            answer->values[i] = strsep(&line, "\t");
        return true;
    }
    return false;
}

static int32_t number(const struct answer *answer, int column)
{
    int64_t value;
    ck_assert(answer->values[column] && text_to_integer(answer->values[column], &value));
    return (int32_t)value;
}

static void check_layers(struct client *client, const char *save)
{
    char *table = read_file(real_data("7dtd/layers.tsv")).data;
    size_t expected = 0, filled = 0, index;
    for (struct answer a; next_answer(&table, save, &a); expected++)
        expect_layer(client, a.layer, number(&a, 0),
                     (struct area){number(&a, 1), number(&a, 2), number(&a, 3), number(&a, 4)});
    json_t *layers = json_object_get(json_of(get(client, "/info")), "layers"), *layer;
    json_array_foreach (layers, index, layer)
        filled += json_integer_value(json_object_get(layer, "chunks")) > 0;
    ck_assert_uint_eq(filled, expected);
}

static const char *checksum(struct image tile)
{
    uLong crc = 0;
    for (int32_t y = tile.area.north - 1; y >= tile.area.south; y--)
        crc = crc32(crc, (const Bytef *)image_at(tile, tile.area.west, y), 258 * sizeof(pixel));
    return text("%08lx", crc);
}

static void check_tiles(struct client *client, const char *save)
{
    char *table = read_file(real_data("7dtd/tiles.tsv")).data;
    int count = 0;
    for (struct answer a; next_answer(&table, save, &a); count++) {
        struct tile_id tile = {number(&a, 0), number(&a, 1), number(&a, 2)};
        const char *actual = checksum(get_tile(client, tile, text("layers=%s", a.layer)));
        expect(text_equal(actual, a.values[3]), "%s, %s, tile %d/%d/%d: CRC %s, not %s", save,
               a.layer, tile.level, tile.x, tile.y, actual, a.values[3]);
    }
    ck_assert_int_gt(count, 0);
}

TEST_ROWS(a_real_save_gives_the_known_layers_and_tiles, COUNT(saves))
{
    const char *path = real_data(text("7dtd/saves/%s", saves[row]));
    struct daemon *daemon = serve(path);
    check_layers(daemon->admin, saves[row]);
    check_tiles(daemon->admin, saves[row]);
}
