/* This exporter draws and writes one large PNG in strips. */
#include "core/base/atomic_file.h"
#include "core/base/log.h"
#include "core/export/export.h"
#include "core/image/png_reader.h"

#include <png.h>
#include <stdio.h>
#include <sys/param.h>

struct canvas {
    struct export_job *job;
    struct window window;
    png_structp png;
    png_infop info;
    struct fault *err;
};

/* Writing to the file is all that can fail. */
static void stop_writing(png_structp png, const char *message)
{
    (void)message;
    const struct canvas *canvas = png_get_error_ptr(png);
    fault_set_errno(canvas->err, "write", canvas->job->path);
    png_longjmp(png, 1);
}

bool export_next_strip(struct window whole, struct window *strip)
{
    int32_t north = area_is_empty(strip->area) ? whole.area.north : strip->area.south;
    *strip = whole;
    strip->area.north = north;
    strip->area.south = MAX(((north - 1) >> TILE_SHIFT) * TILE_SIDE, whole.area.south);
    return north > whole.area.south;
}

static bool write_rows(const struct canvas *canvas)
{
    struct area all = canvas->window.area;
    png_set_IHDR(canvas->png, canvas->info, area_width(all), area_height(all), 8,
                 PNG_COLOR_TYPE_RGB_ALPHA, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_set_filter(canvas->png, 0, PNG_FILTER_NONE);
    png_set_compression_level(canvas->png, 3);
    png_write_info(canvas->png, canvas->info);
    for (struct window strip = {0}; export_next_strip(canvas->window, &strip);) {
        export_show_progress(canvas->job,
                             (double)(all.north - strip.area.north) / area_height(all));
        struct image image;
        if (!export_paint(canvas->job, strip, &image, canvas->err))
            return false;
        for (int32_t y = strip.area.north - 1; y >= strip.area.south; y--)
            png_write_row(canvas->png, (png_const_bytep)image_at(image, all.west, y));
    }
    png_write_end(canvas->png, NULL);
    return true;
}

static bool write_guarded(const struct canvas *canvas)
{
    if (setjmp(png_jmpbuf(canvas->png)))
        return false;
    return write_rows(canvas);
}

static bool write_picture(struct export_job *job, struct window window, FILE *file,
                          struct fault *err)
{
    struct canvas canvas = {job, window, .err = err};
    canvas.png = must(png_create_write_struct(PNG_LIBPNG_VER_STRING, &canvas, stop_writing, NULL));
    canvas.info = must(png_create_info_struct(canvas.png));
    png_init_io(canvas.png, file);
    bool ok = write_guarded(&canvas);
    png_destroy_write_struct(&canvas.png, &canvas.info);
    return ok;
}

static bool write_file(struct export_job *job, struct window window, png_writer *write,
                       const char *path, struct fault *err)
{
    FILE *file = fopen(path, "wbe");
    if (!file)
        return fail_errno(err, "write", job->path);
    bool ok = write(job, window, file, err);
    return (fclose(file) == 0 || (ok && fail_errno(err, "write", job->path))) && ok;
}

bool export_png_file(struct export_job *job, int usual_side_max, png_writer *write,
                     struct fault *err)
{
    struct window window = window_fit(job->area, 0, PNG_SIDE_MAX);
    if (job->level >= 0 && job->level < window.level)
        return fail(
            err, FAULT_PAST_LIMIT,
            "the limit for a side is %d pixels; export a smaller area, or level %d or above",
            PNG_SIDE_MAX, window.level);
    window = job->level < 0 ? window_fit(job->area, 0, usual_side_max)
                            : (struct window){job->level, area_cells(job->area, job->level)};
    struct atomic_file output;
    if (!atomic_file_begin(&output, job->path, 0666, err) ||
        !atomic_file_end(&output, write_file(job, window, write, output.temporary_path, err), err))
        return false;
    struct extent bounds = area_to_extent(window.area, job->season.scale * (1 << window.level));
    log_info("drew %dx%d pixels of level %d, with bounds %.15g,%.15g,%.15g,%.15g",
             area_width(window.area), area_height(window.area), window.level, bounds.west,
             bounds.south, bounds.east, bounds.north);
    return true;
}

bool export_picture(struct export_job *job, struct fault *err)
{
    return export_png_file(job, PNG_SIDE_MAX, write_picture, err);
}
