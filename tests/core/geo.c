#include "core/geo/geo.h"
#include "core/store/pages/page_key.h"
#include "tests/support/pictures.h"

#define AREA(...) ((struct area){__VA_ARGS__})
#define EXTENT(...) ((struct extent){__VA_ARGS__})

TEST(cells_floor_on_both_sides_of_the_origin)
{
    expect_area(area_cells(AREA(-1, -16, 1, 16), CHUNK_SHIFT), AREA(-1, -1, 1, 1));
    expect_area(area_cells(AREA(-17, 15, -16, 17), CHUNK_SHIFT), AREA(-2, 0, -1, 2));
    expect_area(area_align(AREA(-17, 15, -16, 17), CHUNK_SHIFT), AREA(-32, 0, -16, 32));
    expect_area(area_of_cell(-1, 2, CHUNK_SHIFT), AREA(-16, 32, 0, 48));
    ck_assert(area_is_empty(area_cells(AREA(5, 5, 5, 9), CHUNK_SHIFT)));
}

TEST(areas_are_half_open)
{
    ck_assert(!areas_overlap(AREA(0, 0, 16, 16), AREA(16, 0, 32, 16)));
    ck_assert(!areas_overlap(AREA(0, 0, 16, 16), AREA(0, -16, 16, 0)));
    ck_assert(areas_overlap(AREA(0, 0, 16, 16), AREA(15, 15, 32, 32)));
    ck_assert(area_is_empty(area_intersect(AREA(0, 0, 16, 16), AREA(16, 0, 32, 16))));
    expect_area(area_intersect(AREA(0, 0, 16, 16), AREA(-4, 8, 4, 99)), AREA(0, 8, 4, 16));
    ck_assert(area_contains(AREA(0, 0, 16, 16), AREA(0, 0, 16, 16)));
    ck_assert(!area_contains(AREA(0, 0, 16, 16), AREA(0, 0, 17, 16)));
}

TEST(an_empty_area_adds_nothing_to_a_union)
{
    expect_area(area_unite(AREA(0), AREA(5, 6, 7, 8)), AREA(5, 6, 7, 8));
    expect_area(area_unite(AREA(5, 6, 7, 8), AREA(0)), AREA(5, 6, 7, 8));
    expect_area(area_unite(AREA(5, 6, 7, 8), AREA(-3, 7, -2, 20)), AREA(-3, 6, 7, 20));
}

TEST(an_extent_takes_every_pixel_that_it_touches)
{
    expect_area(extent_to_area(EXTENT(-0.5, 0.5, 1.25, 2), 1), AREA(-1, 0, 2, 2));
    expect_area(extent_to_area(EXTENT(-5, 0, 5, 4), 4), AREA(-2, 0, 2, 1));
    expect_area(extent_to_area(EXTENT_EVERYWHERE, 1), AREA_EVERYWHERE);
    ck_assert(area_is_empty(extent_to_area(EXTENT(1e9, 0, 2e9, 1), 1)));
}

TEST(whole_pixels_survive_an_inexact_scale)
{
    for (int32_t edge = -1000; edge < 1000; edge++) {
        struct area area = {edge, edge, edge + 3, edge + 7};
        expect_area(extent_to_area(area_to_extent(area, 0.1), 0.1), area);
    }
}

TEST(four_coarsest_tiles_cover_everything)
{
    ck_assert(tile_in_range(17, -1, -1) && tile_in_range(17, 0, 0));
    ck_assert(!tile_in_range(17, 1, 0) && !tile_in_range(17, 0, -2));
    ck_assert(!tile_in_range(18, 0, 0) && !tile_in_range(-1, 0, 0));
    ck_assert(tile_in_range(0, -131072, 131071) && !tile_in_range(0, 131072, 0));
    ck_assert(chunk_in_range(-2097152, 2097151) && !chunk_in_range(0, 2097152));
    ck_assert(!chunk_in_range(INT64_MIN, 0) && !chunk_in_range(1LL << 32, 0));
}

TEST(a_tile_depends_on_one_pixel_of_its_level_around_it)
{
    struct window window = tile_window((struct tile_id){2, -1, 1}, TILE_BORDER);
    expect_area(window.area, AREA(-257, 255, 1, 513));
    expect_area(window_footprint(window), AREA(-1028, 1020, 4, 2052));
    expect_area(window_footprint(tile_window((struct tile_id){17, 0, 0}, TILE_BORDER)),
                AREA(-(1 << 17), -(1 << 17), 1 << 25, 1 << 25));
}

TEST(a_fitted_window_is_the_finest_that_fits_with_its_margin)
{
    ck_assert_int_eq(window_fit(AREA(0, 0, 96, 10), 2, 100).level, 0);
    struct window window = window_fit(AREA(-1, 0, 96, 10), 2, 100);
    ck_assert_int_eq(window.level, 1);
    expect_area(window.area, AREA(-3, -2, 50, 7));
    ck_assert_int_eq(window_fit(AREA_EVERYWHERE, 2, 100).level, LEVEL_MAX);
}

TEST(a_page_key_gives_back_its_place_and_its_parent)
{
    for (int level = 0; level <= LEVEL_MAX; level++) {
        int32_t limit = PIXEL_LIMIT >> (PAGE_SHIFT + level);
        const int32_t places[] = {-limit, -1, 0, 1, limit - 1};
        for (size_t i = 0; i < COUNT(places) * COUNT(places); i++) {
            int32_t x = places[i % COUNT(places)], y = places[i / COUNT(places)];
            page_key key = page_key_at(LAYER_ID_MAX, level, x, y);
            ck_assert_int_eq(page_key_layer(key), LAYER_ID_MAX);
            ck_assert_int_eq(page_key_level(key), level);
            expect_area(page_key_window(key).area, area_of_cell(x, y, PAGE_SHIFT));
            ck_assert(level == LEVEL_MAX ||
                      page_key_parent(key) == page_key_at(LAYER_ID_MAX, level + 1, x >> 1, y >> 1));
        }
    }
}
