#include "core/image/png_encoder.h"
#include "tests/support/pictures.h"

#include <png.h>

enum {
    COLOR_TYPE_OFFSET = 25
};

static const struct {
    unsigned colors;
    bool is_opaque;
    int type;
} cases[] = {
    {1, true, PNG_COLOR_TYPE_PALETTE},   {1, false, PNG_COLOR_TYPE_PALETTE},
    {256, true, PNG_COLOR_TYPE_PALETTE}, {256, false, PNG_COLOR_TYPE_PALETTE},
    {257, true, PNG_COLOR_TYPE_RGB},     {257, false, PNG_COLOR_TYPE_RGB_ALPHA},
    {60000, true, PNG_COLOR_TYPE_RGB},   {60000, false, PNG_COLOR_TYPE_RGB_ALPHA},
};

/* Exactly that many colours. Unless it is opaque, fog is one of them. */
static struct image image_with(unsigned colors, bool is_opaque)
{
    struct image image = blank_image((struct area){-1, -1, 257, 250});
    for (unsigned i = 0; i < 258 * 251; i++) {
        unsigned n = i % colors;
        if (is_opaque || n)
            image.pixels[i] = RGBA(n & 255, n >> 8, n * 7 & 255, is_opaque ? 255 : 1 + n % 255);
    }
    return image;
}

static struct png_encoder *new_encoder(void)
{
    return at_end((void (*)(void *))png_encoder_free, png_encoder_new());
}

static struct bytes encode(struct png_encoder *encoder, struct image image)
{
    struct buffer png = {0};
    png_encode(encoder, image, &png);
    return bytes_from(&png);
}

TEST_ROWS(a_picture_comes_back_from_the_smallest_colour_type_that_holds_it, COUNT(cases))
{
    struct image image = image_with(cases[row].colors, cases[row].is_opaque);
    struct bytes png = encode(new_encoder(), image);
    ck_assert_int_eq(png.data[COLOR_TYPE_OFFSET], cases[row].type);
    expect_same_image(decode_png(png, -1, -1), image, "decoded");
}

TEST(a_part_of_an_image_is_encoded_alone)
{
    struct image part = image_crop(image_with(60000, false), (struct area){7, 9, 10, 11});
    expect_same_image(decode_png(encode(new_encoder(), part), 7, 9), part, "decoded");
}

TEST(equal_pixels_give_equal_bytes_whatever_came_before)
{
    struct png_encoder *used = new_encoder();
    encode(used, blank_image((struct area){0, 0, 2000, 2000}));
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct image image = image_with(cases[i].colors, cases[i].is_opaque);
        ck_assert(bytes_equal(encode(used, image), encode(new_encoder(), image)));
    }
}
