/* Cells are merged into outlines. */
#include "core/source/claims/outline.h"
#include "core/marker/marker.h"
#include "core/source/claims/claim_shapes.h"
#include "tests/support/test.h"

enum {
    SIDE = 9
};

static int at(const json_t *ring, size_t index, size_t axis)
{
    return (int)json_integer_value(json_array_get(json_array_get(ring, index), axis));
}

/* Adds to each cell how often the ring winds round it, and gives the ring's signed area. */
static int wind(const json_t *ring, int windings[SIDE][SIDE])
{
    int area = 0;
    size_t last = json_array_size(ring) - 1;
    ck_assert(json_equal(json_array_get(ring, 0), json_array_get(ring, last)));
    for (size_t i = 0; i < last; i++) {
        for (size_t j = 0; j < i; j++)
            expect(!json_equal(json_array_get(ring, i), json_array_get(ring, j)),
                   "a ring touches itself");
        int from = at(ring, i, 1), to = at(ring, i + 1, 1), step = to > from ? 1 : -1;
        for (int y = to > from ? from : to; y < (to > from ? to : from); y++)
            for (int x = 0; x < at(ring, i, 0); x++, area += step)
                windings[y][x] += step;
    }
    return area;
}

TEST(an_outline_holds_exactly_its_cells_with_each_hole_in_its_own_polygon)
{
    uint64_t seed = 1;
    for (int round = 0; round < test_size(300, 30000); round++) {
        struct grid_cell cells[2 * SIDE * SIDE];
        int wanted[SIDE][SIDE] = {0}, drawn[SIDE][SIDE] = {0};
        size_t count = 1 + random_below(&seed, COUNT(cells)), i, j;
        for (i = 0; i < count; i++) {
            cells[i] =
                (struct grid_cell){(int)random_below(&seed, SIDE), (int)random_below(&seed, SIDE)};
            wanted[cells[i].y][cells[i].x] = 1;
        }
        struct outline outline = outline_of_cells(cells, cells_sort(cells, count), 1);
        json_t *rings, *ring;
        json_array_foreach (outline.polygons, i, rings) {
            json_array_foreach (rings, j, ring)
                expect((wind(ring, drawn) > 0) == (j == 0), "ring %zu runs the wrong way", j);
            for (int cell = 0; cell < SIDE * SIDE; cell++)
                expect(drawn[cell / SIDE][cell % SIDE] >= 0, "a hole lies outside its polygon");
        }
        ck_assert_mem_eq(drawn, wanted, sizeof wanted);
        ck_assert(wanted[(int)outline.y][(int)outline.x]);
        json_decref(outline.polygons);
    }
}

TEST(an_outline_past_a_markers_limit_is_split)
{
    struct claim *claim = claim_new("world", "dots", FIGURE_CELLS);
    claim->cell_side = 1;
    for (int i = 0; i < MARKER_POINTS_MAX / 4; i++)
        claim_add_point(claim, 2 * i, 0);
    double area;
    json_t *shapes = claim_shapes(claim, true, &area);
    ck_assert_uint_eq(json_array_size(shapes), 2);
    ck_assert_double_eq(area, 2500);
    json_decref(shapes);
    claim_release(claim);
}
