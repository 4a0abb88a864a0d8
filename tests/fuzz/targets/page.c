/* Stored pages. The first byte chooses the page and what is read of it. */
#include "core/store/pages/page_codec.h"
#include "tests/fuzz/fuzz.h"

#include <xxhash.h>

static struct page_codec *codec;

/* Without a layer, a key is also what its page's checksum is seeded with. */
static page_key key_of(unsigned char choice)
{
    return page_key_at(0, 0, choice & 3, choice >> 2 & 3);
}

static uint32_t checksum_of(page_key key, const void *page, size_t size)
{
    return XXH3_64bits_withSeed((const char *)page + sizeof(uint32_t), size - sizeof(uint32_t),
                                key);
}

static void seed_page(unsigned char choice, unsigned colors)
{
    pixel pixels[PAGE_PIXELS];
    for (unsigned i = 0; i < PAGE_PIXELS; i++)
        pixels[i] = 0xff000000 | i % colors;
    struct buffer page = {0}, input = {0};
    page_encode(codec, key_of(choice), pixels, &page);
    /* If the two differed, no input would get past the checksum. */
    uint32_t checksum = checksum_of(key_of(choice), page.bytes, page.size);
    require(!memcmp(page.bytes, &checksum, sizeof checksum));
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
    checksum = checksum_of(key, page, size);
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
