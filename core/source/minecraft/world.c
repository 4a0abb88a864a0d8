#include "core/source/minecraft/world.h"

#include "core/base/log.h"
#include "core/source/claims/claims.h"
#include "core/source/drawing.h"
#include "core/source/minecraft/appearance.h"
#include "core/source/minecraft/column.h"
#include "core/source/minecraft/folders.h"
#include "core/source/minecraft/forge.h"
#include "core/source/minecraft/identity.h"
#include "core/source/minecraft/markers/landmarks.h"
#include "core/source/minecraft/markers/players.h"
#include "core/source/minecraft/packs.h"
#include "core/source/minecraft/region.h"

#define TOO_OLD                                                                                    \
    "%s has the .mcr regions of Minecraft before 1.2; open it once in a version up to 1.12, "      \
    "which converts them"

#define IS_LINEAR                                                                                  \
    "chunkmap does not read the .linear regions of some server forks; convert them to .mca, with " \
    "the fork's converter"

enum {
    UNFINISHED_RATIO_MAX = 4
};

const struct source_option unfinished_option = {
    .key = "unfinished",
    .flag = "unfinished",
    .type = OPTION_OFF_BY_DEFAULT,
    .help = "also draw Minecraft's half-generated chunks",
    .purpose = "unfinished chunks are Minecraft's",
};

static const struct source_option visited_option = {
    .key = "only_visited",
    .flag = "only-visited",
    .type = OPTION_OFF_BY_DEFAULT,
    .help = "hide Minecraft's land where no player has been",
    .purpose = "only Minecraft records which land was visited",
};

static bool holds(const char *folder, const char *name)
{
    char *path = path_join(folder, name);
    bool is_there = file_exists(path);
    free(path);
    return is_there;
}

/* Returns advice for the paths that people name in place of a Java world, and NULL for others. */
static const char *advice_for(const char *path)
{
    if (holds(path, "server.properties"))
        return "is a Minecraft server's folder; name the world's folder inside it, which is the "
               "level-name in server.properties";
    if (text_equal(path_base(path), "level.dat") || text_has_ending(path, ".mca"))
        return "is one file of a Minecraft world; name the world's folder";
    return NULL;
}

static bool recognise(const char *path)
{
    char *regions = regions_folder_of(path);
    bool is_ours = regions || holds(path, "level.dat") || advice_for(path);
    free(regions);
    return is_ours;
}

/* Every world has a rim of such chunks, so only a world that is mostly so deserves a warning. */
static void report_unfinished(const struct dimension *dimension, text_list *warnings)
{
    size_t unfinished = dimension->unfinished, finished = dimension->finished;
    if (!unfinished || dimension->regions_drawn < dimension->regions)
        return;
    char *message = text_format(
        "%s: %zu of %zu chunks are left out, since the game has not finished generating them; "
        "--unfinished, or \"unfinished\": true in the config, draws them, as a WorldPainter world "
        "needs",
        dimension->path, unfinished, unfinished + finished);
    if (unfinished > UNFINISHED_RATIO_MAX * finished)
        *list_add(warnings) = text_copy(message);
    else
        log_info("%s", message);
    free(message);
}

static void finish(void *shared, text_list *warnings)
{
    struct dimension *dimension = shared;
    colors_warn_of_unknown(&dimension->rules,
                           dimension->rules.is_natural
                               ? "get one from their names, as do unknown biomes"
                               : "are drawn grey",
                           warnings);
    report_unfinished(dimension, warnings);
    free(dimension->path);
    marking_clear(&dimension->marking);
    block_rules_clear(&dimension->rules);
    free(dimension);
}

static struct block_rules rules_of(const struct source *source, const char *regions)
{
    struct drawing drawing = drawing_of(source);
    struct block_rules rules = block_rules_of(&drawing, GAME_MINECRAFT);
    rules.has_roof = regions_are_nether(regions);
    return rules;
}

static bool load_colors(const struct source *source, const char *regions,
                        const struct block_rules *rules, struct survey *survey, struct fault *err)
{
    struct dimension_home home = dimension_home_of(regions);
    struct buffer plain = {0};
    struct nbt_value level = level_read(home.main_world, &plain);
    colors_add_built_in(rules, survey);
    if (home.main_world && rules->is_natural)
        colors_add_packs(rules->colors, home.main_world, level, survey);
    bool ok = colors_add_own(rules, source, source->path, survey, err);
    forge_name_numbers(level, rules->colors);
    buffer_clear(&plain);
    dimension_home_clear(&home);
    return ok;
}

static bool share_dimension(const struct source *source, const char *regions, struct survey *survey,
                            struct fault *err)
{
    struct drawing drawing = drawing_of(source);
    struct dimension *dimension = survey->shared = NEW(struct dimension);
    struct block_rules *rules = &dimension->rules;
    survey->finish = finish;
    dimension->path = text_copy(source->path);
    survey_note_style(survey, &drawing);
    dimension->shows_unfinished = option_is_on(source->options, &unfinished_option);
    *rules = rules_of(source, regions);
    bool ok = load_colors(source, regions, rules, survey, err);
    dimension->stamp =
        stamp_mix_drawing(colors_stamp(rules->colors), &drawing, dimension->shows_unfinished);
    return ok;
}

/* A chunk is read again when these options change. */
static void choose_contents(const struct source *source, const char *regions,
                            struct dimension *dimension)
{
    dimension->hides_unvisited = option_is_on(source->options, &visited_option);
    dimension->marking = marking_of(source, regions);
    int64_t choices[] = {dimension->hides_unvisited, marking_stamp(&dimension->marking)};
    dimension->stamp = stamp_mix(dimension->stamp, choices, sizeof choices);
}

static void add_marker_files(const struct source *source, struct marking *marking,
                             struct survey *survey)
{
    if (!marking->places.is_on || !marking->home.world)
        return;
    landmarks_survey(marking, survey);
    player_files_survey(marking, survey);
    marking_report_denied(marking, survey);
    claims_survey_minecraft(source, &marking->home, survey);
}

static void add_region(const struct source *source, const char *folder, const char *name,
                       struct survey *survey)
{
    struct region_id id;
    char *path = path_join(folder, name);
    if (!anvil_parse_name(name, &id)) {
        if (text_has_ending(name, ".linear"))
            survey_skip(survey, path, IS_LINEAR);
        else if (text_has_ending(name, ".mca"))
            survey_skip(survey, path,
                        "its name is not r.<x>.<z>.mca of a region in range; if it is a copy, move "
                        "it out of the world");
        free(path);
        return;
    }
    struct part *part = survey_add_file(survey, name, path);
    if (!part)
        return;
    part->layer = source->layer;
    part->area = region_area(id);
    part->read = region_read;
}

/* Regions are sorted into columns, each from the south. */
static int compare_places(const void *a, const void *b)
{
    struct area first = ((const struct part *)a)->area, second = ((const struct part *)b)->area;
    return first.west != second.west ? first.west - second.west : first.south - second.south;
}

/* A large chunk's own file may change, or become readable, while its region's stays the same.
 * The parts are sorted by place. */
static void stamp_chunk_file(const char *folder, const char *name, struct survey *survey)
{
    struct region_id id;
    if (!survey->parts.count || !anvil_parse_chunk_name(name, &id))
        return;
    struct part *part = bsearch(&(struct part){.area = region_area(id)}, survey->parts.items,
                                survey->parts.count, sizeof *part, compare_places);
    char *path = path_join(folder, name);
    struct stat status;
    if (part && !survey_note_denied(survey, path) && stat(path, &status) == 0)
        part->stamp = stamp_mix(part->stamp, &(int64_t){file_stamp(&status)}, sizeof(int64_t));
    free(path);
}

static int64_t stamp_beside(const struct survey *survey, const struct part *part, int east,
                            int north)
{
    int32_t side = area_width(part->area);
    struct part place = {.area.west = part->area.west + east * side,
                         .area.south = part->area.south + north * side};
    const struct part *other =
        bsearch(&place, survey->parts.items, survey->parts.count, sizeof place, compare_places);
    return other ? other->stamp : 0;
}

/* A region's edges are shaded by its neighbours. The parts are sorted by place. */
static void complete_stamps(struct survey *survey)
{
    struct dimension *dimension = survey->shared;
    dimension->regions = survey->parts.count;
    int64_t *stamps = allocate_zeroed(survey->parts.count + 1, sizeof *stamps);
    for (size_t i = 0; i < survey->parts.count; i++) {
        stamps[i] = dimension->stamp;
        for (int z = -1; z <= 1; z++)
            for (int x = -1; x <= 1; x++)
                if (rules_look_at(&dimension->rules, x, z)) {
                    int64_t stamp = stamp_beside(survey, &survey->parts.items[i], x, -z);
                    stamps[i] = stamp_mix(stamps[i], &stamp, sizeof stamp);
                }
    }
    for (size_t i = 0; i < survey->parts.count; i++)
        survey->parts.items[i].stamp = stamps[i];
    free(stamps);
}

static bool add_regions(const struct source *source, const char *folder, struct survey *survey,
                        struct fault *err)
{
    if (text_equal(path_base(folder), "entities") || text_equal(path_base(folder), "poi"))
        return fail(err, FAULT_INVALID, "%s holds no terrain; name the world's folder", folder);
    text_list names = {0};
    *list_add(&survey->folders) = text_copy(folder);
    survey_note_denied(survey, folder);
    bool ok = share_dimension(source, folder, survey, err) && folder_list(folder, &names, err);
    choose_contents(source, folder, survey->shared);
    list_each (name, &names)
        add_region(source, folder, *name, survey);
    list_sort(&survey->parts, compare_places);
    list_each (name, &names)
        stamp_chunk_file(folder, *name, survey);
    text_list_clear(&names);
    complete_stamps(survey);
    if (ok && !survey->parts.count && folder_holds(folder, ".linear"))
        return fail(err, FAULT_INVALID, "%s has no .mca regions: " IS_LINEAR, source->path);
    return ok && (survey->parts.count || !folder_holds(folder, ".mcr") ||
                  fail(err, FAULT_INVALID, TOO_OLD, source->path));
}

static const char *cause_of_emptiness(const struct source *source, const struct survey *survey)
{
    if (!survey->parts.count)
        return "its region folder has no .mca files; let the game save once, or check that the "
               "world is mounted or copied whole";
    if (option_is_on(source->options, &visited_option))
        return "no player has been to its land yet; leave out --only-visited to see it";
    if (drawing_of(source).has_heights)
        return "no chunk has blocks within its heights; widen --heights";
    return option_is_on(source->options, &unfinished_option)
               ? "its regions hold no blocks that could be drawn; `chunkmap check` names what is "
                 "skipped"
               : "its regions hold no finished chunk that could be drawn; `chunkmap check` names "
                 "what is "
                 "skipped, and --unfinished draws half-generated chunks";
}

/* An archive that is unpacked into a world's folder puts another world inside it. */
static bool refuse_without_regions(const char *world, struct survey *survey, struct fault *err)
{
    fault_set(err, FAULT_NOT_FOUND, "%s has no region folder yet; let the game save once", world);
    text_list names = {0};
    struct fault ignored;
    folder_list(world, &names, &ignored);
    list_each (name, &names) {
        char *inner = path_join(world, *name);
        if (folder_exists(inner) && !survey_note_denied(survey, inner) && holds(inner, "level.dat"))
            fault_set(err, FAULT_NOT_FOUND, "%s has no region folder; name what lies deeper: %s",
                      world, inner);
        free(inner);
    }
    text_list_clear(&names);
    return false;
}

static bool survey_world(const struct source *source, struct survey *survey, struct fault *err)
{
    char *folder = regions_folder_of(source->path);
    const char *advice = folder ? NULL : advice_for(source->path);
    if (advice)
        return fail(err, FAULT_INVALID, "%s %s", source->path, advice);
    if (!folder)
        return refuse_without_regions(source->path, survey, err);
    *list_add(&survey->folders) = text_copy(source->path);
    bool ok = add_regions(source, folder, survey, err);
    survey->if_empty = cause_of_emptiness(source, survey);
    if (ok)
        add_marker_files(source, &((struct dimension *)survey->shared)->marking, survey);
    note_other_copy(folder, survey);
    note_surplus_dimensions(source->path, survey);
    free(folder);
    return ok;
}

static bool read_column(const struct source *source, int32_t x, int32_t y, struct top_block *column,
                        struct fault *err)
{
    char *regions = regions_folder_of(source->path);
    if (!regions)
        return fail(err, FAULT_NOT_FOUND, "%s has no region folder", source->path);
    struct block_rules rules = rules_of(source, regions);
    bool ok = column_read(regions, &rules, x, -y - 1, column, err);
    block_rules_clear(&rules);
    free(regions);
    return ok;
}

static char *name_dimension(const char *path)
{
    char *regions = regions_folder_of(path);
    struct dimension_home home = regions ? dimension_home_of(regions) : (struct dimension_home){0};
    char *id = text_copy(home.id);
    dimension_home_clear(&home);
    free(regions);
    return id;
}

const struct source_kind minecraft_world = {
    .id = "minecraft",
    .title = "a Minecraft world",
    .options =
        (const struct source_option *const[]){&colors_option, &heights_option, &shading_option,
                                              &style_option, &unfinished_option, &visited_option,
                                              &markers_option, &banners_option, &flat_option, NULL},
    .is_private = true,
    .axes = {{"x", 1}, {"z", -1}},
    .recognise = recognise,
    .survey = survey_world,
    .identify = minecraft_identify,
    .saved_at = minecraft_saved_at,
    .find_companions = find_other_dimensions,
    .name_dimension = name_dimension,
    .region_side = ANVIL_SIDE * CHUNK_SIDE,
    .read_column = read_column,
};
