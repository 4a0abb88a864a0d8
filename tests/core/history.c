/* Random work on a store, after which every moment must equal a copy that was made at the time.
 * It calls core, so that days can pass, and work can go on while deletions are half done. */
#include "core/base/calendar.h"
#include "core/store/check/check.h"
#include "core/store/history/difference.h"
#include "core/store/history/schedule.h"
#include "core/store/layers.h"
#include "core/store/maintenance.h"
#include "core/store/markers/markers.h"
#include "core/store/pages/contents.h"
#include "core/store/pages/sweep.h"
#include "core/store/seasons.h"
#include "tests/support/model.h"
#include "tests/support/store/rig.h"
#include "tests/support/store/stores.h"

enum {
    /* The land is three pages a side, and meets the origin, where the pages of all levels do. */
    FIRST = -4,
    SIDE = 12,
    LOOKS = 4, /* There are few, so that equal pages come up often. Look 0 is fog. */
    LAYERS = 3,
    WORLDS = 3,
    ROUNDS = 6,
    COMMITS_PER_ROUND = 20,
};

#define LAND ((struct area){16 * FIRST, 16 * FIRST, 16 * (FIRST + SIDE), 16 * (FIRST + SIDE)})
#define cell_each(x, y, cells)                                                                     \
    for (int32_t y = (cells).south; (y) < (cells).north; (y)++)                                    \
        for (int32_t x = (cells).west; (x) < (cells).east; (x)++)
#define ALL_CELLS ((struct area){0, 0, SIDE, SIDE})

static const char *const layer_names[LAYERS] = {"world", "a", "b"};
static const char *const keys[WORLDS] = {"initial", "second", "third"};
static const struct history_rules rules = {true, 60, .keep_all_days = 1, .keep_daily_days = 4};

struct layer_copy {
    int looks[SIDE][SIDE];
    int is_mean, has_chosen_rule;
    int marker; /* It is the x of the layer's one marker, or 0 without one. */
};

struct season_copy {
    struct moment moment; /* The present has the id 0. */
    struct layer_copy layers[LAYERS];
};

struct season_model {
    struct season_copy present;
    LIST(struct season_copy) moments;
};

struct trial {
    uint64_t seed;
    struct store *store;
    int64_t now, newest_moment;
    struct season_model models[WORLDS];
    int shown;
    int moments_checked;
    /* These hold for one step. */
    struct txn *txn;
    struct season season;
    struct season_model *model;
    int layer;
    struct area cells;
};

static int roll(struct trial *trial, int limit)
{
    return (int)random_below(&trial->seed, limit);
}

static struct area pixels_of(struct area cells)
{
    return (struct area){16 * (FIRST + cells.west), 16 * (FIRST + cells.south),
                         16 * (FIRST + cells.east), 16 * (FIRST + cells.north)};
}

/* Half of them are whole pages. */
static struct area random_cells(struct trial *trial)
{
    int unit = roll(trial, 2) ? 4 : 1, count = SIDE / unit;
    int west = roll(trial, count), south = roll(trial, count);
    int east = west + 1 + roll(trial, count - west);
    int north = south + 1 + roll(trial, count - south);
    return (struct area){unit * west, unit * south, unit * east, unit * north};
}

static struct chunk chunk_of(int32_t x, int32_t y, int look)
{
    struct chunk chunk = {.x = FIRST + x, .y = FIRST + y};
    for (int i = 0; look && i < CHUNK_PIXELS; i++)
        if (look != 1 || i % 7 == 0)
            chunk.pixels[i] =
                RGBA(20 * x, 80 * look, 50 * (i % 5), look == 2 ? 1 + i % 3 * 99 : 255);
    return chunk;
}

static int count_chunks(const struct layer_copy *layer, struct area cells)
{
    int count = 0;
    cell_each (x, y, cells)
        count += layer->looks[y][x] != 0;
    return count;
}

static int fill(struct layer_copy *layer, struct area cells, int look)
{
    int changed = 0;
    cell_each (x, y, cells) {
        changed += layer->looks[y][x] != look;
        layer->looks[y][x] = look;
    }
    return changed;
}

static struct layer_copy *chosen_layer(struct trial *trial)
{
    return &trial->model->present.layers[trial->layer];
}

static int64_t run_sweep(struct trial *trial, const struct season *season, struct sweep sweep)
{
    struct layer_list layers = {1, {name_of(layer_names[trial->layer])}};
    sweep.layers = &layers;
    sweep.area = pixels_of(trial->cells);
    struct sweep_progress progress = {0};
    while (!progress.finished)
        progress = sweep_step(trial->txn, season, &sweep, progress);
    return progress.changed;
}

static void write_cells(struct trial *trial)
{
    struct open_layer *layer = layer_open(trial->txn, &trial->season, layer_names[trial->layer]);
    int look = roll(trial, LOOKS), changed = 0;
    cell_each (x, y, trial->cells) {
        struct chunk chunk = chunk_of(x, y, look);
        changed += layer_write(trial->txn, layer, &chunk);
    }
    ck_assert_int_eq(changed, fill(chosen_layer(trial), trial->cells, look));
}

static void erase_cells(struct trial *trial)
{
    int64_t changed = run_sweep(trial, &trial->season, (struct sweep){.kind = SWEEP_ERASE});
    ck_assert_int_eq(changed, fill(chosen_layer(trial), trial->cells, 0));
}

static void erase_from_history(struct trial *trial)
{
    erase_cells(trial);
    list_each (copy, &trial->model->moments) {
        struct season then = trial->season;
        season_go_to(trial->txn->db, &then, copy->moment.id);
        int64_t changed = run_sweep(trial, &then, (struct sweep){.kind = SWEEP_ERASE});
        ck_assert_int_eq(changed, fill(&copy->layers[trial->layer], trial->cells, 0));
    }
}

static void reveal(struct trial *trial)
{
    int source = roll(trial, LAYERS), overwrites = roll(trial, 2), expected = 0;
    struct layer_copy *from = &trial->model->present.layers[source], *into = chosen_layer(trial);
    if (count_chunks(from, area_align(trial->cells, 2)) && from->has_chosen_rule &&
        !count_chunks(into, ALL_CELLS) && !into->has_chosen_rule) {
        into->has_chosen_rule = true;
        into->is_mean = from->is_mean;
    }
    cell_each (x, y, trial->cells)
        if (from->looks[y][x] && (overwrites || !into->looks[y][x]))
            expected += fill(into, area_of_cell(x, y, 0), from->looks[y][x]);
    struct sweep sweep = {overwrites ? SWEEP_OVERWRITE : SWEEP_REVEAL,
                          .from = name_of(layer_names[source])};
    ck_assert_int_eq(run_sweep(trial, &trial->season, sweep), expected);
}

/* The coarse levels stay as they are until a moment or a check needs them. */
static void choose_rule(struct trial *trial)
{
    struct layer_copy *layer = chosen_layer(trial);
    layer->has_chosen_rule = true;
    layer->is_mean = roll(trial, 2);
    layer_update(trial->txn, &trial->season, layer_names[trial->layer],
                 &(struct layer_update){.sets_reduce = true,
                                        .reduce = layer->is_mean ? REDUCE_MEAN : REDUCE_PICK});
}

static void move_marker(struct trial *trial)
{
    const char *layer = layer_names[trial->layer];
    int x = chosen_layer(trial)->marker = roll(trial, 3);
    json_t *fields = json_pack("{s:s, s:s, s:i, s:i}", "id", "m", "layer", layer, "x", x, "y", 0);
    struct marker *marker = marker_new(fields, &trial->txn->db->fault);
    if (x)
        marker_put(trial->txn, &trial->season, marker);
    else
        marker_remove(trial->txn, &trial->season, layer, "m");
    marker_release(marker);
    json_decref(fields);
}

static void delete_layer(struct trial *trial)
{
    trial->cells = ALL_CELLS;
    erase_cells(trial);
    markers_clear_layer(trial->txn, &trial->season, layer_names[trial->layer]);
    layer_delete(trial->txn, &trial->season, layer_names[trial->layer]);
    *chosen_layer(trial) = (struct layer_copy){0};
}

/* Copies each world that has just got a moment. The ids of one step may come in any order. */
static void copy_new_moments(struct trial *trial)
{
    int64_t known = trial->newest_moment;
    struct season season;
    for (int i = 0; i < WORLDS; i++) {
        if (!season_find(trial->txn->db, RIG_MAP, keys[i], &season) || season.last_moment <= known)
            continue;
        struct season_copy *copy = list_add(&trial->models[i].moments);
        *copy = trial->models[i].present;
        ck_assert(moment_with_id(trial->txn->db, season.id, season.last_moment, &copy->moment));
        if (season.last_moment > trial->newest_moment)
            trial->newest_moment = season.last_moment;
    }
}

static void take_moment(struct trial *trial)
{
    moment_take(trial->txn, &trial->season,
                &(struct moment){.time = trial->now, .is_permanent = !roll(trial, 8)});
    copy_new_moments(trial);
}

static void drop_copy(struct season_model *model, size_t index)
{
    struct season_copy *copy = &model->moments.items[index];
    memmove(copy, copy + 1, (--model->moments.count - index) * sizeof *copy);
}

static void delete_moment(struct trial *trial)
{
    if (!trial->model->moments.count)
        return;
    int index = roll(trial, (int)trial->model->moments.count);
    moment_delete(trial->txn, &trial->season, trial->model->moments.items[index].moment.id);
    drop_copy(trial->model, index);
}

static bool is_thinned_out(const struct season_copy *copy, int64_t now)
{
    char periods[2][16];
    int64_t age = now - copy->moment.time;
    for (int i = 0; i < 2; i++)
        strftime(periods[i], sizeof *periods, age > 4 * (int64_t)DAY_SECONDS ? "%G %V" : "%F",
                 gmtime_r(&(time_t){copy[i].moment.time}, &(struct tm){0}));
    return !copy->moment.is_permanent && age > DAY_SECONDS && text_equal(periods[0], periods[1]);
}

static void let_time_pass(struct trial *trial)
{
    trial->now += 3600 * (int64_t)(1 + roll(trial, roll(trial, 3) ? 6 : 60));
    history_tend(trial->txn, RIG_MAP, &rules, trial->now);
    for (struct season_model *model = trial->models; model < trial->models + WORLDS; model++)
        for (size_t i = 0; i + 1 < model->moments.count;)
            if (is_thinned_out(&model->moments.items[i], trial->now))
                drop_copy(model, i);
            else
                i++;
    copy_new_moments(trial);
    struct season_model *model = trial->model;
    expect(!model->moments.count ||
               !memcmp(model->moments.items[model->moments.count - 1].layers[0].looks,
                       model->present.layers[0].looks, sizeof model->present.layers[0].looks),
           "an hour has passed, and no moment shows the changes");
}

static void free_a_little(struct trial *trial)
{
    if (!moments_purge(trial->txn, 1 + roll(trial, 60)))
        seasons_purge(trial->txn, 1 + roll(trial, 60));
}

static void switch_key(struct trial *trial)
{
    struct season season;
    trial->shown = roll(trial, WORLDS);
    if (season_find(trial->txn->db, RIG_MAP, keys[trial->shown], &season))
        season_show(trial->txn, &season);
    else
        season_start(trial->txn, RIG_MAP, keys[trial->shown],
                     &(struct season_rules){.keeps_history = true});
    copy_new_moments(trial);
}

static void discard(struct trial *trial, int index)
{
    struct season season;
    if (index == trial->shown || !season_find(trial->txn->db, RIG_MAP, keys[index], &season))
        return;
    season_discard(trial->txn, RIG_MAP, keys[index]);
    free(trial->models[index].moments.items);
    trial->models[index] = (struct season_model){0};
}

static void discard_any(struct trial *trial)
{
    discard(trial, roll(trial, WORLDS));
}

static void begin_step(struct trial *trial, struct txn *txn)
{
    trial->txn = txn;
    season_current(txn->db, RIG_MAP, &trial->season);
    trial->model = &trial->models[trial->shown];
    trial->layer = roll(trial, LAYERS);
    trial->cells = random_cells(trial);
}

/* Several steps share a transaction, as the writer's jobs do. */
static void take_steps(void *context, struct txn *txn)
{
    static const struct {
        int weight;
        void (*take)(struct trial *);
    } steps[] = {{24, write_cells},  {6, erase_cells},   {5, erase_from_history}, {16, reveal},
                 {5, choose_rule},   {8, move_marker},   {2, delete_layer},       {10, take_moment},
                 {5, delete_moment}, {9, let_time_pass}, {6, free_a_little},      {3, switch_key},
                 {1, discard_any}};
    struct trial *trial = context;
    for (int count = 1 + roll(trial, 3); count--;) {
        begin_step(trial, txn);
        size_t i = 0;
        for (int left = roll(trial, 100); (left -= steps[i].weight) >= 0;)
            i++;
        steps[i].take(trial);
    }
}

static pixel color_or_fog(struct image image, int32_t x, int32_t y)
{
    return area_contains(image.area, area_of_cell(x, y, 0)) ? *image_at(image, x, y) : FOG;
}

static void expect_levels(struct reader *reader, const struct layer *layer,
                          const struct layer_copy *copy, const char *what)
{
    static pixel pixels[3][16 * SIDE * 16 * SIDE];
    struct image right = {LAND, pixels[0], 16 * SIDE};
    cell_each (x, y, ALL_CELLS) {
        struct chunk chunk = chunk_of(x, y, copy->looks[y][x]);
        image_copy(right, chunk_image(&chunk));
    }
    for (int level = 0; level <= LEVEL_MAX; level++) {
        struct image stored = {right.area, pixels[2], right.stride}, fine = right;
        image_erase(stored);
        pages_read(reader->db, reader->codec, layer, level, stored);
        expect_same_image(stored, right, text("level %d of %s", level, what));
        right = (struct image){area_cells(fine.area, 1), pixels[(level + 1) % 2], fine.stride};
        cell_each (x, y, right.area)
            *image_at(right, x, y) = (copy->is_mean ? model_mean : model_reduce)((pixel[]){
                color_or_fog(fine, 2 * x, 2 * y + 1), color_or_fog(fine, 2 * x + 1, 2 * y + 1),
                color_or_fog(fine, 2 * x, 2 * y), color_or_fog(fine, 2 * x + 1, 2 * y)});
    }
}

static void expect_season(struct trial *trial, struct reader *reader, const struct season *season,
                          const struct season_copy *copy)
{
    for (int i = 0; i < LAYERS; i++) {
        const struct layer_copy *right = &copy->layers[i];
        struct layer layer = layer_find(reader->db, season, layer_names[i]);
        const char *what =
            text("%s in %s at %d", layer_names[i], season->content_key, (int)season->moment);
        expect(layer.chunks == count_chunks(right, ALL_CELLS), "%s has other chunks", what);
        struct area bounds = {0};
        cell_each (x, y, ALL_CELLS)
            if (right->looks[y][x])
                bounds = area_unite(bounds, pixels_of(area_of_cell(x, y, 0)));
        expect_area(layer.bounds, bounds);
        if (layer.id)
            expect_levels(reader, &layer, right, what);
        struct marker *marker =
            marker_find(reader->db, trial->store->live_markers, season, layer_names[i], "m");
        expect((marker ? marker->facts.x : 0) == right->marker, "%s has another marker", what);
        marker_release(marker);
    }
}

static void expect_difference(struct reader *reader, const struct season seasons[2],
                              const struct season_copy *first, const struct season_copy *second)
{
    struct layer_list layers = {2, {name_of(layer_names[0]), name_of(layer_names[1])}};
    struct difference found = {0};
    difference_find(reader,
                    &(struct difference_query){{&seasons[0], &seasons[1]}, &layers, .area = LAND},
                    &found);
    cell_each (x, y, ALL_CELLS) {
        int differs = first->layers[0].looks[y][x] != second->layers[0].looks[y][x] ||
                      first->layers[1].looks[y][x] != second->layers[1].looks[y][x];
        found.chunks -= differs;
        list_each (area, &found.areas)
            differs -= areas_overlap(*area, pixels_of(area_of_cell(x, y, 0)));
        expect(!differs, "the changes from %d to %d are wrong at %d,%d", (int)seasons[0].moment,
               (int)seasons[1].moment, x, y);
    }
    ck_assert_int_eq(found.chunks, 0);
    free(found.areas.items);
}

static void expect_model(struct trial *trial, struct reader *reader, int index)
{
    const struct season_model *model = &trial->models[index];
    struct season present;
    if (!season_find(reader->db, RIG_MAP, keys[index], &present))
        return;
    expect_season(trial, reader, &present, &model->present);
    int64_t id = 0;
    list_each (copy, &model->moments) {
        id = moment_after(reader->db, present.id, id);
        ck_assert_int_eq(id, copy->moment.id);
        struct season pair[2] = {present, present};
        season_go_to(reader->db, &pair[0], id);
        expect_season(trial, reader, &pair[0], copy);
        expect_difference(reader, pair, copy, &model->present);
        struct season_copy *other = &model->moments.items[roll(trial, (int)model->moments.count)];
        season_go_to(reader->db, &pair[1], other->moment.id);
        expect_difference(reader, pair, copy, other);
        trial->moments_checked++;
    }
    ck_assert_int_eq(moment_after(reader->db, present.id, id), 0);
}

static void commit(struct trial *trial, void (*apply)(void *, struct txn *))
{
    struct fault err;
    expect(writer_run(trial->store->writer, apply, trial, &err), "%s", err.message);
}

static void finish_rebuilds(void *context, struct txn *txn)
{
    (void)context;
    while (maintenance_rebuild(txn))
        continue;
}

static void expect_everything(struct trial *trial)
{
    commit(trial, finish_rebuilds);
    struct fault err;
    struct reader *reader = must(reader_open(trial->store->path, &err));
    db_begin_read(reader->db);
    for (int i = 0; i < WORLDS; i++)
        expect_model(trial, reader, i);
    struct check_report report = {0};
    store_check(reader->db, false, &report);
    expect(!report.messages.count, "%s", report.messages.items[0]);
    expect(db_end(reader->db, &err), "%s", err.message);
    reader_close(reader);
}

static void expect_none(struct trial *trial, const char *rows)
{
    ck_assert(store_maintain(trial->store, NULL, &(struct fault){0}));
    expect(!sql_run_on(trial->store->path, text("SELECT count(*) FROM %s", rows)), "there are %s",
           rows);
}

static void delete_everything(void *context, struct txn *txn)
{
    struct trial *trial = context;
    begin_step(trial, txn);
    for (trial->layer = 0; trial->layer < LAYERS; trial->layer++)
        delete_layer(trial);
    while (trial->model->moments.count)
        delete_moment(trial);
    for (int i = 0; i < WORLDS; i++)
        discard(trial, i);
    free(trial->model->moments.items);
}

/* A row is a seed. */
TEST_ROWS(every_moment_equals_its_copy_at_every_level_and_no_page_leaks, test_size(4, 150))
{
    struct trial *trial = scratch(sizeof *trial);
    *trial = (struct trial){row + 1, rig_start((struct rig_options){0})->store,
                            .now = (time(NULL) / DAY_SECONDS + 2) * DAY_SECONDS};
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < COMMITS_PER_ROUND; i++)
            commit(trial, take_steps);
        expect_everything(trial);
    }
    ck_assert_int_gt(trial->moments_checked, 10);

#define UNSEEN " p WHERE NOT EXISTS (SELECT 1 FROM moments WHERE id > p.since AND id = p.until)"
    expect_none(trial, "past_pages" UNSEEN);
    expect_none(trial, "past_markers" UNSEEN);
    expect_none(trial, "(SELECT 1 FROM contents GROUP BY id >> 22, data HAVING count(*) > 1)");
    expect_everything(trial);

    commit(trial, delete_everything);
    static const char *const leftovers[] = {"contents",
                                            "content_counts",
                                            "pages",
                                            "past_pages",
                                            "past_markers",
                                            "past_layers",
                                            "moments",
                                            "history_size WHERE bytes",
                                            "layers WHERE name != 'world'"};
    for (size_t i = 0; i < COUNT(leftovers); i++)
        expect_none(trial, leftovers[i]);
}

/* All of these have one checksum, and there are more of them than a bucket has slots. */
static void add_colliding_contents(void *context, struct txn *txn)
{
    (void)context;
    page_key key = page_key_at(1, 0, 0, 0);
    int32_t slots[150];
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t i = 0; i < COUNT(slots); i++) {
            uint32_t words[] = {UINT32_MAX, i};
            struct content bytes = {.colors = {(unsigned char *)words, .size = sizeof words}};
            struct content_search found = content_search(txn->db, key, &bytes);
            content_add(txn->db, key, found, &bytes);
            int32_t slot = found.slot;
            expect(!pass || slot == slots[i], "content %u is stored twice", i);
            slots[i] = slot;
            size_t size = 0;
            const void *stored = content_find(txn->db, content_id(key, slot), &size);
            expect(size == sizeof words && !memcmp(stored, words, size), "%u got another's", i);
        }
}

TEST(pages_with_the_same_hash_keep_their_own_bytes)
{
    struct trial trial = {.store = rig_start((struct rig_options){0})->store};
    commit(&trial, add_colliding_contents);
}
