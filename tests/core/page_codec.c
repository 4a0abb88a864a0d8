#include "core/store/pages/page_codec.h"
#include "tests/support/pictures.h"

#define KEY page_key_at(1, 0, -1, 2)
#define PAGE_AREA ((struct area){-64, 128, 0, 192})

static const unsigned color_counts[] = {1, 2, 256, 257, PAGE_PIXELS};

static struct page_codec *new_codec(void)
{
    return at_end((void (*)(void *))page_codec_free, page_codec_new());
}

static struct image page_with(unsigned colors)
{
    struct image page = blank_image(PAGE_AREA);
    for (unsigned i = 0; i < PAGE_PIXELS; i++)
        page.pixels[i] = i % colors == 1 ? FOG : RGBA(i % colors & 255, i % colors >> 8, 3, 200);
    return page;
}

static struct bytes encode(struct image page)
{
    struct buffer out = {0};
    page_encode(new_codec(), KEY, page.pixels, &out);
    return bytes_from(&out);
}

TEST_ROWS(a_page_comes_back, COUNT(color_counts))
{
    struct image page = page_with(color_counts[row]), decoded = blank_image(PAGE_AREA);
    struct bytes stored = encode(page);
    ck_assert(page_decode(new_codec(), KEY, stored.data, stored.size, decoded));
    expect_same_image(decoded, page, "decoded");
}

TEST_ROWS(a_page_fills_only_its_part_of_the_target, COUNT(color_counts))
{
    struct image page = page_with(color_counts[row]);
    struct image target = blank_image((struct area){-5, 190, 20, 200});
    struct bytes stored = encode(page);
    ck_assert(page_decode(new_codec(), KEY, stored.data, stored.size, target));
    expect_agreement(target, page, "the overlap");
    ck_assert_uint_eq(count_visible(target),
                      count_visible(image_crop(page, (struct area){-5, 190, 0, 192})));
}

TEST(a_blank_page_takes_no_bytes)
{
    ck_assert_uint_eq(encode(blank_image(PAGE_AREA)).size, 0);
}

TEST_ROWS(damage_anywhere_is_noticed_and_draws_nothing, COUNT(color_counts))
{
    struct page_codec *codec = new_codec();
    struct image target = blank_image(PAGE_AREA);
    struct bytes stored = encode(page_with(color_counts[row]));
    unsigned char *bytes = (unsigned char *)stored.data;
    for (size_t i = 0; i < stored.size; i++) {
        expect(!page_decode(codec, KEY, bytes, i, target), "a cut at %zu passes", i);
        bytes[i] ^= 1 << i % 8;
        expect(!page_decode(codec, KEY, bytes, stored.size, target), "a flip at %zu passes", i);
        bytes[i] ^= 1 << i % 8;
    }
    ck_assert_uint_eq(count_visible(target), 0);
}

TEST(a_page_at_another_place_counts_as_damaged)
{
    struct bytes stored = encode(page_with(2));
    ck_assert(!page_decode(new_codec(), page_key_at(1, 0, -5, 2), stored.data, stored.size,
                           blank_image(PAGE_AREA)));
}
