#include "tests/fuzz/fuzz.h"
#include "tests/support/games/png_files.h"

#include <png.h>

void fuzz_begin(void)
{
    static const char *const pictures[] = {"biomes", "splat3", "splat4", "radiation"};
    for (size_t i = 0; i < COUNT(pictures); i++)
        write_png(text("world/%s.png", pictures[i]), (struct area){0, 0, 4 << i % 2, 4 << i % 2},
                  (struct png_form){.color_type = PNG_COLOR_TYPE_RGB_ALPHA, .depth = 8}, i);
    write_file("world/dtm.raw", bytes_repeated('h', 128));
    write_file("world/map_info.xml",
               bytes_of("<MapInfo><property name='HeightMapSize' value='8,8'/>"
                        "<property name='Scale' value='2'/></MapInfo>"));
    write_file("world/prefabs.xml",
               bytes_of("<prefabs><decoration name='trader_bob' position='1,2,3'/>"
                        "<decoration name='house_old_02' position='-4,5,6'/></prefabs>"));
    write_file("world/spawnpoints.xml",
               bytes_of("<spawnpoints><spawnpoint position='1.5,2,3'/></spawnpoints>"));
    seed_folder("world", (const char *[]){"prefabs.xml", "spawnpoints.xml", NULL});
    seed_folder("world", (const char *[]){"map_info.xml", "dtm.raw", "biomes.png", NULL});
    seed_folder("world", (const char *[]){"splat3.png", "splat4.png", "radiation.png", NULL});
}

void fuzz(struct bytes input)
{
    read_folder_source(input);
}
