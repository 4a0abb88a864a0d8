#include "core/export/export.h"

#include "core/base/log.h"
#include "core/tiles/supply.h"

#define PROGRESS_INTERVAL (2 * SECOND)

typedef LIST(struct tile_id) tile_ids;

bool export_paint(struct export_job *job, struct window window, struct image *image,
                  struct fault *err)
{
    job->painter->supply = job->supply;
    *image = paint(job->painter, &job->season, &job->scene, window);
    image_keep_only(*image, area_cells(job->area, window.level));
    *err = job->reader->db->fault;
    return db_ok(job->reader->db);
}

void export_show_progress(struct export_job *job, double share)
{
    if (!job->next_progress)
        job->next_progress = clock_now() + PROGRESS_INTERVAL / 2;
    if (clock_now() < job->next_progress)
        return;
    job->next_progress = clock_now() + PROGRESS_INTERVAL;
    log_info("exporting to %s: %.0f%%", job->path, 100 * share);
}

static bool has_pages(const struct export_job *job, struct tile_id tile)
{
    struct db *db = job->reader->db;
    struct area area = area_intersect(window_footprint(tile_window(tile, 0)), job->area);
    for (int i = 0; i < job->scene.layers.count; i++) {
        const char *name = job->scene.layers.names[i].text;
        struct layer layer = layer_find(db, &job->season, name);
        struct area generated;
        if (supply_find(job->supply, &job->season, name, &generated)
                ? !area_is_empty(area_intersect(generated, area))
                : pages_next(db, &layer, area, 0))
            return true;
    }
    return false;
}

/* The cost follows the explored land, however far apart it lies. */
static void find_tiles(const struct export_job *job, struct tile_id tile, tile_ids *tiles)
{
    if (!has_pages(job, tile))
        return;
    *list_add(tiles) = tile;
    for (int quarter = 0; tile.level && quarter < 4; quarter++)
        find_tiles(
            job,
            (struct tile_id){tile.level - 1, 2 * tile.x + quarter % 2, 2 * tile.y + quarter / 2},
            tiles);
}

int export_compare_tiles(const void *a, const void *b)
{
    const struct tile_id *first = a, *second = b;
    if (first->level != second->level)
        return first->level - second->level;
    return first->y != second->y ? first->y - second->y : first->x - second->x;
}

bool export_each_tile(struct export_job *job, tile_taker *take, void *context, struct fault *err)
{
    tile_ids tiles = {0};
    for (int quarter = 0; quarter < 4; quarter++)
        find_tiles(job, (struct tile_id){LEVEL_MAX, quarter % 2 - 1, quarter / 2 - 1}, &tiles);
    list_sort(&tiles, export_compare_tiles);
    struct buffer *png = &job->painter->png;
    *err = job->reader->db->fault;
    bool ok = db_ok(job->reader->db);
    size_t written = 0;
    for (size_t i = 0; ok && i < tiles.count; i++) {
        export_show_progress(job, (double)i / (double)tiles.count);
        struct image image;
        ok = export_paint(job, tile_window(tiles.items[i], 0), &image, err);
        if (!ok || image_is_blank(image))
            continue;
        png->size = 0;
        png_encode(job->painter->encoder, image, png);
        ok = take(context, xyz_of_tile(tiles.items[i]), png, err);
        written++;
    }
    free(tiles.items);
    if (ok)
        log_info("drew %zu tiles of zooms %d to %d", written, XYZ_ZOOM_MIN, XYZ_ZOOM_MAX);
    return ok;
}
