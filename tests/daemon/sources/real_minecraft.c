#include "tests/support/api.h"

#include <zlib.h>

enum {
    MAP_SIDE = 128,
    GAME_MAPS = 9
};

static const struct {
    const char *name;
    int chunks;
} worlds[] = {
    {"1.12.2", 99},        {"1.13.2", 75},        {"1.14.4", 299},      {"1.15.2-with-maps", 1024},
    {"1.16.5-modded", 20}, {"1.17.1-coast", 653}, {"1.17.1-tall", 238}, {"1.18.1-forest", 593},
    {"1.21.1", 16},        {"1.21.11-snow", 526},
};

TEST_ROWS(a_real_world_gives_its_finished_chunks, COUNT(worlds))
{
    const char *world = real_data(text("minecraft/%s", worlds[row].name));
    struct daemon *daemon = serve(world);
    expect_json(get(daemon->guest, "/info"),
                text("{'layers':[{'chunks':%d}]}", worlds[row].chunks));
    await_source(daemon, "current",
                 strstr(world, "modded") ? "twilightforest:canopy_leaves" : NULL);
}

TEST(a_real_bukkit_server_has_land_in_its_nether_and_end)
{
    struct daemon *daemon = serve(real_data("minecraft/1.17.1-paper/world"));
    struct image nether = overview_of(get(daemon->guest, "/maps/nether/overview")),
                 end = overview_of(get(daemon->guest, "/maps/end/overview"));
    size_t reds = 0;
    for (int32_t y = nether.area.south; y < nether.area.north; y++)
        for (int32_t x = nether.area.west; x < nether.area.east; x++)
            reds += pixel_channel(color_at(nether, x, y), 0) >
                    pixel_channel(color_at(nether, x, y), 2) + 10;
    expect(reds > count_visible(nether) * 9 / 10, "the grey roof shows");
    ck_assert_uint_gt(count_visible(end), 4000);
}

static struct bytes gunzip(const char *path)
{
    struct bytes plain = bytes_repeated(0, MIB);
    gzFile file = gzopen(path, "rb");
    plain.size = gzread(file, plain.data, plain.size);
    gzclose(file);
    return plain;
}

/* What follows a field's name in the NBT. */
static const unsigned char *value_of(struct bytes nbt, const char *name)
{
    const unsigned char *found = memmem(nbt.data, nbt.size, name, strlen(name));
    expect(found, "the map has no %s", name);
    return found + strlen(name);
}

static int32_t integer_of(struct bytes nbt, const char *name)
{
    uint32_t value;
    memcpy(&value, value_of(nbt, name), sizeof value);
    return (int32_t)be32toh(value);
}

static pixel game_color(const char *base_colors, int code)
{
    static const int shades[] = {180, 220, 255, 135};
    const char *line = strstr(base_colors, text("\n%d\t", code / 4));
    expect(line, "no base colour %d", code / 4);
    long base = strtol(strchr(strchr(line, '\t') + 1, '\t') + 1, NULL, 16),
         shade = shades[code % 4];
    return RGB((base >> 16) * shade / 255, (base >> 8 & 255) * shade / 255,
               (base & 255) * shade / 255);
}

TEST(the_maps_that_the_game_drew_are_matched)
{
    const char *world = real_data("minecraft/1.15.2-with-maps");
    const char *base_colors = read_file(real_data("minecraft/base-colours.tsv")).data;
    struct image ours = overview_of(get(serve_classic(world)->guest, "/overview"));
    pixel colors[256] = {0};
    int compared = 0, equal = 0;
    for (int number = 0; number < GAME_MAPS; number++) {
        struct bytes map = gunzip(text("%s/data/map_%d.dat", world, number));
        ck_assert_int_eq(*value_of(map, "scale"), 0);
        const unsigned char *codes = value_of(map, "colors") + sizeof(int32_t);
        int west = integer_of(map, "xCenter") - MAP_SIDE / 2,
            north = integer_of(map, "zCenter") - MAP_SIDE / 2;
        for (int i = 0; i < MAP_SIDE * MAP_SIDE; i++) {
            int x = west + i % MAP_SIDE, y = -(north + i / MAP_SIDE) - 1;
            if (!codes[i] || !area_contains(area_grow(ours.area, -2), area_of_cell(x, y, 0)))
                continue;
            if (!colors[codes[i]])
                colors[codes[i]] = game_color(base_colors, codes[i]);
            compared++;
            equal += color_at(ours, x, y) == colors[codes[i]];
        }
    }
    printf("%d of the %d pixels that Minecraft drew are matched\n", equal, compared);
    ck_assert_int_gt(compared, 50000);
    ck_assert_int_ge(equal, compared - compared / 200);
}
