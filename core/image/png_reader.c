#include "core/image/png_reader.h"

#include "core/base/text.h"

#include <png.h>
#include <stdio.h>
#include <sys/param.h>

/* No row of an interlaced file is whole before its last pass, so such a file is decoded once for
 * each band of this size. */
#define INTERLACED_BAND_BYTES (64 * MIB)

struct png_reader {
    char *path;
    FILE *file;
    png_structp png;
    png_infop info;
    struct fault fault;
    struct png_size size;
    int passes;
    int32_t band_rows, band_start, band_end;
    uint32_t *band;
};

static void stop_decoding(png_structp png, const char *message)
{
    struct png_reader *reader = png_get_error_ptr(png);
    if (feof(reader->file))
        fault_set(&reader->fault, FAULT_DAMAGED, "%s is cut short", reader->path);
    else
        fault_set(&reader->fault, FAULT_DAMAGED, "%s is not a sound PNG: %s", reader->path,
                  message);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, const char *message)
{
    (void)png, (void)message;
}

static void read_header(struct png_reader *reader)
{
    png_structp png = reader->png;
    png_init_io(png, reader->file);
    png_set_user_limits(png, PNG_UINT_31_MAX,
                        PNG_UINT_31_MAX); /* Our own limit has a better message. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL,
                                -1); /* all but the pixels' own */
    png_read_info(png, reader->info);
    struct png_size size = {(int32_t)png_get_image_width(png, reader->info),
                            (int32_t)png_get_image_height(png, reader->info)};
    if (MAX(size.width, size.height) > PNG_SIDE_MAX) {
        fault_set(&reader->fault, FAULT_PAST_LIMIT, "%s is %dx%d; the limit for a side is %d",
                  reader->path, size.width, size.height, PNG_SIDE_MAX);
        png_longjmp(png, 1);
    }
    if (reader->band && memcmp(&size, &reader->size, sizeof size) != 0)
        png_error(png, "it changed while it was read");
    reader->size = size;
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    reader->passes = png_set_interlace_handling(png);
    png_read_update_info(png, reader->info);
}

static bool guarded(struct png_reader *reader, void (*step)(struct png_reader *), struct fault *err)
{
    if (setjmp(png_jmpbuf(reader->png))) {
        *err = reader->fault;
        return false;
    }
    step(reader);
    return true;
}

static bool start(struct png_reader *reader, struct fault *err)
{
    png_destroy_read_struct(&reader->png, &reader->info, NULL);
    rewind(reader->file);
    reader->png =
        must(png_create_read_struct(PNG_LIBPNG_VER_STRING, reader, stop_decoding, ignore_warning));
    reader->info = must(png_create_info_struct(reader->png));
    return guarded(reader, read_header, err);
}

static struct png_reader *open_take(FILE *file, const char *path, struct png_size *size,
                                    struct fault *err)
{
    struct png_reader *reader = NEW(struct png_reader);
    reader->path = text_copy(path);
    reader->file = file;
    if (!(reader->file ? start(reader, err) : fail_errno(err, "open", path))) {
        png_reader_close(reader);
        return NULL;
    }
    *size = reader->size;
    size_t row_bytes = size->width * sizeof *reader->band;
    reader->band_rows =
        reader->passes == 1 ? 1 : MIN((int32_t)(INTERLACED_BAND_BYTES / row_bytes), size->height);
    reader->band = allocate(reader->band_rows * row_bytes);
    return reader;
}

struct png_reader *png_reader_open(const char *path, struct png_size *size, struct fault *err)
{
    return open_take(fopen(path, "rbe"), path, size, err);
}

struct png_reader *png_reader_open_bytes(const char *name, const void *bytes, size_t count,
                                         struct png_size *size, struct fault *err)
{
    return open_take(must(fmemopen((void *)bytes, count, "rb")), name, size, err);
}

void png_reader_close(struct png_reader *reader)
{
    if (!reader)
        return;
    png_destroy_read_struct(&reader->png, &reader->info, NULL);
    if (reader->file)
        fclose(reader->file);
    free(reader->band);
    free(reader->path);
    free(reader);
}

static void decode_next_row(struct png_reader *reader)
{
    png_read_row(reader->png, (png_bytep)reader->band, NULL);
    reader->band_start = reader->band_end++;
}

static void decode_band(struct png_reader *reader)
{
    for (int pass = 0; pass < reader->passes; pass++)
        for (int32_t row = 0; row < reader->size.height; row++) {
            bool is_kept = row >= reader->band_start && row < reader->band_end;
            size_t offset = is_kept ? (size_t)(row - reader->band_start) * reader->size.width : 0;
            png_read_row(reader->png, is_kept ? (png_bytep)(reader->band + offset) : NULL, NULL);
        }
    png_read_end(reader->png, NULL);
}

const uint32_t *png_reader_row(struct png_reader *reader, int32_t row, struct fault *err)
{
    if (reader->passes > 1 && row >= reader->band_end) {
        reader->band_start = row;
        reader->band_end = row + reader->band_rows;
        if (!start(reader, err) || !guarded(reader, decode_band, err))
            return NULL;
    }
    while (row >= reader->band_end)
        if (!guarded(reader, decode_next_row, err))
            return NULL;
    return reader->band + (size_t)(row - reader->band_start) * reader->size.width;
}

bool png_check(const char *path, struct fault *err)
{
    struct png_size size;
    struct png_reader *reader = png_reader_open(path, &size, err);
    bool ok = reader && guarded(reader, decode_band, err); /* a band of no rows */
    png_reader_close(reader);
    return ok;
}
