#include "core/image/palette.h"
#include "tests/support/api.h"

TEST(the_demo_is_a_varied_world_with_markers_on_it)
{
    struct daemon *daemon = serve("--demo");
    struct reply overview = get(daemon->guest, "/overview?max=512");
    struct image image = overview_of(overview);
    ck_assert_uint_gt(count_visible(image), 10000);

    struct palette *palette = scratch(sizeof *palette);
    size_t pixels = image.stride * area_height(image.area);
    palette_init(palette);
    palette_index(palette, image.pixels, pixels, scratch(pixels));
    ck_assert_int_gt(palette->count, 30);

    const char *path = text("/markers?area=%s", header(overview, "X-Map-Bounds"));
    json_t *markers = json_object_get(json_of(get(daemon->guest, path)), "markers");
    ck_assert_uint_ge(json_array_size(markers), 3);
}
