#include "core/base/text.h"
#include "core/source/picture/format.h"

#include <setjmp.h>
#include <stdio.h>

/* The library's headers need stdio.h before them, and this order. */
#include <jpeglib.h>

#include <jerror.h>

/* Encoders make about ten scans, and each costs a pass over the whole picture. */
enum {
    SCANS_MAX = 100
};

struct decoder {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    struct fault fault;
    char *path;
    FILE *file;
    uint32_t *row; /* It is NULL until decoding starts. */
};

static void stop_decoding(j_common_ptr jpeg)
{
    struct decoder *decoder = jpeg->client_data;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    if (jpeg->err->msg_code == JWRN_JPEG_EOF)
        fault_set(&decoder->fault, FAULT_DAMAGED, "%s is cut short", decoder->path);
    else
        fault_set(&decoder->fault, FAULT_DAMAGED, "%s is not a sound JPEG: %s", decoder->path,
                  message);
    longjmp(decoder->escape, 1);
}

/* After these warnings the library would go on with made-up pixels. */
static void judge_warning(j_common_ptr jpeg, int level)
{
    int code = jpeg->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR &&
        code != JWRN_ADOBE_XFORM && code != JWRN_NOT_SEQUENTIAL)
        stop_decoding(jpeg);
}

static void count_scans(j_common_ptr jpeg)
{
    struct decoder *decoder = jpeg->client_data;
    if (decoder->jpeg.input_scan_number <= SCANS_MAX)
        return;
    fault_set(&decoder->fault, FAULT_PAST_LIMIT, "%s has more than %d scans; save it again",
              decoder->path, SCANS_MAX);
    longjmp(decoder->escape, 1);
}

static void close_jpeg(void *context)
{
    struct decoder *decoder = context;
    jpeg_destroy_decompress(&decoder->jpeg);
    if (decoder->file)
        fclose(decoder->file);
    free(decoder->path);
    free(decoder->row);
    free(decoder);
}

static void describe(struct jpeg_decompress_struct *jpeg, struct picture_header *header)
{
    header->size = (struct png_size){(int32_t)jpeg->image_width, (int32_t)jpeg->image_height};
    header->held_as = jpeg_has_multiple_scans(jpeg) ? "a progressive JPEG" : NULL;
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
        if (!header->exif.size && marker->data_length > sizeof EXIF_MARK &&
            memcmp(marker->data, EXIF_MARK, sizeof EXIF_MARK) == 0)
            buffer_append(&header->exif, marker->data, marker->data_length);
}

static bool read_header(struct decoder *decoder, struct picture_header *header, struct fault *err)
{
    struct jpeg_decompress_struct *jpeg = &decoder->jpeg;
    jpeg->err = jpeg_std_error(&decoder->errors);
    jpeg->client_data = decoder;
    decoder->errors.error_exit = stop_decoding;
    decoder->errors.emit_message = judge_warning;
    decoder->progress.progress_monitor = count_scans;
    if (setjmp(decoder->escape)) {
        *err = decoder->fault;
        return false;
    }
    jpeg_create_decompress(jpeg);
    jpeg->progress = &decoder->progress;
    jpeg_stdio_src(jpeg, decoder->file);
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);
    if (jpeg->out_color_space != JCS_CMYK)
        jpeg->out_color_space = JCS_EXT_RGBA;
    describe(jpeg, header);
    return true;
}

static void *open_jpeg(const char *path, struct picture_header *header, struct fault *err)
{
    struct decoder *decoder = NEW(struct decoder);
    decoder->path = text_copy(path);
    decoder->file = fopen(path, "rbe");
    if (decoder->file ? read_header(decoder, header, err) : fail_errno(err, "open", path))
        return decoder;
    close_jpeg(decoder);
    return NULL;
}

/* Adobe's files, which nearly all in CMYK are, hold how much ink is missing. */
static void convert_inks(uint32_t *row, size_t width, bool is_inverted)
{
    for (size_t x = 0; x < width; x++) {
        uint32_t light = is_inverted ? row[x] : ~row[x];
        unsigned black = pixel_channel(light, 3);
        row[x] = pixel_rgb((pixel_channel(light, 0) * black + 127) / 255,
                           (pixel_channel(light, 1) * black + 127) / 255,
                           (pixel_channel(light, 2) * black + 127) / 255);
    }
}

static void decode_to_row(struct decoder *decoder, int32_t row)
{
    struct jpeg_decompress_struct *jpeg = &decoder->jpeg;
    if (!decoder->row) {
        decoder->row = allocate(jpeg->image_width * sizeof *decoder->row);
        jpeg_start_decompress(jpeg);
    }
    while (jpeg->output_scanline <= (JDIMENSION)row) {
        jpeg_read_scanlines(jpeg, &(JSAMPROW){(JSAMPROW)decoder->row}, 1);
        if (jpeg->out_color_space == JCS_CMYK)
            convert_inks(decoder->row, jpeg->image_width, jpeg->saw_Adobe_marker);
    }
}

static const uint32_t *read_jpeg_row(void *context, int32_t row, struct fault *err)
{
    struct decoder *decoder = context;
    if (setjmp(decoder->escape)) {
        *err = decoder->fault;
        return NULL;
    }
    decode_to_row(decoder, row);
    return decoder->row;
}

const struct picture_format jpeg_format = {"\xff\xd8\xff", open_jpeg, read_jpeg_row,
                                           .close = close_jpeg};
