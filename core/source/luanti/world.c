#include "core/source/luanti/world.h"

#include "core/source/blocks/dimension.h"
#include "core/source/luanti/band.h"
#include "core/source/luanti/identity.h"

#define MAP_FILE "map.sqlite"
#define SETTINGS_FILE "world.mt"
#define COLORS_FILE "colors.txt"

/* The minetestmapper package puts the colours of Minetest Game in one of these places. */
static const char *const packaged_colors[] = {"/usr/share/luanti/" COLORS_FILE,
                                              "/usr/share/minetest/" COLORS_FILE};

static char *folder_of(const char *path)
{
    return folder_exists(path) ? text_copy(path) : path_parent(path);
}

static char *map_path_of(const char *path)
{
    char *folder = folder_of(path);
    bool names_world = folder_exists(path) || text_equal(path_base(path), SETTINGS_FILE);
    char *map = names_world ? path_join(folder, MAP_FILE) : text_copy(path);
    free(folder);
    return map;
}

/* Returns the path of the world.mt that belongs to this map, or NULL. */
static char *find_settings(const char *map)
{
    char *folder = path_parent(map), *settings = path_join(folder, SETTINGS_FILE);
    if (!text_equal(path_base(map), MAP_FILE) || !file_exists(settings))
        text_replace(&settings, NULL);
    free(folder);
    return settings;
}

static bool recognise(const char *path)
{
    char *map = map_path_of(path), *settings = find_settings(map);
    bool is_ours = settings || map_db_recognise(map);
    free(settings);
    free(map);
    return is_ours;
}

/* The game takes the blocks that its own map lacks from a second one, in the folder "readonly". */
static void note_base_map(const char *settings, const char *back_end, struct survey *survey)
{
    char *folder = path_parent(settings), *base = path_join(folder, "readonly/" MAP_FILE);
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

static bool check_back_ends(const char *map, struct survey *survey, struct fault *err)
{
    char *settings = find_settings(map);
    struct buffer content = {0};
    if (settings)
        survey_note_denied(survey, settings);
    bool ok = !settings || file_read(settings, MIB, &content, err);
    const char *text = ok && settings ? (const char *)content.bytes : "";
    char *back_end = luanti_setting(text, "backend"), *base = luanti_setting(text, "readonly_backend");
    if (base && *base)
        note_base_map(settings, base, survey);
    if (back_end && !text_equal(back_end, "sqlite3"))
        ok = fail(err, FAULT_INVALID,
                  "%s names the back end \"%.40s\", and chunkmap reads only sqlite3; stop the game "
                  "and convert the world with: luantiserver --world FOLDER --migrate sqlite3",
                  settings, back_end);
    free(base);
    free(back_end);
    buffer_clear(&content);
    free(settings);
    return ok && (file_exists(map) ||
                  fail(err, FAULT_NOT_FOUND, "there is no %s yet; start the game once", map));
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
    free(world);
}

/* Adds the bands that have blocks. Any save changes all their stamps, and their fingerprints then
 * tell which have changed. */
static bool add_bands(const struct source *source, const char *path, struct survey *survey,
                      struct fault *err)
{
    struct luanti_map *world = survey->shared;
    struct save_history *history = &world->history;
    struct map_db *map = map_db_open(path, err);
    int64_t stamp;
    bool ok = map && save_history_read(history, map, &stamp, err);
    history->settings =
        stamp_mix_drawing(colors_stamp(world->rules.colors), &world->drawing, 0);
    for (int line = 0; ok && line < BLOCK_SPAN; line += BAND_LINES) {
        struct column_id first = {line, 0}, last = {line + BAND_LINES - 1, BLOCK_SPAN - 1};
        bool has_blocks;
        ok = map_db_has_lines(map, first.line, last.line, &has_blocks, err);
        if (!ok || !has_blocks)
            continue;
        *list_add(&survey->parts) =
            (struct part){.name = text_format("%c%d", history->form.has_xyz ? 'x' : 'z', line),
                          .path = text_copy(path),
                          .stamp = stamp_mix(stamp, &history->settings, sizeof history->settings),
                          .layer = source->layer,
                          .area = columns_area(history->form, first, last),
                          .role = line,
                          .shared = world,
                          .read = band_read};
    }
    map_db_close(map);
    return ok;
}

static bool survey_world(const struct source *source, struct survey *survey, struct fault *err)
{
    struct luanti_map *world = survey->shared = NEW(struct luanti_map);
    world->drawing = drawing_of(source);
    const struct drawing *drawing = &world->drawing;
    survey->finish = finish;
    survey_note_style(survey, drawing);
    world->rules = block_rules_of(drawing, GAME_LUANTI);
    char *map = map_path_of(source->path), *folder = path_parent(map);
    *list_add(&survey->folders) = text_copy(folder);
    bool ok = check_back_ends(map, survey, err) && load_colors(folder, survey, err) &&
              add_bands(source, map, survey, err);
    survey->if_empty = !survey->parts.count ? "the game has saved no blocks yet; join it once"
                       : drawing->has_heights
                           ? "no node within its heights has a colour; widen --heights, or give it "
                             "your game's " COLORS_FILE
                           : "none of its nodes has a colour; give it your game's " COLORS_FILE;
    free(folder);
    free(map);
    return ok;
}

static bool identify(const struct source *source, struct identity *identity, struct fault *err)
{
    char *world = world_of_path(source->path), *folder = folder_of(world);
    bool ok = luanti_identity_read(folder, identity, err);
    free(world);
    free(folder);
    return ok;
}

const struct source_kind luanti_world = {
    .id = "luanti",
    .title = "a Luanti world",
    .options = (const struct source_option *const[]){&colors_option, &flat_option, &heights_option,
                                                     &shading_option, &style_option, NULL},
    .is_private = true,
    .axes = {{"x", 1}, {"z", 1}},
    .recognise = recognise,
    .survey = survey_world,
    .identify = identify,
};
