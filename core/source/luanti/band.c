#include "core/source/luanti/band.h"

#include "core/source/luanti/relief.h"
#include "core/source/natural/paint.h"

#include <limits.h>
#include <xxhash.h>

enum {
    /* A part that waits for earlier ones stops at its second patch, so large patches keep cores
     * busy. */
    BAND_PATCH_CHUNKS = 4 * PATCH_CHUNKS,
    FINGERPRINT_TO_RETRY = 2, /* real fingerprints are odd */
};

struct column {
    uint8_t levels[BLOCK_SPAN / CHAR_BIT]; /* a bit for each block */
    int top, bottom;
    uint64_t fingerprint;
    struct top_view *view; /* once it has been looked at */
    bool is_damaged;
};

struct line {
    int number;
    struct column *columns[BLOCK_SPAN];
};

/* A band is drawn line by line, and keeps the lines on either side for its shading. */
struct band {
    const struct part *part;
    const struct luanti_map *world;
    struct sink *sink;
    bool is_natural, is_shaded, draws_all;
    struct fingerprints fingerprints;
    struct map_db *map;
    struct block_reader *reader;
    block_entries entries;
    struct block_copies copies;
    struct line lines[3];
    struct patch patch;
};

static struct line *line_of(struct band *band, int number)
{
    return &band->lines[(number + 3) % 3];
}

static struct column *column_at(struct band *band, struct column_id id)
{
    const struct line *line = line_of(band, id.line);
    return id.step >= 0 && id.step < BLOCK_SPAN && line->number == id.line ? line->columns[id.step]
                                                                           : NULL;
}

static struct area steps_area(const struct band *band, int line, int first, int count)
{
    return columns_area(band->world->history.form, (struct column_id){line, first},
                        (struct column_id){line, first + count - 1});
}

static void clear_line(struct line *line)
{
    for (int step = 0; step < BLOCK_SPAN; step++)
        if (line->columns[step]) {
            free(line->columns[step]->view);
            free(line->columns[step]);
            line->columns[step] = NULL;
        }
}

static void add_block(struct line *line, const struct block_entry *entry)
{
    struct column **slot = &line->columns[entry->column.step];
    if (!*slot) {
        *slot = NEW(struct column);
        (*slot)->bottom = entry->y;
    }
    struct column *column = *slot;
    int level = entry->y + BLOCK_LIMIT;
    column->levels[level / CHAR_BIT] |= 1 << level % CHAR_BIT;
    column->top = entry->y; /* both indices give a column from the bottom up */
    int64_t facts[] = {entry->rowid, entry->y, entry->column.step, entry->column.line};
    column->fingerprint += XXH3_64bits(facts, sizeof facts);
}

static bool list_line(struct band *band, int number, struct fault *err)
{
    struct line *line = line_of(band, number);
    if (number < 0 || number >= BLOCK_SPAN || line->number == number)
        return true;
    clear_line(line);
    line->number = number;
    int bottom = band->world->lowest >> CHUNK_SHIFT, top = band->world->highest >> CHUNK_SHIFT;
    for (int progress = 0; progress >= 0;) {
        if (!map_db_list_line(band->map, number, &progress, &band->entries, err))
            return false;
        list_each (entry, &band->entries)
            if (entry->y >= bottom && entry->y <= top)
                add_block(line, entry);
    }
    return true;
}

/* Names the next few blocks from `y` down, and returns where to go on. */
static int choose_blocks(const struct column *column, int y, struct block_copies *copies)
{
    for (copies->count = 0; y >= column->bottom && copies->count < COPIES_MAX; y--)
        if (column->levels[(y + BLOCK_LIMIT) / CHAR_BIT] >> (y + BLOCK_LIMIT) % CHAR_BIT & 1)
            copies->ys[copies->count++] = y;
    return y;
}

static bool is_settled(const struct column *column)
{
    return column->is_damaged || column->view->found == CHUNK_PIXELS;
}

static void draw_copies(struct band *band, struct column_id id, struct column *column)
{
    const struct block_copies *copies = &band->copies;
    for (int i = 0; i < copies->count && !is_settled(column); i++) {
        struct fault why;
        column->is_damaged = !block_draw(band->reader, copies->data[i].bytes, copies->data[i].size,
                                         copies->ys[i], column->view, &why);
        if (!column->is_damaged ||
            id.line / BAND_LINES != band->part->role / BAND_LINES) /* Its own band reports it. */
            continue;
        struct area place = area_cells(steps_area(band, id.line, id.step, 1), CHUNK_SHIFT);
        sink_warn(band->sink, "%s: the block at %d,%d,%d is skipped with its column: %s",
                  band->part->path, place.west, copies->ys[i], place.south, why.message);
    }
}

/* The view is NULL if the column is missing or damaged. */
static bool look_at(struct band *band, struct column_id id, const struct top_view **view,
                    struct fault *err)
{
    struct column *column = column_at(band, id);
    if (column && !column->view) {
        column->view = NEW(struct top_view);
        for (int y = column->top; y >= column->bottom && !is_settled(column);) {
            y = choose_blocks(column, y, &band->copies);
            if (!map_db_copy(band->map, id, &band->copies, err))
                return false;
            draw_copies(band, id, column);
        }
    }
    *view = column && !column->is_damaged ? column->view : NULL;
    return true;
}

static bool paint_classic(struct band *band, struct column_id id, const struct top_view *view,
                          struct chunk *chunk, struct fault *err)
{
    const struct top_view *beside, *behind;
    if (!band->is_shaded) {
        memcpy(chunk->pixels, view->pixels, sizeof chunk->pixels);
        return true;
    }
    if (!look_at(band, (struct column_id){id.line - 1, id.step}, &beside, err) ||
        !look_at(band, (struct column_id){id.line, id.step - 1}, &behind, err))
        return false;
    bool lines_run_south = band->world->history.form.has_xyz;
    top_view_shade(view, lines_run_south ? beside : behind, lines_run_south ? behind : beside,
                   chunk->pixels);
    return true;
}

static bool paint_natural(struct band *band, struct column_id id, struct chunk *chunk,
                          struct fault *err)
{
    struct neighbourhood around;
    bool lines_run_south = band->world->history.form.has_xyz;
    for (int line = 0; line < 3; line++)
        for (int step = 0; step < 3; step++) {
            const struct top_view *view;
            if (!look_at(band, (struct column_id){id.line + line - 1, id.step + step - 1}, &view,
                         err))
                return false;
            around.at[lines_run_south ? step : line][lines_run_south ? line : step] =
                view && view->has_land ? &view->terrain : NULL;
        }
    terrain_paint(&around, !band->is_shaded, chunk);
    return true;
}

static bool draw_column(struct band *band, struct column_id id, struct fault *err)
{
    if (!column_at(band, id))
        return true;
    struct area place = steps_area(band, id.line, id.step, 1);
    if (!areas_overlap(place, band->sink->area))
        return true;
    const struct top_view *view;
    if (!look_at(band, id, &view, err))
        return false;
    if (!view) {
        *list_add(&band->patch.spared) = place;
        band->fingerprints.runs[id.line % BAND_LINES][id.step / RUN_STEPS] = FINGERPRINT_TO_RETRY;
    }
    if (!view || !view->has_land)
        return true;
    struct chunk *chunk =
        patch_add(&band->patch, place.west >> CHUNK_SHIFT, place.south >> CHUNK_SHIFT);
    return band->is_natural ? paint_natural(band, id, chunk, err)
                            : paint_classic(band, id, view, chunk, err);
}

static uint64_t sum_fingerprints(struct band *band, int line, int first, int count)
{
    uint64_t sum = 0;
    for (int step = first; step < first + count; step++) {
        const struct column *column = column_at(band, (struct column_id){line, step});
        sum += column ? column->fingerprint : 0;
    }
    return sum;
}

/* The fingerprint covers all that the run's picture depends on. */
static uint32_t fingerprint_run(struct band *band, int line, int first)
{
    uint64_t sum = sum_fingerprints(band, line, first, RUN_STEPS);
    if (!sum)
        return 0;
    if (band->is_natural)
        for (int other = line - 1; other <= line + 1; other++)
            sum += sum_fingerprints(band, other, first - 1, RUN_STEPS + 2);
    else if (band->is_shaded)
        sum += sum_fingerprints(band, line, first - 1, 1) +
               sum_fingerprints(band, line - 1, first, RUN_STEPS);
    return (uint32_t)sum | 1;
}

static bool draw_line(struct band *band, int line, struct fault *err)
{
    struct area whole = steps_area(band, line, 0, BLOCK_SPAN);
    if (!areas_overlap(whole, band->sink->area))
        return true;
    for (int other = line - (band->is_shaded || band->is_natural); other <= line + band->is_natural;
         other++)
        if (!list_line(band, other, err))
            return false;
    if (band->draws_all)
        *list_add(&band->patch.replaced) = whole;
    for (int first = 0; first < BLOCK_SPAN; first += RUN_STEPS) {
        uint32_t *known = &band->fingerprints.runs[line % BAND_LINES][first / RUN_STEPS];
        uint32_t fingerprint = fingerprint_run(band, line, first);
        if (fingerprint == *known && !band->draws_all)
            continue;
        *known = fingerprint;
        if (!band->draws_all)
            *list_add(&band->patch.replaced) = steps_area(band, line, first, RUN_STEPS);
        for (int step = first; step < first + RUN_STEPS; step++)
            if (!draw_column(band, (struct column_id){line, step}, err))
                return false;
    }
    return true;
}

static bool draw_lines(struct band *band, struct fault *err)
{
    for (int done = 1; done <= BAND_LINES; done++) {
        if (!draw_line(band, band->part->role + done - 1, err))
            return false;
        if (done < BAND_LINES && band->patch.chunks.count < BAND_PATCH_CHUNKS)
            continue;
        struct patch patch = band->patch;
        band->patch = (struct patch){.layer = patch.layer};
        band->sink->progress = (double)done / BAND_LINES;
        if (!band->sink->take(band->sink, &patch, err))
            return false;
    }
    fingerprints_save(band->sink, &band->world->history, &band->fingerprints);
    return true;
}

static bool draw_band(struct band *band, struct fault *err)
{
    const struct luanti_map *world = band->world;
    band->map = map_db_open(band->part->path, err);
    band->reader = block_reader_new(world->colors, band->is_natural, world->lowest, world->highest);
    for (size_t i = 0; i < COUNT(band->lines); i++)
        band->lines[i].number = INT_MIN;
    bool ok = band->map &&
              (map_db_form(band->map).has_xyz == world->history.form.has_xyz ||
               fail(err, FAULT_BUSY, "%s is being replaced", band->part->path)) &&
              draw_lines(band, err);
    patch_clear(&band->patch);
    for (size_t i = 0; i < COUNT(band->lines); i++)
        clear_line(&band->lines[i]);
    for (int i = 0; i < COPIES_MAX; i++)
        buffer_clear(&band->copies.data[i]);
    free(band->entries.items);
    block_reader_free(band->reader);
    map_db_close(band->map);
    return ok;
}

bool band_read(const struct source *source, const struct part *part, struct sink *sink,
               struct fault *err)
{
    struct band *band = NEW(struct band);
    band->part = part;
    band->world = part->shared;
    band->sink = sink;
    band->is_natural = band->world->drawing.is_natural;
    band->is_shaded = !drawing_of(source).is_flat;
    band->patch.layer = part->layer;
    enum band_need need =
        fingerprints_recall(sink, &band->world->history, part->role, &band->fingerprints);
    band->draws_all = need == BAND_NEEDS_DRAWING;
    bool ok = need == BAND_NEEDS_NOTHING || draw_band(band, err);
    free(band);
    return ok;
}
