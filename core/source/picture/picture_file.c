#include "core/source/picture/picture_file.h"

#include "core/base/file.h"
#include "core/source/picture/format.h"

#include <libexif/exif-data.h>
#include <sys/param.h>

/* A turn says how the stored picture becomes the upright one. The flips are of its own axes. */
struct turn {
    bool swaps_axes, flips_x, flips_y;
};

struct picture_file {
    const struct picture_format *format;
    void *decoder;
    struct png_size stored, upright;
    struct turn turn;
    bool is_held;
    uint32_t *turned; /* It holds the upright picture, if that differs from the stored one. */
};

static void *open_png(const char *path, struct picture_header *header, struct fault *err)
{
    return png_reader_open(path, &header->size, err);
}

static const uint32_t *read_png_row(void *decoder, int32_t row, struct fault *err)
{
    return png_reader_row(decoder, row, err);
}

static void close_png(void *decoder)
{
    png_reader_close(decoder);
}

static const struct picture_format png_format = {PNG_SIGNATURE, open_png, read_png_row, close_png,
                                                 png_check};

static const struct picture_format *format_of(const char *path)
{
    static const struct picture_format *const formats[] = {&png_format, &jpeg_format, &webp_format};
    for (size_t i = 0; i < COUNT(formats); i++)
        if (file_starts_with(path, formats[i]->signature, strlen(formats[i]->signature)))
            return formats[i];
    return NULL;
}

bool picture_file_recognise(const char *path)
{
    return format_of(path);
}

static struct turn turn_of(const struct buffer *exif)
{
    static const struct turn by_orientation[] = {
        [2] = {false, true, false}, [3] = {false, true, true}, [4] = {false, false, true},
        [5] = {true, false, false}, [6] = {true, false, true}, [7] = {true, true, true},
        [8] = {true, true, false}};
    if (!exif->size)
        return by_orientation[0];
    ExifData *data = must(exif_data_new_from_data(exif->bytes, exif->size));
    const ExifEntry *entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    size_t orientation = entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2
                             ? exif_get_short(entry->data, exif_data_get_byte_order(data))
                             : 0;
    exif_data_unref(data);
    return by_orientation[orientation < COUNT(by_orientation) ? orientation : 0];
}

static bool is_turned(struct turn turn)
{
    return turn.swaps_axes || turn.flips_x || turn.flips_y;
}

static bool check_size(const char *path, struct png_size size, const char *held_as,
                       struct fault *err)
{
    if (MAX(size.width, size.height) > PNG_SIDE_MAX)
        return fail(err, FAULT_PAST_LIMIT, "%s is %dx%d; the limit for a side is %d", path,
                    size.width, size.height, PNG_SIDE_MAX);
    return !held_as || size.width * size.height <= WHOLE_PICTURE_PIXELS_MAX ||
           fail(err, FAULT_PAST_LIMIT,
                "%s is %dx%d, and %s may have as many pixels as 8192x8192; save it as PNG, or as "
                "an upright baseline JPEG",
                path, size.width, size.height, held_as);
}

static struct picture_file *open_header(const char *path, struct fault *err)
{
    struct picture_file *file = NEW(struct picture_file);
    struct picture_header header = {0};
    /* The PNG reader can name what is wrong with a file of no format. */
    file->format = format_of(path);
    file->format = file->format ? file->format : &png_format;
    file->decoder = file->format->open(path, &header, err);
    file->turn = turn_of(&header.exif);
    buffer_clear(&header.exif);
    const char *held_as = is_turned(file->turn) ? "a picture that EXIF turns" : header.held_as;
    if (!file->decoder || !check_size(path, header.size, held_as, err)) {
        picture_file_close(file);
        return NULL;
    }
    file->is_held = held_as;
    file->stored = header.size;
    file->upright = file->turn.swaps_axes ? (struct png_size){header.size.height, header.size.width}
                                          : header.size;
    return file;
}

bool picture_file_measure(const char *path, struct png_size *size, struct fault *err)
{
    struct picture_file *file = open_header(path, err);
    if (!file)
        return false;
    *size = file->upright;
    picture_file_close(file);
    return true;
}

static bool turn_upright(struct picture_file *file, struct fault *err)
{
    struct png_size size = file->stored;
    struct turn turn = file->turn;
    file->turned = allocate((size_t)size.width * size.height * sizeof *file->turned);
    for (int32_t y = 0; y < size.height; y++) {
        const uint32_t *row = file->format->row(file->decoder, y, err);
        if (!row)
            return false;
        size_t down = turn.flips_y ? size.height - 1 - y : y;
        for (int32_t x = 0; x < size.width; x++) {
            size_t across = turn.flips_x ? size.width - 1 - x : x;
            file->turned[turn.swaps_axes ? across * size.height + down
                                         : down * size.width + across] = row[x];
        }
    }
    return true;
}

static bool check_by_reading(const char *path, struct fault *err)
{
    struct picture_file *file = open_header(path, err);
    bool ok = file && file->format->row(file->decoder, file->stored.height - 1, err);
    picture_file_close(file);
    return ok;
}

/* A file that is read a row at a time is decoded twice, so that half of one replaces nothing. */
static bool make_sure(struct picture_file *file, const char *path, struct fault *err)
{
    if (is_turned(file->turn))
        return turn_upright(file, err);
    if (file->is_held)
        return file->format->row(file->decoder, 0, err);
    return (file->format->check ? file->format->check : check_by_reading)(path, err);
}

struct picture_file *picture_file_open(const char *path, struct png_size *size, struct fault *err)
{
    struct picture_file *file = open_header(path, err);
    if (!file || !make_sure(file, path, err)) {
        picture_file_close(file);
        return NULL;
    }
    *size = file->upright;
    return file;
}

void picture_file_close(struct picture_file *file)
{
    if (!file)
        return;
    if (file->decoder)
        file->format->close(file->decoder);
    free(file->turned);
    free(file);
}

const uint32_t *picture_file_row(struct picture_file *file, int32_t row, struct fault *err)
{
    return file->turned ? file->turned + (size_t)row * file->upright.width
                        : file->format->row(file->decoder, row, err);
}
