/* An export writes a map to files, as one read transaction sees it. The store may be in use
 * meanwhile. */
#pragma once

#include "core/base/clock.h"
#include "core/geo/xyz.h"
#include "core/tiles/painter.h"

#include <stdio.h>

/* A job is made inside a read transaction of the reader, which lasts until the export is done. */
struct export_job {
    struct reader *reader;
    struct painter *painter;
    struct season season;
    season_list times; /* of a timelapse, oldest first; otherwise just `world` */
    struct scene scene;
    struct area area; /* not empty; nothing outside it is shown */
    const char *name;
    int level;             /* of one picture, or -1 for the finest that fits */
    const char *path;      /* which must be new */
    struct supply *supply; /* of the generated layers, or NULL */
    micros next_progress;
};

typedef bool exporter(struct export_job *job, struct fault *err);

exporter export_folder; /* <z>/<x>/<y>.png, and tilejson.json */
exporter export_mbtiles;
exporter export_picture;
exporter export_timelapse;

/* The rest of this file is for the exporters themselves. */
typedef bool tile_taker(void *context, struct xyz tile, const struct buffer *png,
                        struct fault *err);
/* Calls `take` for every tile that is not blank, of every level. */
bool export_each_tile(struct export_job *job, tile_taker *take, void *context, struct fault *err);
/* Paints as paint() does, but leaves blank what lies outside the job's area. */
bool export_paint(struct export_job *job, struct window window, struct image *image,
                  struct fault *err);
/* Orders tile ids by level and then row by row, which is how a generator is asked ahead. */
int export_compare_tiles(const void *a, const void *b);
/* Steps a zeroed `strip` through the window from north to south. Returns false after the last. */
bool export_next_strip(struct window whole, struct window *strip);
typedef bool png_writer(struct export_job *job, struct window window, FILE *file,
                        struct fault *err);
/* Has `write` fill the job's file. Unless the job names a level, no side passes `usual_side_max`.
 */
bool export_png_file(struct export_job *job, int usual_side_max, png_writer *write,
                     struct fault *err);
void export_show_progress(struct export_job *job, double share);
