#include "core/image/reduce.h"
#include "tests/support/model.h"

#define GREY(value) RGB(value, value, value)

TEST(rgb555_scales_down_to_whole_numbers_and_ignores_its_top_bit)
{
    const uint16_t body[CHUNK_PIXELS] = {0x7c00, 0x03e0, 0x001f, 0x8000, 1 << 10 | 15 << 5 | 30};
    struct chunk chunk = {0};
    chunk_unpack(&chunk, CHUNK_RGB555, body);
    expect_color(chunk_image(&chunk), 0, 0, RED);
    expect_color(chunk_image(&chunk), 1, 0, GREEN);
    expect_color(chunk_image(&chunk), 2, 0, BLUE);
    expect_color(chunk_image(&chunk), 3, 0, BLACK);
    expect_color(chunk_image(&chunk), 4, 0, RGB(8, 123, 246));
}

TEST(every_rgb555_value_comes_back_unchanged)
{
    for (int first = 0; first < 1 << 15; first += CHUNK_PIXELS) {
        uint16_t body[CHUNK_PIXELS], back[CHUNK_PIXELS];
        for (int i = 0; i < CHUNK_PIXELS; i++)
            body[i] = first + i;
        struct chunk chunk;
        chunk_unpack(&chunk, CHUNK_RGB555, body);
        chunk_pack(&chunk, CHUNK_RGB555, back);
        ck_assert_mem_eq(back, body, sizeof body);
    }
}

TEST(a_colour_without_alpha_is_nothing)
{
    struct chunk chunk;
    chunk_unpack(&chunk, CHUNK_RGBA, rgba_body(plain(0, 0, RGBA(9, 8, 7, 0))).data);
    ck_assert_uint_eq(chunk.pixels[0], FOG);
    ck_assert(chunk_is_absent(&chunk));
    chunk.pixels[CHUNK_PIXELS - 1] = RGBA(0, 0, 0, 1);
    ck_assert(!chunk_is_absent(&chunk));
}

/* Worked out by hand, so they check the model too. */
static const struct {
    pixel children[4], parent;
} reductions[] = {
    {{FOG, FOG, FOG, FOG}, FOG},
    {{FOG, FOG, FOG, RGBA(1, 2, 3, 4)}, RGBA(1, 2, 3, 4)},
    {{FOG, BLACK, FOG, FOG}, BLACK},
    {{WHITE, GREY(10), GREY(20), GREY(30)}, GREY(30)},
    {{FOG, GREY(10), GREY(200), GREY(100)}, GREY(100)},
    {{RED, BLUE, BLUE, BLUE}, BLUE},
    {{RED, BLUE, BLUE, RED}, RED},
    {{FOG, RED, BLUE, FOG}, RED},
    {{FOG, FOG, BLUE, RED}, BLUE},
    {{RGBA(5, 5, 5, 1), GREY(5), GREY(5), GREY(5)}, RGBA(5, 5, 5, 1)},
};

TEST_ROWS(a_coarser_pixel_is_the_visible_child_nearest_the_mean, COUNT(reductions))
{
    const pixel *children = reductions[row].children;
    struct image fine = blank_image((struct area){0, 0, 2 * REDUCE_RUN, 2});
    struct image coarse = blank_image((struct area){0, 0, REDUCE_RUN, 1});
    for (int i = 0; i < 4; i++)
        *image_at(fine, i % 2, 1 - i / 2) = children[i];
    ck_assert_int_eq(image_reduce(REDUCE_PICK, coarse, fine), reductions[row].parent != FOG);
    expect_color(coarse, 0, 0, reductions[row].parent);
    ck_assert_uint_eq(model_reduce(children), reductions[row].parent);
    ck_assert(!image_reduce(REDUCE_PICK, coarse, fine));
}

/* Few values, so that ties are common. */
static pixel random_color(uint64_t *seed)
{
    static const unsigned values[] = {0, 1, 2, 127, 128, 254, 255};
    unsigned channels[4];
    for (int i = 0; i < 4; i++)
        channels[i] = values[random_below(seed, COUNT(values))];
    return pixel_rgba(channels[0], channels[1], channels[2], channels[3]);
}

TEST(reduction_agrees_with_the_model)
{
    uint64_t seed = 1;
    struct image fine = blank_image((struct area){0, 0, 512, 512});
    struct image coarse = blank_image((struct area){0, 0, 256, 256});
    for (int i = 0; i < 512 * 512; i++)
        fine.pixels[i] = random_color(&seed);
    image_reduce_portably(REDUCE_PICK, coarse, fine);
    expect(!image_reduce(REDUCE_PICK, coarse, fine), "the vector path and the portable one differ");
    for (int y = 0; y < 256; y++)
        for (int x = 0; x < 256; x++) {
            const pixel *north = image_at(fine, 2 * x, 2 * y + 1);
            const pixel *south = image_at(fine, 2 * x, 2 * y);
            expect_color(coarse, x, y,
                         model_reduce((pixel[]){north[0], north[1], south[0], south[1]}));
        }
}

TEST(compositing_is_source_over)
{
    ck_assert_uint_eq(pixel_over(RED, BLUE), RED);
    ck_assert_uint_eq(pixel_over(FOG, RGBA(1, 2, 3, 4)), RGBA(1, 2, 3, 4));
    ck_assert_uint_eq(pixel_over(RGBA(1, 2, 3, 4), FOG), RGBA(1, 2, 3, 4));
    ck_assert_uint_eq(pixel_over(RGBA(255, 0, 0, 128), BLUE), RGB(128, 0, 127));
    ck_assert_uint_eq(pixel_over(RGBA(255, 0, 0, 128), RGBA(0, 0, 255, 128)),
                      RGBA(170, 0, 85, 192));
}

TEST(compositing_agrees_with_the_model_at_every_pair_of_alphas)
{
    uint64_t seed = 2;
    for (unsigned alphas = 0; alphas < 1 << 16; alphas++) {
        pixel top = alphas >> 8 ? random_below(&seed, 1 << 24) | (alphas >> 8) << 24 : FOG;
        pixel bottom = alphas & 255 ? random_below(&seed, 1 << 24) | alphas << 24 : FOG;
        expect(pixel_over(top, bottom) == model_over(top, bottom), "%s over %s is %s",
               color_name(top), color_name(bottom), color_name(pixel_over(top, bottom)));
    }
}
