/* A page's geometry in the store. Both parts start with a checksum, as a page's colours do.
 *
 * The heights go on with a byte of flags: 1 to 8 for the quarters that have blocks, and 16 if all
 * heights are whole. Then one stream (streams.h) has a number for each pixel: 0 if it is unknown,
 * or else 1 + how far it lies from what its western and southern neighbours predict.
 *
 * The shell goes on with the streams of shell_codec.c. It cannot be read without the heights.
 *
 * A codec keeps its buffers between pages and belongs to one thread. */
#pragma once

#include "core/store/geometry/page_geometry.h"

struct geometry_codec *geometry_codec_new(void);
void geometry_codec_free(struct geometry_codec *codec);

/* Replaces the content of both buffers. A part that the page lacks gives no bytes. */
void geometry_encode(struct geometry_codec *codec, page_key key, const struct page_geometry *page,
                     struct buffer *heights, struct buffer *shell);
/* These two fill a flat page, in this order. They return false if the bytes are damaged. */
bool heights_decode(struct geometry_codec *codec, page_key key, const void *bytes, size_t size,
                    struct page_geometry *page);
bool shell_decode(struct geometry_codec *codec, page_key key, const void *bytes, size_t size,
                  struct page_geometry *page);
/* Tells from the bytes of the heights whether there are blocks in or below the page. */
bool heights_tell_of_blocks(const void *bytes, size_t size);
