/* A stored page's heights and shell. An input is the streams before they are packed, with a byte of
 * flags before them, or else, if that byte is 255, both parts as they are stored. */
#include "core/store/geometry/codec.h"
#include "core/store/geometry/shell_codec.h"
#include "core/store/pages/page_codec.h"
#include "tests/fuzz/fuzz.h"

#include <sys/param.h>

enum {
    AS_STORED = 255,
    CHECKSUM_BYTES = 4
};

static struct geometry_codec *codec;
static page_key key;

/* Each stream follows its size. */
static void append_streams(struct buffer *input, const unsigned char *at, const unsigned char *end)
{
    ZSTD_DCtx *zstd = ZSTD_createDCtx();
    struct stream stream = {0};
    while (at < end) {
        require(stream_unpack(&stream, zstd, &at, end));
        uint16_t size = stream.end - stream.at;
        buffer_append(input, &size, sizeof size);
        buffer_append(input, stream.at, size);
    }
    buffer_clear(&stream.plain);
    ZSTD_freeDCtx(zstd);
}

void fuzz_begin(void)
{
    codec = geometry_codec_new();
    key = page_key_at(0, 0, 0, 0);
    struct shell_block blocks[40];
    struct geometry chunk = {0};
    for (unsigned i = 0; i < COUNT(blocks); i++) {
        blocks[i] = (struct shell_block){look_of(i % 3, i % 16, 0), (int16_t)(70 - i), i / 4, i};
        chunk.heights[i] = height_of_whole(71);
    }
    chunk.shell = shell_of_blocks(blocks, COUNT(blocks));
    struct page_geometry page = {0};
    page_geometry_set(&page, 5, &chunk);
    struct buffer heights = {0}, shell = {0}, streams = {0}, stored = {0};
    geometry_encode(codec, key, &page, &heights, &shell);
    buffer_append(&streams, heights.bytes + CHECKSUM_BYTES, 1);
    append_streams(&streams, heights.bytes + CHECKSUM_BYTES + 1, heights.bytes + heights.size);
    append_streams(&streams, shell.bytes + CHECKSUM_BYTES, shell.bytes + shell.size);
    seed(bytes_from(&streams));
    buffer_append(&stored, &(unsigned char){AS_STORED}, 1);
    buffer_append(&stored, shell.bytes + CHECKSUM_BYTES, shell.size - CHECKSUM_BYTES);
    seed(bytes_from(&stored));
    buffer_clear(&heights);
    buffer_clear(&shell);
    page_geometry_clear(&page);
    shell_release(chunk.shell);
}

static void pack_stream(struct bytes *input, struct buffer *out)
{
    uint16_t size = 0;
    if (input->size >= sizeof size) {
        memcpy(&size, input->data, sizeof size);
        size = MIN(size, input->size - sizeof size);
        input->data += sizeof size;
        input->size -= sizeof size;
    }
    size_t room = ZSTD_compressBound(size);
    void *packed = buffer_reserve(out, room);
    out->size += ZSTD_compress(packed, room, input->data, size, 1);
    input->data += size;
    input->size -= size;
}

/* Whatever was decoded must survive being stored again. */
static void require_round_trip(const struct page_geometry *page, struct buffer *heights,
                               struct buffer *shell)
{
    struct page_geometry again = {0};
    geometry_encode(codec, key, page, heights, shell);
    require(!heights->size || heights_decode(codec, key, heights->bytes, heights->size, &again));
    require(!shell->size || shell_decode(codec, key, shell->bytes, shell->size, &again));
    require(page_geometries_equal(page, &again, ALL_CHUNKS));
    page_geometry_clear(&again);
}

void fuzz(struct bytes input)
{
    if (!input.size)
        return;
    struct buffer heights = {0}, shell = {0};
    unsigned char header[CHECKSUM_BYTES + 1] = {[CHECKSUM_BYTES] = (unsigned char)*input.data};
    buffer_append(&heights, header, sizeof header);
    buffer_append(&shell, header, CHECKSUM_BYTES);
    input = (struct bytes){input.data + 1, input.size - 1};
    if (header[CHECKSUM_BYTES] == AS_STORED) {
        buffer_append(&heights, input.data, input.size);
        buffer_append(&shell, input.data, input.size);
    } else
        for (int i = 0; i <= SHELL_STREAMS; i++)
            pack_stream(&input, i ? &shell : &heights);
    page_seal(key, &heights);
    page_seal(key, &shell);
    struct page_geometry page = {0};
    bool has_heights = heights_decode(codec, key, heights.bytes, heights.size, &page);
    if (shell_decode(codec, key, shell.bytes, shell.size, &page) && has_heights)
        require_round_trip(&page, &heights, &shell);
    page_geometry_clear(&page);
    buffer_clear(&heights);
    buffer_clear(&shell);
}
