/* This exporter writes an animated PNG with a frame for each moment. A frame holds only what has
 * changed, which it finds by drawing its moment and the one before in strips. */
#include "core/base/log.h"
#include "core/export/apng.h"
#include "core/export/export.h"

#include <sys/param.h>

enum {
    USUAL_SIDE_MAX = 2048, /* A browser keeps several decoded frames in memory. */
    USUAL_LENGTH_MS = 10000,
    FRAME_MS_MIN = 40,
    FRAME_MS_MAX = 500,
    LAST_FRAME_MS = 2000,
};

/* The two jobs draw a frame's moment and the one before. */
struct timelapse {
    struct export_job earlier, later;
    struct apng *apng;
};

/* Finds the part that changes. It can be laid over the frame before if all new pixels are opaque.
 */
static bool plan_frame(struct timelapse *lapse, struct window whole, struct apng_frame *frame,
                       struct fault *err)
{
    struct area changed = {0};
    frame->is_laid_over = true;
    for (struct window strip = {0}; export_next_strip(whole, &strip);) {
        struct image before, after;
        if (!export_paint(&lapse->earlier, strip, &before, err) ||
            !export_paint(&lapse->later, strip, &after, err))
            return false;
        for (int32_t y = strip.area.south; y < strip.area.north; y++)
            for (int32_t x = strip.area.west; x < strip.area.east; x++)
                if (*image_at(before, x, y) != *image_at(after, x, y)) {
                    changed = area_unite(changed, area_of_cell(x, y, 0));
                    frame->is_laid_over &= pixel_alpha(*image_at(after, x, y)) == 255;
                }
    }
    /* A frame cannot be empty. */
    frame->area =
        area_is_empty(changed) ? area_of_cell(whole.area.west, whole.area.south, 0) : changed;
    return true;
}

static bool write_frame(struct timelapse *lapse, int level, struct apng_frame frame,
                        struct fault *err)
{
    apng_begin_frame(lapse->apng, frame);
    for (struct window strip = {0};
         export_next_strip((struct window){level, frame.area}, &strip);) {
        struct image before, after;
        if ((frame.is_laid_over && !export_paint(&lapse->earlier, strip, &before, err)) ||
            !export_paint(&lapse->later, strip, &after, err))
            return false;
        for (int32_t y = strip.area.north - 1; y >= strip.area.south; y--) {
            for (int32_t x = strip.area.west; frame.is_laid_over && x < strip.area.east; x++)
                if (*image_at(before, x, y) == *image_at(after, x, y))
                    *image_at(after, x, y) = 0;
            apng_add_row(lapse->apng, image_at(after, strip.area.west, y));
        }
    }
    return true;
}

static bool write_frames(struct export_job *job, struct window window, FILE *file,
                         struct fault *err)
{
    size_t count = job->times.count;
    int milliseconds = (int)MAX(FRAME_MS_MIN, MIN(USUAL_LENGTH_MS / count, FRAME_MS_MAX));
    struct timelapse lapse = {*job, *job, apng_begin(file, window.area, count)};
    lapse.earlier.painter = painter_new(job->reader);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        export_show_progress(job, (double)i / (double)count);
        lapse.earlier.season = lapse.later.season;
        lapse.later.season = job->times.items[i];
        struct apng_frame frame = {window.area, false,
                                   i + 1 < count ? milliseconds : LAST_FRAME_MS};
        ok = (i == 0 || plan_frame(&lapse, window, &frame, err)) &&
             write_frame(&lapse, window.level, frame, err) &&
             (!ferror(file) || fail_errno(err, "write", job->path));
    }
    apng_end(lapse.apng);
    painter_free(lapse.earlier.painter);
    if (ok)
        log_info("drew %zu frames of %d ms, one for each moment", count, milliseconds);
    return ok;
}

bool export_timelapse(struct export_job *job, struct fault *err)
{
    return export_png_file(job, USUAL_SIDE_MAX, write_frames, err);
}
