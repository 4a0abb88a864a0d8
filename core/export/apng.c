#include "core/export/apng.h"

#include "core/base/memory.h"
#include "core/image/png_reader.h"

#include <arpa/inet.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <png.h>
#include <string.h>

enum {
    DATA_CHUNK_BYTES = 1 << 18
};

struct apng {
    FILE *file;
    struct area area, frame;
    int32_t rows_left;
    uint32_t frames_begun, sequence;
    struct isal_zstream stream;
    _Alignas(max_align_t) uint8_t workspace[ISAL_DEF_LVL2_DEFAULT];
    struct {
        uint32_t sequence;
        uint8_t deflated[DATA_CHUNK_BYTES];
    } data;
};

static void write_chunk(struct apng *apng, const char *type, const void *bytes, size_t size)
{
    uint32_t length = htonl(size);
    uint32_t crc =
        htonl(crc32_gzip_refl(crc32_gzip_refl(0, (const uint8_t *)type, 4), bytes, size));
    fwrite(&length, sizeof length, 1, apng->file);
    fwrite(type, 4, 1, apng->file);
    fwrite(bytes, size, 1, apng->file);
    fwrite(&crc, sizeof crc, 1, apng->file);
}

struct apng *apng_begin(FILE *file, struct area area, size_t frame_count)
{
    struct apng *apng = NEW(struct apng);
    apng->file = file;
    apng->area = area;
    fputs(PNG_SIGNATURE, file);
    struct __attribute__((packed)) {
        uint32_t width, height;
        uint8_t depth, color_type, methods[3];
    } header = {
        htonl(area_width(area)), htonl(area_height(area)), 8, PNG_COLOR_TYPE_RGB_ALPHA, {0}};
    write_chunk(apng, "IHDR", &header, sizeof header);
    uint32_t frames_and_plays[] = {htonl(frame_count), 0};
    write_chunk(apng, "acTL", frames_and_plays, sizeof frames_and_plays);
    return apng;
}

static void empty_output(struct apng *apng)
{
    apng->stream.next_out = apng->data.deflated;
    apng->stream.avail_out = sizeof apng->data.deflated;
}

void apng_begin_frame(struct apng *apng, struct apng_frame frame)
{
    struct __attribute__((packed)) {
        uint32_t sequence, width, height, left, top;
        uint16_t delay, delay_unit;
        uint8_t disposal, blending;
    } control = {htonl(apng->sequence++),
                 htonl(area_width(frame.area)),
                 htonl(area_height(frame.area)),
                 htonl(frame.area.west - apng->area.west),
                 htonl(apng->area.north - frame.area.north),
                 htons(frame.milliseconds),
                 htons(1000),
                 .blending = frame.is_laid_over};
    write_chunk(apng, "fcTL", &control, sizeof control);
    apng->frames_begun++;
    apng->frame = frame.area;
    apng->rows_left = area_height(frame.area);
    isal_deflate_init(&apng->stream);
    apng->stream.level = 2;
    apng->stream.level_buf = apng->workspace;
    apng->stream.level_buf_size = sizeof apng->workspace;
    apng->stream.gzip_flag = IGZIP_ZLIB;
    empty_output(apng);
}

/* The first frame is also the picture for programs that do not animate. */
static void write_output(struct apng *apng)
{
    size_t size = sizeof apng->data.deflated - apng->stream.avail_out;
    if (apng->frames_begun == 1) {
        write_chunk(apng, "IDAT", apng->data.deflated, size);
    } else {
        apng->data.sequence = htonl(apng->sequence++);
        write_chunk(apng, "fdAT", &apng->data, sizeof apng->data.sequence + size);
    }
    empty_output(apng);
}

static void compress_bytes(struct apng *apng, const void *bytes, size_t size, bool is_last)
{
    struct isal_zstream *stream = &apng->stream;
    stream->next_in = (uint8_t *)bytes;
    stream->avail_in = size;
    stream->end_of_stream = is_last;
    while (stream->avail_in || (is_last && stream->internal_state.state != ZSTATE_END)) {
        if (!stream->avail_out)
            write_output(apng);
        isal_deflate(stream);
    }
    if (is_last)
        write_output(apng);
}

void apng_add_row(struct apng *apng, const pixel *row)
{
    compress_bytes(apng, &(uint8_t){PNG_FILTER_VALUE_NONE}, 1, false);
    compress_bytes(apng, row, area_width(apng->frame) * sizeof *row, --apng->rows_left == 0);
}

void apng_end(struct apng *apng)
{
    write_chunk(apng, "IEND", "", 0);
    free(apng);
}
