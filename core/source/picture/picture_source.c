#include "core/source/picture/picture_source.h"

#include "core/source/picture/picture_file.h"
#include "core/source/strips.h"

#include <math.h>

static const struct source_option bounds_option = {
    .key = "bounds",
    .flag = "bounds",
    .type = OPTION_EXTENT,
    .help = "where a picture or a generated world lies, in world units",
    .purpose = "bounds place a picture",
    .is_for_one_place = true,
};

struct rows {
    struct picture_file *file;
    struct area area;
};

static bool make_row(void *context, int32_t y, pixel *row, struct fault *err)
{
    const struct rows *rows = context;
    const uint32_t *values = picture_file_row(rows->file, rows->area.north - 1 - y, err);
    for (int32_t x = 0; values && x < area_width(rows->area); x++)
        row[x] = pixel_alpha(values[x]) ? values[x] : 0;
    return values;
}

static bool read_picture(const struct source *source, const struct part *part, struct sink *sink,
                         struct fault *err)
{
    (void)source;
    struct png_size size;
    struct rows rows = {picture_file_open(part->path, &size, err), part->area};
    bool ok = rows.file &&
              ((size.width == area_width(part->area) && size.height == area_height(part->area)) ||
               fail(err, FAULT_BUSY, "%s is being replaced", part->path)) &&
              strips_read(sink, &part->layer, part->area, make_row, &rows, err);
    picture_file_close(rows.file);
    return ok;
}

static bool find_scale(const struct source *source, struct extent bounds, struct png_size size,
                       double *scale, struct fault *err)
{
    double across = bounds.east - bounds.west, up = bounds.north - bounds.south;
    /* The longer side gives the scale, since a fraction of a pixel matters least there. */
    double own_scale = size.width >= size.height ? across / size.width : up / size.height;
    *scale = source->scale ? source->scale : own_scale;
    if (!(*scale >= SCALE_MIN && *scale <= SCALE_MAX))
        return fail(err, FAULT_PAST_LIMIT,
                    "its bounds make %g units per pixel; the limits are %g and %g", *scale,
                    SCALE_MIN, SCALE_MAX);
    if (fabs(across / *scale - size.width) <= 1 + 1e-9 &&
        fabs(up / *scale - size.height) <= 1 + 1e-9)
        return true;
    return fail(err, FAULT_INVALID,
                "its bounds of %.9g by %.9g do not fit its shape of %dx%d pixels: at %s %.9g units "
                "per pixel it covers %.9g by %.9g",
                across, up, size.width, size.height, source->scale ? "the map's scale of" : "their",
                *scale, size.width * *scale, size.height * *scale);
}

static bool place(const struct source *source, struct png_size size, double *scale,
                  struct area *area, struct fault *err)
{
    double west = -floor(size.width / 2.0), south = -floor(size.height / 2.0);
    *scale = source->scale ? source->scale : 1;
    struct extent bounds;
    if (option_extent(source->options, &bounds_option, &bounds)) {
        if (!find_scale(source, bounds, size, scale, err))
            return false;
        west = round(bounds.west / *scale);
        south = round(bounds.south / *scale);
    }
    if (fmin(west, south) < -PIXEL_LIMIT ||
        fmax(west + size.width, south + size.height) > PIXEL_LIMIT)
        return fail(err, FAULT_PAST_LIMIT,
                    "its bounds reach past the limit of %d pixels from the origin", PIXEL_LIMIT);
    *area = (struct area){(int32_t)west, (int32_t)south, (int32_t)west + size.width,
                          (int32_t)south + size.height};
    return true;
}

static bool survey_picture(const struct source *source, struct survey *survey, struct fault *err)
{
    *list_add(&survey->folders) = path_parent(source->path);
    survey->if_empty = "every pixel of it is transparent; save it without that alpha channel";
    struct part *part = survey_add_file(survey, "picture", text_copy(source->path));
    struct png_size size;
    if (!picture_file_measure(source->path, &size, err))
        return false;
    if (!part)
        return fail(err, FAULT_BUSY, "%s is being replaced", source->path);
    if (!place(source, size, &survey->scale, &part->area, err))
        return fail_at(err, "%s", source->path);
    survey->prefers_mean = true;
    part->layer = source->layer;
    part->read = read_picture;
    part->stamp = stamp_mix(part->stamp, &part->area, sizeof part->area);
    return true;
}

const struct source_kind picture_source = {
    .id = "picture",
    .has_no_fog = true,
    .title = "a PNG, JPEG or WebP picture",
    .options = (const struct source_option *const[]){&bounds_option, NULL},
    .recognise = picture_file_recognise,
    .survey = survey_picture,
};
