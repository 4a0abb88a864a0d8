#include "core/source/bedrock/world.h"

#include "core/source/bedrock/biomes.h"
#include "core/source/bedrock/level.h"
#include "core/source/bedrock/players.h"
#include "core/source/bedrock/strip.h"
#include "core/source/blocks/probe.h"
#include "core/source/minecraft/appearance.h"
#include "core/source/minecraft/world.h"

static char *inside(const char *path, const char *name)
{
    char *folder = world_of_path(path), *inner = path_join(folder, name);
    free(folder);
    return inner;
}

/* A world that is half copied has only some of its files. */
static bool recognise(const char *path)
{
    char *db = inside(path, "db"), *name = inside(path, "levelname.txt"),
         *current = path_join(db, "CURRENT"), *regions = inside(path, "region");
    bool is_ours = file_exists(current) ||
                   (!folder_exists(regions) && (file_exists(name) || folder_holds(db, ".ldb")));
    free(regions);
    free(current);
    free(name);
    free(db);
    return is_ours;
}

static bool open_view(struct world_view *view, const char *path, enum dimension_id dimension,
                      struct fault *err)
{
    char *db = inside(path, "db");
    bool ok = world_view_open(view, db, dimension, err);
    free(db);
    return ok;
}

static void finish(void *shared, text_list *warnings)
{
    struct bedrock_world *world = shared;
    colors_warn_of_unknown(&world->rules, "are looked through if an add-on has added them",
                           warnings);
    if (world->has_added_dimension && world->view.dimension == DIMENSION_OVERWORLD)
        *list_add(warnings) =
            text_format("%s has dimensions of add-ons, which are not drawn", world->folder);
    world_view_close(&world->view);
    block_rules_clear(&world->rules);
    json_decref(world->names_by_key);
    free(world->folder);
    free(world);
}

static void add_bands(const struct source *source, struct survey *survey)
{
    const struct bedrock_world *world = survey->shared;
    list_each (band, &world->view.bands)
        *list_add(&survey->parts) =
            (struct part){.name = text_format("x%d", band->band * BAND_WIDTH),
                          .path = text_copy(world->view.snapshot->folder),
                          .stamp = stamp_mix(band->stamp, &world->settings, sizeof world->settings),
                          .layer = source->layer,
                          .area = bedrock_band_area(band->band),
                          .role = (int)(band - world->view.bands.items),
                          .shared = survey->shared,
                          .read = bedrock_band_read};
}

/* The database's own log of events changes all the time. */
static bool concerns(const char *name)
{
    return !text_starts_with(name, "LOG");
}

static bool survey_world(const struct source *source, struct survey *survey, struct fault *err)
{
    struct bedrock_world *world = survey->shared = NEW(struct bedrock_world);
    struct drawing drawing = drawing_of(source);
    survey->finish = finish;
    survey->concerns = concerns;
    survey_note_style(survey, &drawing);
    world->folder = world_of_path(source->path);
    world->rules = block_rules_of(&drawing, GAME_MINECRAFT);
    world->places = place_rules_of(source);
    world->shows_unfinished = option_is_on(source->options, &unfinished_option);
    char *db = path_join(world->folder, "db");
    *list_add(&survey->folders) = text_copy(world->folder);
    *list_add(&survey->folders) = db;
    survey_note_denied(survey, db);
    colors_add_built_in(&world->rules, survey);
    if (!colors_add_own(&world->rules, source, world->folder, survey, err) ||
        !world_view_open(&world->view, db, dimension_of_path(source->path), err) ||
        (!world->view.is_fresh && !snapshot_check_tables(world->view.snapshot, err)))
        return false;
    world->settings =
        stamp_mix_drawing(colors_stamp(world->rules.colors) ^ place_rules_stamp(&world->places),
                          &drawing, world->shows_unfinished);
    survey->is_partial = world->view.snapshot->doubt;
    survey->if_empty = drawing.has_heights
                           ? "no chunk has blocks within its heights; widen --heights"
                           : "the game has saved no finished chunk of this dimension; play there "
                             "once, or check that the world is copied whole";
    add_bands(source, survey);
    if (world->places.is_on) {
        bedrock_level_survey(world, survey);
        bedrock_players_survey(world, survey);
    }
    return true;
}

static void find_companions(const char *path, companion_list *companions)
{
    for (enum dimension_id dimension = DIMENSION_NETHER;
         dimension < DIMENSION_COUNT && dimension_of_path(path) == DIMENSION_OVERWORLD;
         dimension++) {
        struct world_view view;
        struct fault ignored;
        if (open_view(&view, path, dimension, &ignored) && world_view_has_land(&view))
            companion_add_dimension(companions, path, dimension);
        world_view_close(&view);
    }
}

static bool probe_chunk(const struct source *source, struct strip_chunk *chunk, int x, int z,
                        struct top_block *column, struct fault *err)
{
    struct drawing drawing = drawing_of(source);
    struct block_rules rules = block_rules_of(&drawing, GAME_MINECRAFT);
    bool ok = bedrock_stack_open(&chunk->blocks, &chunk->saved, &rules, err) &&
              stack_probe(&chunk->blocks.stack, x, z, column, err);
    const char *biome =
        column->has_block ? saved_chunk_biome(&chunk->saved, x, column->height, z) : "";
    column_name_set(column->biome, biome, strlen(biome));
    block_rules_clear(&rules);
    return ok;
}

static bool read_column(const struct source *source, int32_t x, int32_t y, struct top_block *column,
                        struct fault *err)
{
    struct world_view view;
    int32_t z = -y - 1;
    bool ok = open_view(&view, source->path, dimension_of_path(source->path), err);
    if (ok) {
        struct strip strip = {cursor_new(view.snapshot), view.dimension, .shows_unfinished = true};
        strip_begin(&strip, x >> CHUNK_SHIFT);
        struct strip_chunk *chunk = strip_find(&strip, z >> CHUNK_SHIFT);
        ok = cursor_check(strip.cursor, err) &&
             (!chunk || probe_chunk(source, chunk, x & 15, z & 15, column, err));
        strip_clear(&strip);
        cursor_free(strip.cursor);
    }
    world_view_close(&view);
    return ok;
}

const struct source_kind bedrock_world = {
    .id = "bedrock",
    .title = "a Minecraft Bedrock world",
    .options =
        (const struct source_option *const[]){&colors_option, &heights_option, &shading_option,
                                              &style_option, &unfinished_option, &markers_option,
                                              &flat_option, NULL},
    .is_private = true,
    .axes = {{"x", 1}, {"z", -1}},
    .recognise = recognise,
    .survey = survey_world,
    .identify = bedrock_identify,
    .find_companions = find_companions,
    .name_dimension = dimension_name_of_path,
    .region_side = BAND_WIDTH * CHUNK_SIDE, /* It has no regions, but its players know Java's. */
    .read_column = read_column,
};
