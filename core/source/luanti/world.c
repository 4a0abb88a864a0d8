#include "core/source/luanti/world.h"
#include "core/source/claims/claims.h"

#include "core/source/backups/archive.h"
#include "core/source/luanti/identity.h"
#include "core/source/luanti/markers.h"
#include "core/source/luanti/postgres_map.h"

#include <sys/param.h>

#define COLORS_FILE "colors.txt"

/* The minetestmapper package puts the colours of Minetest Game in one of these places. */
static const char *const packaged_colors[] = {"/usr/share/luanti/" COLORS_FILE,
                                              "/usr/share/minetest/" COLORS_FILE};

static bool recognise(const char *path)
{
    struct world_settings settings = world_settings_find(path);
    bool is_ours = settings.path || map_db_recognise(settings.map_path);
    world_settings_clear(&settings);
    return is_ours;
}

/* The game takes the blocks that its own map lacks from a second one, in the folder "readonly". */
static void note_base_map(const char *settings, const char *back_end, struct survey *survey)
{
    char *folder = path_parent(settings), *base = path_join(folder, "readonly/map.sqlite");
    struct stat status;
    if (!text_equal(back_end, "sqlite3"))
        *list_add(&survey->omissions) =
            text_format("%s has the readonly_backend \"%.40s\", whose blocks are not drawn; "
                        "convert that map to "
                        "sqlite3, and add it as a source with a layer of its own",
                        settings, back_end);
    else if (stat(base, &status) == 0)
        *list_add(&survey->omissions) = text_format("%s has a readonly_backend, whose %.1f MB of "
                                                    "blocks are not in this layer; to show them, "
                                                    "add %s as a source with a layer of its own",
                                                    settings, (double)status.st_size / 1e6, base);
    free(base);
    free(folder);
}

static bool check_back_ends(struct luanti_map *world, struct survey *survey, struct fault *err)
{
    struct world_settings *settings = &world->settings;
    if (settings->path)
        survey_note_denied(survey, settings->path);
    if (!world_settings_read(settings, err))
        return false;
    if (settings->base_back_end && *settings->base_back_end)
        note_base_map(settings->path, settings->base_back_end, survey);
    if (world->dimension && !settings->is_mineclone)
        return fail(err, FAULT_INVALID,
                    "%s has no Nether or End that chunkmap knows, as its game is not MineClone; "
                    "choose a depth with --heights",
                    settings->folder);
    if (texts_equal_or_absent(settings->back_end, "postgresql"))
        return settings->blocks ||
               fail(err, FAULT_INVALID, "%s names the back end postgresql, %s", settings->path,
                    archive_holds(settings->path)
                        ? "so this backup holds none of the world's blocks"
                        : "but has no pgsql_connection");
    if (settings->back_end && !text_equal(settings->back_end, "sqlite3"))
        return fail(err, FAULT_INVALID,
                    "%s names the back end \"%.40s\", and chunkmap reads sqlite3 and postgresql; "
                    "stop the game "
                    "and convert the world with: luantiserver --world FOLDER --migrate sqlite3",
                    settings->path, settings->back_end);
    return file_exists(settings->map_path) ||
           fail(err, FAULT_NOT_FOUND, "there is no %s yet; start the game once",
                settings->map_path);
}

/* Heights that were chosen stay as they are. */
static void keep_to_dimension(struct luanti_map *world)
{
    struct block_rules *rules = &world->rules;
    struct height_range range = mineclone_heights(world->dimension);
    bool is_nether = world->dimension == DIMENSION_NETHER;
    if (!world->drawing.has_heights) {
        rules->lowest = world->places.lowest = range.lowest;
        rules->highest = is_nether ? MINECLONE_NETHER_ROOF : range.highest;
        world->places.highest = range.highest;
    }
    rules->has_roof = is_nether && rules->highest <= MINECLONE_NETHER_ROOF;
}

static char *find_colors_file(const struct drawing *drawing, const char *folder)
{
    char *path = drawing->colors ? text_copy(drawing->colors) : folder_find(folder, COLORS_FILE);
    for (size_t i = 0; !path && i < COUNT(packaged_colors); i++)
        path = file_exists(packaged_colors[i]) ? text_copy(packaged_colors[i]) : NULL;
    return path;
}

static bool load_colors(const char *folder, struct survey *survey, struct fault *err)
{
    const struct luanti_map *world = survey->shared;
    char *path = find_colors_file(&world->drawing, folder);
    if (!path && world->drawing.is_natural)
        return true;
    if (!path)
        return fail(err, FAULT_NOT_FOUND,
                    "%s has no " COLORS_FILE " with the colours of its nodes; put your game's "
                    "there, name one with --colors, or install the package minetestmapper, which "
                    "has one for Minetest Game",
                    folder);
    *list_add(&survey->folders) = path_parent(path);
    survey_note_denied(survey, path);
    bool ok = colors_add_file(world->rules.colors, path, &survey->warnings, err);
    free(path);
    return ok;
}

static void finish(void *shared, text_list *warnings)
{
    struct luanti_map *world = shared;
    char *unknown = colors_sum_up_unknown(world->rules.colors);
    if (unknown)
        *list_add(warnings) = text_format(
            "nodes without a colour %s (give them one in " COLORS_FILE
            " in the world's folder, which `chunkmap colors` can write, or with --colors): %s",
            world->drawing.is_natural ? "get one from their names, or else are looked through"
                                      : "are looked through",
            unknown);
    free(unknown);
    block_rules_clear(&world->rules);
    world_settings_clear(&world->settings);
    free(world);
}

static void add_band(const struct source *source, const char *path, int line, int64_t stamp,
                     struct survey *survey)
{
    const struct save_history *history = &((const struct luanti_map *)survey->shared)->history;
    struct column_id first = {line, 0}, last = {line + BAND_LINES - 1, BLOCK_SPAN - 1};
    *list_add(&survey->parts) =
        (struct part){.name = text_format("%c%d", history->form.has_xyz ? 'x' : 'z', line),
                      .path = text_copy(path),
                      .stamp = stamp_mix(stamp, &history->settings, sizeof history->settings),
                      .layer = source->layer,
                      .area = columns_area(history->form, first, last),
                      .role = line,
                      .shared = survey->shared,
                      .read = band_read};
}

/* Any save changes the stamps of all bands, and their fingerprints then tell which have changed. */
static bool add_sqlite_bands(const struct source *source, struct survey *survey, struct fault *err)
{
    struct luanti_map *world = survey->shared;
    struct map_db *map = map_db_open(world->settings.map_path, err);
    int64_t stamp;
    bool ok = map && save_history_read(&world->history, map, &stamp, err);
    for (int line = 0; ok && line < BLOCK_SPAN; line += BAND_LINES) {
        bool has_blocks;
        ok = map_db_has_lines(map, line, line + BAND_LINES - 1, &has_blocks, err);
        if (ok && has_blocks)
            add_band(source, world->settings.map_path, line, stamp, survey);
    }
    map_db_close(map);
    return ok;
}

/* A band's stamp covers the lines on either side, which shade it. No file tells of a change. */
static bool add_postgres_bands(const struct source *source, struct survey *survey,
                               struct fault *err)
{
    static const int64_t empty[BAND_LINES];
    struct luanti_map *world = survey->shared;
    struct table_census *census = NEW(struct table_census);
    bool ok = table_census_take(world->settings.blocks, census, err);
    survey->is_unsettled = ok;
    world->history.form = (struct map_form){.has_xyz = true, .stamps_lines = true};
    world->history.settings =
        stamp_mix(world->history.settings, &census->table, sizeof census->table);
    for (int line = 0; ok && line < BLOCK_SPAN; line += BAND_LINES) {
        int first = MAX(line - 1, 0), end = MIN(line + BAND_LINES + 1, BLOCK_SPAN);
        if (memcmp(&census->stamps[line], empty, sizeof empty) != 0)
            add_band(source, postgres_place(world->settings.blocks), line,
                     stamp_mix(0, &census->stamps[first], (end - first) * sizeof *census->stamps),
                     survey);
    }
    free(census);
    return ok;
}

static bool survey_world(const struct source *source, struct survey *survey, struct fault *err)
{
    struct luanti_map *world = survey->shared = NEW(struct luanti_map);
    world->settings = world_settings_find(source->path);
    world->dimension = dimension_of_path(source->path);
    world->drawing = drawing_of(source);
    const struct drawing *drawing = &world->drawing;
    survey->finish = finish;
    survey_note_style(survey, drawing);
    world->rules = block_rules_of(drawing, GAME_LUANTI);
    world->places = place_rules_of(source);
    *list_add(&survey->folders) = text_copy(world->settings.folder);
    if (!check_back_ends(world, survey, err) || !load_colors(world->settings.folder, survey, err))
        return false;
    if (world->settings.is_mineclone)
        keep_to_dimension(world);
    world->history.settings = stamp_mix_drawing(
        colors_stamp(world->rules.colors) ^ place_rules_stamp(&world->places), drawing, 0);
    if (!(world->settings.blocks ? add_postgres_bands : add_sqlite_bands)(source, survey, err))
        return false;
    survey->if_empty = !survey->parts.count ? "the game has saved no blocks yet; join it once"
                       : drawing->has_heights
                           ? "no node within its heights has a colour; widen --heights, or give it "
                             "your game's " COLORS_FILE
                           : "none of its nodes has a colour; give it your game's " COLORS_FILE;
    luanti_markers_survey(world, survey);
    struct height_range range = world->settings.is_mineclone
                                    ? mineclone_heights(world->dimension)
                                    : (struct height_range){INT32_MIN, INT32_MAX};
    if (world->places.is_on)
        claims_survey_luanti(source, world->settings.folder, range.lowest, range.highest, survey);
    return true;
}

static bool identify(const struct source *source, struct identity *identity, struct fault *err)
{
    struct world_settings settings = world_settings_find(source->path);
    bool ok = luanti_identity_read(settings.folder, identity, err);
    world_settings_clear(&settings);
    return ok;
}

bool luanti_has_dimensions(const char *path)
{
    struct world_settings settings = world_settings_find(path);
    struct fault ignored;
    bool has = world_settings_read(&settings, &ignored) && settings.is_mineclone;
    world_settings_clear(&settings);
    return has;
}

static char *name_dimension(const char *path)
{
    return luanti_has_dimensions(path) ? dimension_name_of_path(path) : NULL;
}

/* A database that is down still has the dimensions of its last census. */
static unsigned find_dimensions(const struct world_settings *settings)
{
    if (!settings->blocks)
        return mineclone_find_dimensions(settings->map_path);
    struct table_census *census = NEW(struct table_census);
    struct fault ignored;
    table_census_take(settings->blocks, census, &ignored);
    unsigned dimensions = census->dimensions;
    free(census);
    return dimensions;
}

static void find_companions(const char *path, companion_list *companions)
{
    struct world_settings settings = world_settings_find(path);
    struct fault ignored;
    bool has_any = !dimension_of_path(path) && world_settings_read(&settings, &ignored) &&
                   settings.is_mineclone;
    unsigned found = has_any ? find_dimensions(&settings) : 0;
    for (enum dimension_id dimension = DIMENSION_NETHER; dimension < DIMENSION_COUNT; dimension++)
        if (found >> dimension & 1)
            companion_add_dimension(companions, path, dimension);
    world_settings_clear(&settings);
}

const struct source_kind luanti_world = {
    .id = "luanti",
    .title = "a Luanti world",
    .options = (const struct source_option *const[]){&colors_option, &flat_option, &heights_option,
                                                     &shading_option, &style_option,
                                                     &markers_option, NULL},
    .is_private = true,
    .axes = {{"x", 1}, {"z", 1}},
    .recognise = recognise,
    .survey = survey_world,
    .identify = identify,
    .find_companions = find_companions,
    .name_dimension = name_dimension,
};
