#include "core/export/site_tiles.h"

#include "core/base/file.h"
#include "core/store/geometry/reading.h"
#include "core/store/masks/masked_land.h"
#include "core/store/pages/versions.h"
#include "core/tiles/geometry_painter.h"

#include <sys/param.h>

struct stamped_tile {
    struct tile_id id;
    uint64_t stamp;
    bool has_land;
    UT_hash_handle hh;
};

struct stamping {
    const struct export_job *job;
    struct stamped_tile *tiles;
};

static void stamp_tiles(struct stamping *stamping, int level, struct area pixels, uint64_t stamp,
                        bool is_land)
{
    struct area cells = area_cells(pixels, TILE_SHIFT);
    for (struct tile_id id = {level, .y = cells.south}; id.y < cells.north; id.y++)
        for (id.x = cells.west; id.x < cells.east; id.x++) {
            struct stamped_tile *tile;
            HASH_FIND(hh, stamping->tiles, &id, sizeof id, tile);
            if (!tile) {
                tile = NEW(struct stamped_tile);
                tile->id = id;
                HASH_ADD(hh, stamping->tiles, id, sizeof id, tile);
            }
            tile->stamp += stamp;
            tile->has_land |= is_land;
        }
}

static void stamp_page(void *context, page_key key, uint32_t checksum)
{
    struct stamping *stamping = context;
    struct window page = page_key_window(key);
    int64_t facts[] = {page_key_in(0, key), checksum};
    uint64_t stamp = XXH3_64bits(facts, sizeof facts);
    /* A page also shows in the border of the tiles beside it, and in how their edges fade. */
    stamp_tiles(stamping, page.level, area_grow(page.area, TILE_BORDER), stamp, false);
    /* A checksum is only a short hash, which a later page may get again. So a tile also depends on
     * the pages of the next two levels that lie within it. */
    struct area land = window_footprint(page);
    for (int level = page.level; level >= MAX(page.level - (TILE_SHIFT - PAGE_SHIFT), 0); level--)
        stamp_tiles(stamping, level, area_cells(land, level), stamp,
                    level == page.level && areas_overlap(land, stamping->job->area));
}

static int compare_tiles(const struct stamped_tile *a, const struct stamped_tile *b)
{
    return export_compare_tiles(&a->id, &b->id);
}

/* The index has runs of tiles for each row: {"<level>/<y>": [[first x, last x], ...]}. */
static void add_to_index(json_t *index, struct tile_id tile)
{
    char row[32];
    snprintf(row, sizeof row, "%d/%d", tile.level, tile.y);
    json_t *runs = json_object_get(index, row);
    if (!runs)
        json_object_set_new(index, row, runs = json_array());
    json_t *end = json_array_get(json_array_get(runs, json_array_size(runs) - 1), 1);
    if (end && json_integer_value(end) == tile.x - 1)
        json_integer_set(end, tile.x);
    else
        json_array_append_new(runs, json_pack("[i, i]", tile.x, tile.x));
}

/* Another version may draw the same pages differently. */
static uint64_t stamp_settings(const struct export_job *job, const struct masking *masking)
{
    return XXH3_64bits(masking->hidden.items, masking->hidden.count * sizeof(struct area)) +
           XXH3_64bits_withSeed(&job->area, sizeof job->area, job->scene.soft_fog) +
           XXH3_64bits(PACKAGE_VERSION, strlen(PACKAGE_VERSION));
}

/* Even a blank tile's place in the index would tell that there is land under a mask. */
static bool is_masked(const struct export_job *job, const struct masking *masking,
                      const struct layer *layer, struct tile_id tile)
{
    struct area area = area_intersect(window_footprint(tile_window(tile, 0)), job->area);
    return masking_hides_any(masking, area) &&
           (job->supply ? masking_hides_all(masking, area)
                        : !masked_has_land(job->reader->db, masking, layer, area));
}

/* The index lists only the tiles, so each has all the files that its layer can have. */
static void add_tile_files(struct site_files *files, const char *folder, struct export_job *job,
                           struct tile_id id, uint64_t stamp, struct layer_geometry geometry)
{
    struct window window = tile_window(id, TILE_BORDER);
    site_files_add_tile_take(files, text_format("%s/%d/%d/%d.png", folder, id.level, id.x, id.y),
                             stamp, job, window, SUBJECT_COLORS);
    if (geometry.has_heights)
        site_files_add_tile_take(
            files, text_format("%s/heights/%d/%d/%d.png", folder, id.level, id.x, id.y), stamp, job,
            window, SUBJECT_HEIGHTS);
    struct area squares = area_cells(tile_window(id, 0).area, SQUARE_SHIFT);
    for (int32_t y = squares.south; geometry.has_blocks && !id.level && y < squares.north; y++)
        for (int32_t x = squares.west; x < squares.east; x++)
            site_files_add_tile_take(files, text_format("%s/shell/%d/%d.bin", folder, x, y), stamp,
                                     job, (struct window){0, area_of_cell(x, y, SQUARE_SHIFT)},
                                     SUBJECT_BLOCKS);
}

void site_files_add_layer(struct site_files *files, const char *folder, struct export_job *job)
{
    struct db *db = job->reader->db;
    struct layer layer = layer_find(db, &job->season, job->scene.layers.names[0].text);
    struct stamping stamping = {.job = job};
    /* Only a generator knows whether its tiles have changed, so all of them are due. */
    for (int level = 0; job->supply && level <= LEVEL_MAX; level++)
        stamp_tiles(&stamping, level, area_cells(job->area, level), clock_calendar(), true);
    if (!job->supply)
        pages_visit(db, &layer, stamp_page, &stamping);
    HASH_SORT(stamping.tiles, compare_tiles);
    json_t *index = json_object();
    struct masking masking = masks_load(db, &job->season);
    uint64_t settings = stamp_settings(job, &masking);
    struct layer_geometry geometry =
        job->supply ? (struct layer_geometry){0} : layer_find_geometry(db, &layer);
    struct stamped_tile *tile = stamping.tiles;
    HASH_CLEAR(hh, stamping.tiles);
    for (struct stamped_tile *next; tile; tile = next) {
        next = tile->hh.next;
        struct tile_id id = tile->id;
        if (tile->has_land && !is_masked(job, &masking, &layer, id)) {
            add_tile_files(files, folder, job, id, tile->stamp + settings, geometry);
            add_to_index(index, id);
        }
        free(tile);
    }
    masking_clear(&masking);
    site_files_add_json_take(files, path_join(folder, "index.json"), index);
}
