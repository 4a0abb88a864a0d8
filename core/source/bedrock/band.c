/* A band is drawn in stretches of rows, each line by line, so that memory does not grow with the
 * world. Three strips hold the line that is being drawn and those that shade it. */
#include "core/source/bedrock/band.h"

#include "core/source/bedrock/block_entities.h"
#include "core/source/bedrock/drawn_chunks.h"
#include "core/source/bedrock/strip.h"

#include <sys/param.h>

enum {
    STRETCH_ROWS = 128,
    FIRST_ROW = -STRETCH_ROWS / 2, /* Most land lies around the origin, so no stretch ends there. */
    STRETCHES = LINE_ROWS / STRETCH_ROWS,
    /* Patches end where the store's pages do. Many wait for the writer at once, so they are small.
     */
    PAGE_LINES = 4,
    PATCH_CHUNKS_MIN = PATCH_CHUNKS / 4
};

struct band {
    const struct part *part;
    struct bedrock_world *world;
    struct sink *sink;
    struct band_stamp listed;
    int32_t first_x;
    bool has_earlier;
    struct drawn_chunks earlier, drawn;
    struct rows wanted[STRETCHES][BAND_WIDTH]; /* These are compared with their fingerprints. */
    struct cursor *cursor;
    struct strip strips[3];
    struct rows empty[BAND_WIDTH + 2]; /* of the lines from -1, as far as is known */
    struct patch patch;
};

struct area bedrock_band_area(int32_t band)
{
    return area_unite(area_of_cell(band * BAND_WIDTH, -CHUNK_LIMIT, CHUNK_SHIFT),
                      area_of_cell((band + 1) * BAND_WIDTH - 1, CHUNK_LIMIT - 1, CHUNK_SHIFT));
}

static struct rows rows_unite(struct rows a, struct rows b)
{
    return a.first == a.end   ? b
           : b.first == b.end ? a
                              : (struct rows){MIN(a.first, b.first), MAX(a.end, b.end)};
}

/* Gives the rows that are wanted in the stretch of that z, and its own row among them. */
static struct rows *wanted_at(struct band *band, int line, int32_t z, int *row)
{
    *row = row_of(z - FIRST_ROW) + FIRST_ROW;
    return &band->wanted[(*row - FIRST_ROW) / STRETCH_ROWS][line];
}

static void want(struct band *band, int line, int32_t z)
{
    if (line < 0 || line >= BAND_WIDTH)
        return;
    int row;
    struct rows *rows = wanted_at(band, line, z, &row);
    *rows = rows_unite(*rows, (struct rows){row, row + 1});
}

/* A band's markers are replaced as a whole, so the chunks that have any are always read. */
static bool want_changes(struct band *band)
{
    chunk_places changes = {0};
    bool is_known = band->has_earlier && band->earlier.header.settings == band->world->settings &&
                    world_view_list_changes(&band->world->view, band->listed.band,
                                            band->earlier.header.version, &changes);
    list_each (change, &changes)
        for (int i = 0; i < 9; i++)
            want(band, change->x - band->first_x + i / 3 - 1, change->z + i % 3 - 1);
    list_each (chunk, &band->earlier.list)
        if (chunk->has_markers || !chunk->fingerprint)
            want(band, chunk->line, chunk->z);
    free(changes.items);
    return is_known;
}

static void want_area(struct band *band, struct area area)
{
    struct area cells = area_cells(area, CHUNK_SHIFT);
    for (int32_t x = cells.west; x < cells.east; x++)
        for (int32_t y = cells.south; y < MIN(cells.north, cells.south + LINE_ROWS); y++)
            want(band, x - band->first_x, -y - 1);
}

static struct strip *strip_of(struct band *band, int line)
{
    return &band->strips[(line + 3) % 3];
}

/* It loads the rows on either side too, since they shade those that are wanted. */
static void load_strip(struct band *band, int stretch, int line)
{
    struct rows rows = {0};
    for (int near = MAX(line - 1, 0); near <= MIN(line + 1, BAND_WIDTH - 1); near++)
        rows = rows_unite(rows, band->wanted[stretch][near]);
    struct strip *strip = strip_of(band, line);
    strip_begin(strip, band->first_x + line);
    struct rows *empty = &band->empty[line + 1];
    if (rows.first == rows.end || (rows.first >= empty->first && rows.end <= empty->end))
        strip_skip(strip, rows);
    else
        *empty = strip_load(strip, (struct rows){rows.first - 1, rows.end + 1});
}

/* Finds those around a chunk that its picture depends on, and gives their fingerprint. */
static uint32_t find_around(struct band *band, int line, int32_t z,
                            struct strip_chunk *around[3][3])
{
    uint64_t hashes[3][3] = {0};
    for (int south = -1; south <= 1; south++)
        for (int east = -1; east <= 1; east++) {
            struct strip_chunk *other = around[south + 1][east + 1] =
                rules_look_at(&band->world->rules, east, south)
                    ? strip_find(strip_of(band, line + east), z + south)
                    : NULL;
            hashes[south + 1][east + 1] = other ? other->saved.hash : 0;
        }
    return (uint32_t)stamp_mix(band->world->settings, hashes, sizeof hashes);
}

static void paint(struct band *band, int line, struct strip_chunk *around[3][3])
{
    struct stack_window window;
    for (int i = 0; i < 9; i++) {
        struct strip_chunk *other = around[i / 3][i % 3];
        if (other)
            strip_scan(strip_of(band, line + i % 3 - 1), other);
        window.at[i / 3][i % 3] =
            other && other->state == CHUNK_SCANNED ? &other->blocks.stack : NULL;
    }
    struct chunk_place place = around[1][1]->saved.place;
    window_draw(&window, &band->patch, place.x, -place.z - 1);
}

/* A damaged chunk keeps the land that it had. */
static void draw(struct band *band, int line, struct strip_chunk *chunk)
{
    struct chunk_place place = chunk->saved.place;
    if (!areas_overlap(area_of_cell(place.x, -place.z - 1, CHUNK_SHIFT), band->sink->area))
        return;
    struct strip_chunk *around[3][3];
    const struct drawn_chunk *earlier = drawn_chunks_find(&band->earlier, line, place.z);
    struct drawn_chunk *drawn = list_add(&band->drawn.list);
    *drawn = (struct drawn_chunk){place.z, find_around(band, line, place.z, around),
                                  .line = (uint16_t)line};
    drawn->has_markers =
        bedrock_signs_add(&chunk->saved, &band->world->places, band->part, band->sink);
    if (earlier && earlier->fingerprint == drawn->fingerprint)
        return;
    strip_scan(strip_of(band, line), chunk);
    if (chunk->state == CHUNK_SCANNED) {
        paint(band, line, around);
        return;
    }
    drawn->fingerprint = 0;
    sink_warn(band->sink, "%s: chunk %d,%d is skipped: %s", band->part->path, place.x, place.z,
              chunk->fault.message);
}

static bool send_patch(struct band *band, struct fault *err)
{
    struct patch patch = band->patch;
    band->patch = (struct patch){.layer = patch.layer};
    return band->sink->take(band->sink, &patch, err);
}

static bool draw_stretch(struct band *band, int stretch, struct fault *err)
{
    load_strip(band, stretch, -1);
    load_strip(band, stretch, 0);
    for (int line = 0; line < BAND_WIDTH; line++) {
        load_strip(band, stretch, line + 1);
        const struct strip *strip = strip_of(band, line);
        struct rows rows = band->wanted[stretch][line];
        for (int row = rows.first; row < rows.end; row++)
            for (size_t i = 0; i < strip->rows[row_of(row)].count; i++)
                draw(band, line, strip->chunks.items[strip->rows[row_of(row)].first + i]);
        band->sink->progress = (stretch + (line + 1.0) / BAND_WIDTH) / STRETCHES;
        bool is_due = (line + 1) % PAGE_LINES == 0 && band->patch.chunks.count >= PATCH_CHUNKS_MIN;
        if (!cursor_check(band->cursor, err) || (is_due && !send_patch(band, err)))
            return false;
    }
    return true;
}

static void keep_unwanted(struct band *band)
{
    struct drawn_chunks kept = {0};
    list_each (chunk, &band->earlier.list) {
        int row;
        struct rows rows = *wanted_at(band, chunk->line, chunk->z, &row);
        if (row < rows.first || row >= rows.end)
            *list_add(&kept.list) = *chunk;
    }
    drawn_chunks_merge(&band->drawn, &kept);
    free(kept.list.items);
}

static void tell_findings(struct band *band, bool is_read_whole)
{
    unsigned dimensions = 0;
    for (size_t i = 0; i < COUNT(band->strips); i++) {
        dimensions |= band->strips[i].dimensions;
        if (band->strips[i].has_added_dimension)
            band->world->has_added_dimension = true;
    }
    if (is_read_whole)
        world_view_note_band(&band->world->view, band->listed.band, dimensions);
}

/* A restored backup is older than what was drawn too, but its log is whole. */
static bool check_log(const struct band *band, struct fault *err)
{
    const struct snapshot *snapshot = band->world->view.snapshot;
    return !snapshot->doubt || snapshot->sequence >= band->earlier.header.sequence ||
           fail(err, FAULT_DAMAGED,
                "%s, and the world is older than the map's, so its land stays as it was; copy the "
                "world whole, or start the game on it once",
                snapshot->doubt);
}

static bool draw_band(struct band *band, struct fault *err)
{
    const struct world_view *view = &band->world->view;
    bool compares_all = !want_changes(band);
    if (compares_all)
        want_area(band, area_intersect(band->part->area, band->sink->area));
    for (int stretch = 0; stretch < STRETCHES && !band->listed.is_empty; stretch++)
        if (!draw_stretch(band, stretch, err))
            return false;
    tell_findings(band, compares_all && !band->listed.is_empty &&
                            area_contains(band->sink->area, band->part->area));
    keep_unwanted(band);
    band->drawn.header =
        (struct drawn_header){band->world->settings, view->snapshot->sequence, view->version};
    drawn_chunks_save(&band->drawn, band->sink);
    drawn_chunks_remove_others(band->has_earlier ? &band->earlier : NULL, &band->drawn,
                               band->first_x, &band->patch);
    return send_patch(band, err);
}

bool bedrock_band_read(const struct source *source, const struct part *part, struct sink *sink,
                       struct fault *err)
{
    (void)source;
    struct band *band = NEW(struct band);
    struct bedrock_world *world = band->world = part->shared;
    band->part = part;
    band->sink = sink;
    band->listed = world->view.bands.items[part->role];
    band->first_x = band->listed.band * BAND_WIDTH;
    band->patch.layer = part->layer;
    band->has_earlier = drawn_chunks_recall(&band->earlier, sink);
    band->cursor = cursor_new(world->view.snapshot);
    for (size_t i = 0; i < COUNT(band->strips); i++)
        band->strips[i] =
            (struct strip){band->cursor,
                           world->view.dimension,
                           world->shows_unfinished,
                           &world->rules,
                           band->listed.band,
                           .scans_at_once = !band->has_earlier && !world->rules.has_geometry};
    bool ok = check_log(band, err) && draw_band(band, err);
    for (size_t i = 0; i < COUNT(band->strips); i++)
        strip_clear(&band->strips[i]);
    cursor_free(band->cursor);
    patch_clear(&band->patch);
    free(band->earlier.list.items);
    free(band->drawn.list.items);
    free(band);
    return ok;
}
