#include "core/source/minecraft/world.h"

#include "core/base/asset.h"
#include "core/source/drawing.h"
#include "core/source/minecraft/folders.h"
#include "core/source/minecraft/region.h"

extern const struct asset minecraft_colours[];

#define COLOURS_FILE "colors.txt"
#define TOO_OLD                                                                                    \
    "%s is from before Minecraft 1.13; open it in a later version and choose Optimize World"

enum {
    NETHER_ROOF = 127,
    WORLD_DEPTH_MAX = 5,
    AGE_SAMPLES = 16
};

static const struct source_option unfinished_option = {
    .key = "unfinished",
    .flag = "unfinished",
    .type = OPTION_OFF_BY_DEFAULT,
    .help = "also draw Minecraft's half-generated chunks",
    .purpose = "unfinished chunks are Minecraft's",
};

static bool holds(const char *folder, const char *name)
{
    char *path = path_join(folder, name);
    bool is_there = file_exists(path);
    free(path);
    return is_there;
}

/* For what people name in place of a Java world, what to tell them. Else NULL. */
static const char *advice_for(const char *path)
{
    if (holds(path, "db/CURRENT") || holds(path, "levelname.txt") ||
        text_has_ending(path, ".mcworld"))
        return "is a Bedrock Edition world; chunkmap reads Java Edition worlds, so convert it "
               "first";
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

/* In the source's folder, or above it as far as its world's. */
static char *find_colours_file(const char *path)
{
    char *folder = text_copy(path), *found = folder_find(folder, COLOURS_FILE);
    for (int depth = 0; !found && depth < WORLD_DEPTH_MAX && !holds(folder, "level.dat"); depth++) {
        char *parent = path_parent(folder);
        text_replace(&folder, parent);
        found = holds(folder, "level.dat") ? folder_find(folder, COLOURS_FILE) : NULL;
        free(parent);
    }
    free(folder);
    return found;
}

static void finish(void *shared, text_list *warnings)
{
    struct dimension *dimension = shared;
    char *unknown = colours_sum_up_unknown(dimension->rules.colours);
    if (unknown)
        *list_add(warnings) =
            text_format("blocks without a colour are drawn grey (give them one in " COLOURS_FILE
                        " in the world's folder, or with --colors): %s",
                        unknown);
    free(unknown);
    colours_free(dimension->rules.colours);
    free(dimension);
}

static bool share_dimension(const struct source *source, const char *regions, struct survey *survey,
                            struct fault *err)
{
    struct drawing drawing = drawing_of(source);
    struct dimension *dimension = survey->shared = NEW(struct dimension);
    struct scan_rules *rules = &dimension->rules;
    survey->finish = finish;
    dimension->is_flat = drawing.is_flat;
    dimension->shows_unfinished = option_is_on(source->options, &unfinished_option);
    *rules = (struct scan_rules){colours_new(), -HEIGHT_LIMIT, HEIGHT_LIMIT,
                                 regions_are_nether(regions)};
    if (rules->has_roof)
        rules->highest = NETHER_ROOF;
    if (drawing.has_heights) {
        rules->lowest = drawing.lowest;
        rules->highest = drawing.highest;
        rules->has_roof &= drawing.highest <= NETHER_ROOF;
    }
    colours_imply_prefix(rules->colours, NAMESPACE);
    colours_add_text(rules->colours, minecraft_colours->bytes, minecraft_colours->name,
                     &survey->warnings);
    char *own = drawing.colours ? text_copy(drawing.colours) : find_colours_file(source->path);
    bool ok = !own || colours_add_file(rules->colours, own, &survey->warnings, err);
    if (own)
        *list_add(&survey->folders) = path_parent(own);
    dimension->stamp =
        stamp_mix_drawing(colours_stamp(rules->colours), &drawing, dimension->shows_unfinished);
    free(own);
    return ok;
}

static void add_region(const struct source *source, const char *folder, const char *name,
                       struct survey *survey)
{
    struct region_id id;
    struct part *part =
        anvil_parse_name(name, &id) ? survey_add_file(survey, name, path_join(folder, name)) : NULL;
    if (!part)
        return;
    part->layer = source->layer;
    part->area = region_area(id);
    part->read = region_read;
}

/* In columns, each from the south. */
static int compare_places(const void *a, const void *b)
{
    struct area first = ((const struct part *)a)->area, second = ((const struct part *)b)->area;
    return first.west != second.west ? first.west - second.west : first.south - second.south;
}

/* A region's first row is shaded by the region to its north. */
static void complete_stamps(struct survey *survey)
{
    const struct dimension *dimension = survey->shared;
    list_sort(&survey->parts, compare_places);
    list_each (part, &survey->parts) {
        const struct part *next =
            part + 1 < survey->parts.items + survey->parts.count ? part + 1 : NULL;
        bool is_north =
            next && next->area.west == part->area.west && next->area.south == part->area.north;
        int64_t others[] = {dimension->stamp, is_north ? next->stamp : 0};
        part->stamp = stamp_mix(part->stamp, others, sizeof others);
    }
}

static enum region_age age_of(const struct part *part)
{
    struct region_id id;
    return anvil_parse_name(part->name, &id) ? region_age(part->path, id) : AGE_UNKNOWN;
}

/* An upgraded world keeps old chunks where nobody has been since, so one new chunk is enough. The
 * newest region is the likeliest to have it, and a sample of the others makes sure. */
static bool is_too_old(const char *folder, const struct survey *survey)
{
    const struct part *newest = survey->parts.items;
    list_each (part, &survey->parts)
        if (part->modified > newest->modified)
            newest = part;
    if (!newest)
        return folder_holds(folder, ".mcr");
    enum region_age age = age_of(newest);
    for (size_t i = 0; i < survey->parts.count && age != AGE_NEW;
         i += survey->parts.count / AGE_SAMPLES + 1) {
        enum region_age other = age_of(&survey->parts.items[i]);
        age = other == AGE_UNKNOWN ? age : other;
    }
    return age == AGE_OLD;
}

static bool add_regions(const struct source *source, const char *folder, struct survey *survey,
                        struct fault *err)
{
    if (text_equal(path_base(folder), "entities") || text_equal(path_base(folder), "poi"))
        return fail(err, FAULT_INVALID, "%s holds no terrain; name the world's folder", folder);
    text_list names = {0};
    *list_add(&survey->folders) = text_copy(folder);
    bool ok = share_dimension(source, folder, survey, err) && folder_list(folder, &names, err);
    list_each (name, &names)
        add_region(source, folder, *name, survey);
    text_list_clear(&names);
    complete_stamps(survey);
    return ok && (!is_too_old(folder, survey) || fail(err, FAULT_INVALID, TOO_OLD, source->path));
}

static bool survey_world(const struct source *source, struct survey *survey, struct fault *err)
{
    char *folder = regions_folder_of(source->path);
    const char *advice = folder ? NULL : advice_for(source->path);
    if (advice)
        return fail(err, FAULT_INVALID, "%s %s", source->path, advice);
    if (!folder)
        return fail(err, FAULT_NOT_FOUND, "%s has no region folder yet", source->path);
    *list_add(&survey->folders) = text_copy(source->path);
    bool ok = add_regions(source, folder, survey, err);
    free(folder);
    return ok;
}

const struct source_kind minecraft_world = {
    .id = "minecraft",
    .title = "a Minecraft world",
    .options = (const struct source_option *const[]){&colours_option, &heights_option,
                                                     &shading_option, &unfinished_option, NULL},
    .axes = {{"x", 1}, {"z", -1}},
    .recognise = recognise,
    .survey = survey_world,
    .find_companions = find_other_dimensions,
};
