#include "core/source/luanti/band.h"

#include "core/source/blocks/stack.h"
#include "core/source/luanti/block.h"
#include "core/source/luanti/block_finder.h"

#include <limits.h>
#include <xxhash.h>

enum {
    /* A part that waits for earlier ones stops at its second patch, so large patches keep cores
     * busy. */
    BAND_PATCH_CHUNKS = 4 * PATCH_CHUNKS,
    KEPT_COLUMNS_MAX = 256,
    BAND_SIGNS_MAX = 2000,    /* More than become markers, so that the rest is reported. */
    FINGERPRINT_TO_RETRY = 2, /* real fingerprints are odd */
};

/* A column gets a view once it is looked at. */
struct view {
    struct stack stack;
    struct band *band;
    struct column_id id;
    int last_y; /* This block was loaded last. */
    bool lists_signs;
    sign_list signs;
};

struct column {
    struct column_levels levels;
    uint64_t fingerprint;
    struct view *view;
    bool is_damaged;
};

struct line {
    int number, count;
    struct column *columns[BLOCK_SPAN];
};

/* A band is drawn line by line, and keeps the lines on either side for its shading. */
struct band {
    const struct part *part;
    const struct luanti_map *world;
    struct sink *sink;
    const struct block_rules *rules;
    bool draws_all;
    struct fingerprints fingerprints;
    struct block_finder finder;
    struct block_reader *reader;
    block_entries entries;
    struct fault failure; /* It is the database's, and ends the reading. */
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

static void view_free(struct view *view)
{
    if (!view)
        return;
    stack_clear(&view->stack);
    free(view->signs.items);
    free(view);
}

static void clear_line(struct line *line)
{
    for (int step = 0; step < BLOCK_SPAN; step++)
        if (line->columns[step]) {
            view_free(line->columns[step]->view);
            free(line->columns[step]);
            line->columns[step] = NULL;
        }
}

static void add_block(struct line *line, const struct block_entry *entry)
{
    struct column **slot = &line->columns[entry->column.step];
    if (!*slot) {
        *slot = NEW(struct column);
        (*slot)->levels.bottom = entry->y;
        line->count++;
    }
    struct column *column = *slot;
    levels_add(&column->levels, entry->y);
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
    line->count = 0;
    int bottom = band->rules->lowest >> CHUNK_SHIFT, top = band->rules->highest >> CHUNK_SHIFT;
    for (int progress = 0; progress >= 0;) {
        if (!block_finder_list(&band->finder, number, bottom, top, &progress, &band->entries, err))
            return false;
        list_each (entry, &band->entries)
            if (entry->y >= bottom && entry->y <= top)
                add_block(line, entry);
    }
    return true;
}

static bool find_block(struct view *view, int y, struct slice *block)
{
    struct band *band = view->band;
    return !band->failure.kind &&
           block_finder_find(&band->finder, view->id, &column_at(band, view->id)->levels, y, block,
                             &band->failure);
}

/* Moves the signs from `first` on to their places in the world. */
static void place_signs(struct view *view, size_t first, int y)
{
    for (size_t i = first; i < view->signs.count; i++) {
        struct area place = steps_area(view->band, view->id.line, view->id.step, 1);
        struct sign *sign = &view->signs.items[i];
        sign->x += place.west;
        sign->height += y * SECTION_SIDE;
        sign->y += place.south;
    }
}

static bool load_block(struct stack *stack, int y, struct section_blocks *section,
                       struct fault *err)
{
    struct view *view = CONTAINER(stack, struct view, stack);
    struct slice block;
    view->last_y = y;
    if (!find_block(view, y, &block)) {
        *err = view->band->failure;
        return false;
    }
    if (!block.start)
        return true;
    if (!block_read(view->band->reader, block.start, block.size, section, err))
        return false;
    size_t known = view->signs.count;
    if (view->lists_signs)
        block_list_signs(view->band->reader, &view->signs);
    place_signs(view, known, y);
    return true;
}

/* Unpacking every block for its signs would cost several times the drawing. So the search ends with
 * the block under the last that the scan needed. */
static void list_signs_beneath(struct view *view)
{
    int y = view->last_y - 1;
    struct slice block;
    size_t known = view->signs.count;
    if (y >= view->stack.bottom && find_block(view, y, &block) && block.start)
        block_read_signs(view->band->reader, block.start, block.size, &view->signs);
    place_signs(view, known, y);
}

static void scan_column(struct band *band, struct column_id id, struct column *column)
{
    struct view *view = column->view = NEW(struct view);
    view->band = band;
    view->id = id;
    view->stack.rules = band->rules;
    view->stack.bottom = column->levels.bottom;
    view->stack.top = column->levels.top;
    view->stack.load = load_block;
    bool is_own = id.line / BAND_LINES == band->part->role / BAND_LINES;
    view->lists_signs = is_own && band->world->places.is_on;
    struct fault why;
    column->is_damaged = !stack_scan(&view->stack, true, &why);
    if (view->lists_signs && !column->is_damaged)
        list_signs_beneath(view);
    view->lists_signs = false;
    if (!column->is_damaged || band->failure.kind || !is_own)
        return;
    struct area place = area_cells(steps_area(band, id.line, id.step, 1), CHUNK_SHIFT);
    sink_warn(band->sink, "%s: the block at %d,%d,%d is skipped with its column: %s",
              band->part->path, place.west, view->last_y, place.south, why.message);
}

/* Gives NULL if the column is missing or damaged. */
static struct stack *look_at(struct band *band, struct column_id id)
{
    struct column *column = column_at(band, id);
    if (column && !column->view)
        scan_column(band, id, column);
    return column && !column->is_damaged ? &column->view->stack : NULL;
}

static void paint(struct band *band, struct column_id id, struct area place)
{
    struct stack_window window = {0};
    bool lines_run_south = band->world->history.form.has_xyz;
    for (int line = -1; line <= 1; line++)
        for (int step = -1; step <= 1; step++) {
            int east = lines_run_south ? line : step, south = lines_run_south ? step : line;
            if (rules_look_at(band->rules, east, south))
                window.at[south + 1][east + 1] =
                    look_at(band, (struct column_id){id.line + line, id.step + step});
        }
    window_draw(&window, &band->patch, place.west >> CHUNK_SHIFT, place.south >> CHUNK_SHIFT);
}

/* The line before is done with, up to here. The others are needed again for the next line, but a
 * long one loads its blocks anew rather than hold them all. */
static void release_behind(struct band *band, struct column_id id)
{
    int last = line_of(band, id.line)->count > KEPT_COLUMNS_MAX ? id.line + 1 : id.line - 1;
    for (int line = id.line - 1; line <= last; line++) {
        struct column *column = column_at(band, (struct column_id){line, id.step - 1});
        if (column && column->view)
            stack_clear(&column->view->stack);
    }
}

static bool draw_column(struct band *band, struct column_id id, struct fault *err)
{
    if (!column_at(band, id))
        return true;
    struct area place = steps_area(band, id.line, id.step, 1);
    if (!areas_overlap(place, band->sink->area))
        return true;
    const struct stack *stack = look_at(band, id);
    if (!stack) {
        *list_add(&band->patch.spared) = place;
        band->fingerprints.runs[id.line % BAND_LINES][id.step / RUN_STEPS] = FINGERPRINT_TO_RETRY;
    }
    if (stack && stack->has_land)
        paint(band, id, place);
    list_each (sign, &column_at(band, id)->view->signs)
        if (band->fingerprints.signs.count < BAND_SIGNS_MAX)
            *list_add(&band->fingerprints.signs) = *sign;
    release_behind(band, id);
    if (band->failure.kind)
        *err = band->failure;
    return !band->failure.kind;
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
    if (rules_look_at(band->rules, 1, 1))
        for (int other = line - 1; other <= line + 1; other++)
            sum += sum_fingerprints(band, other, first - 1, RUN_STEPS + 2);
    else if (band->rules->is_shaded)
        sum += sum_fingerprints(band, line, first - 1, 1) +
               sum_fingerprints(band, line - 1, first, RUN_STEPS);
    return (uint32_t)sum | 1;
}

static bool draw_line(struct band *band, int line, struct fault *err)
{
    struct area whole = steps_area(band, line, 0, BLOCK_SPAN);
    if (!areas_overlap(whole, band->sink->area))
        return true;
    for (int other = line - 1; other <= line + rules_look_at(band->rules, 1, 1); other++)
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
        if (band->fingerprints.signs.count)
            signs_remove_within(&band->fingerprints.signs,
                                steps_area(band, line, first, RUN_STEPS));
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
        size_t enough = band->rules->has_geometry ? PATCH_CHUNKS : BAND_PATCH_CHUNKS;
        if (done < BAND_LINES && band->patch.chunks.count < enough)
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
    band->reader = block_reader_new(band->rules);
    for (size_t i = 0; i < COUNT(band->lines); i++)
        band->lines[i].number = INT_MIN;
    bool ok = block_finder_open(&band->finder, &world->settings, world->history.form, err) &&
              draw_lines(band, err);
    patch_clear(&band->patch);
    for (size_t i = 0; i < COUNT(band->lines); i++)
        clear_line(&band->lines[i]);
    free(band->entries.items);
    block_reader_free(band->reader);
    block_finder_close(&band->finder);
    return ok;
}

bool band_read(const struct source *source, const struct part *part, struct sink *sink,
               struct fault *err)
{
    (void)source;
    struct band *band = NEW(struct band);
    band->part = part;
    band->world = part->shared;
    band->sink = sink;
    band->rules = &band->world->rules;
    band->patch.layer = part->layer;
    enum band_need need =
        fingerprints_recall(sink, &band->world->history, part->role, &band->fingerprints);
    band->draws_all = need == BAND_NEEDS_DRAWING;
    bool ok = need == BAND_NEEDS_NOTHING || draw_band(band, err);
    signs_give(&band->fingerprints.signs, &band->world->places, part, sink);
    free(band->fingerprints.signs.items);
    free(band);
    return ok;
}
