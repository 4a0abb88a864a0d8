/* Stored pages. The first byte chooses the page and what is read of it. */
#include "core/store/pages/page_codec.h"
#include "tests/fuzz/fuzz.h"

#include <xxhash.h>

static struct page_codec *codec;

static page_key key_of(unsigned char choice)
{
    return page_key_at(1, 0, choice & 3, choice >> 2 & 3);
}

static void seed_page(unsigned char choice, unsigned colours)
{
    pixel pixels[PAGE_PIXELS];
    for (unsigned i = 0; i < PAGE_PIXELS; i++)
        pixels[i] = 0xff000000 | i % colours;
    struct buffer page = {0}, input = {0};
    page_encode(codec, key_of(choice), pixels, &page);
    buffer_append(&input, &choice, 1);
    buffer_append(&input, page.bytes, page.size);
    seed(bytes_from(&input));
    buffer_clear(&page);
}

void fuzz_begin(void)
{
    codec = page_codec_new();
    seed_page(0, 3);
    seed_page(0x13, 256);
    seed_page(5, 300);
}

void fuzz(struct bytes input)
{
    uint32_t checksum;
    if (input.size < 1 + sizeof checksum)
        return;
    unsigned char choice = input.data[0];
    page_key key = key_of(choice);
    size_t size = input.size - 1;
    char *page = duplicate(input.data + 1, size);
    checksum = XXH3_64bits_withSeed(page + sizeof checksum, size - sizeof checksum, key);
    memcpy(page, &checksum, sizeof checksum);

    struct area area = page_key_window(key).area;
    area.west = choice & 0x10 ? area.east - 1 : area.west;
    area.north = choice & 0x20 ? area.south + 1 : area.north;
    size_t width = area_width(area);
    struct image target = {area, allocate(width * area_height(area) * sizeof(pixel)), width};
    page_decode(codec, key, page, size, target);
    free(target.pixels);
    free(page);
}
