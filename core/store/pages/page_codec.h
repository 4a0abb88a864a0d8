/* A page's bytes in the store, little-endian:
 *
 *     u32   checksum: the low half of XXH3-64 of what follows, seeded with the page's path
 *     u16   colours in the palette, or 0 if there are more than 256
 *     u32   each colour, as R G B A
 *     u8    with a palette, 64 indices for each side of the page that is a side of its tile, in
 *           the order west, east, south, north: a neighbour's border needs no more of the page
 *     zstd  4,096 palette indices or 4,096 pixels, the southern row first
 *
 * A codec keeps its buffers between pages and belongs to one thread. */
#pragma once

#include "core/base/memory.h"
#include "core/image/image.h"
#include "core/store/pages/page_key.h"

struct page_codec *page_codec_new(void);
void page_codec_free(struct page_codec *codec);
struct geometry_codec *page_codec_geometry(struct page_codec *codec);

/* Replaces the content of `out`. A blank page gives no bytes, and is not stored. */
void page_encode(struct page_codec *codec, page_key key, const pixel pixels[PAGE_PIXELS],
                 struct buffer *out);
/* Gives a page of format 3, whose checksum was seeded with its whole key, today's checksum.
 * A damaged page is left as it is. */
void page_convert_format_3(page_key key, struct buffer *page);
/* Gives the chunks that a page of level 0 holds, and ALL_CHUNKS for a coarser page. */
chunk_mask page_chunks(page_key key, struct image page);
/* Writes the part of the page that overlaps `target`. False if the bytes are damaged. */
bool page_decode(struct page_codec *codec, page_key key, const void *bytes, size_t size,
                 struct image target);
/* Gives the checksum that the bytes of a page start with, right or wrong. */
uint32_t page_checksum(const void *bytes, size_t size);
/* These two set and verify that checksum. */
void page_seal(page_key key, struct buffer *page);
bool page_is_sealed(page_key key, const void *bytes, size_t size);
