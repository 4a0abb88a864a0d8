#include "core/source/minecraft/packs.h"

#include "core/base/hash_table.h"
#include "core/source/textures/jars.h"

#include <math.h>
#include <pthread.h>

#define BIOME_BYTES_MAX MIB
#define BIOMES "/worldgen/biome/"

enum {
    DEPTH_MAX = 4
};

/* The game's colour maps are triangles between these: wet and hot, dry and hot, and cold. */
static const uint32_t climate_colors[][3] = {
    [TINT_GRASS] = {0x47cd33, 0xbfb755, 0x80b497}, [TINT_FOLIAGE] = {0x1abf00, 0xaea42a, 0x60a17b}};

/* Every survey needs the biomes, and a modpack has hundreds of jars, so their lines are kept. */
struct known_file {
    UT_hash_handle hh;
    int64_t stamp;
    struct buffer lines;
    text_list skipped;
    char path[];
};

static pthread_mutex_t known_lock = PTHREAD_MUTEX_INITIALIZER;
static struct known_file *known_files;

static double fraction_of(const json_t *biome, const char *key)
{
    return fmin(fmax(json_number_value(json_object_get(biome, key)), 0), 1);
}

static uint32_t color_of_climate(const json_t *biome, enum tint tint)
{
    double heat = fraction_of(biome, "temperature"), wet = heat * fraction_of(biome, "downfall");
    const uint32_t *corners = climate_colors[tint];
    uint32_t color = 0;
    for (int shift = 0; shift < 24; shift += 8)
        color |= (uint32_t)lround((corners[0] >> shift & 255) * wet +
                                  (corners[1] >> shift & 255) * (heat - wet) +
                                  (corners[2] >> shift & 255) * (1 - heat))
                 << shift;
    return color;
}

static uint32_t modified_grass(const json_t *effects, uint32_t color)
{
    const char *modifier = json_string_value(json_object_get(effects, "grass_color_modifier"));
    return texts_equal_or_absent(modifier, "swamp")         ? 0x6a7039
           : texts_equal_or_absent(modifier, "dark_forest") ? ((color & 0xfefefe) + 0x28340a) >> 1
                                                            : color;
}

/* A colour is a number, or since 1.21.11 a text like "#3f76e4". */
static bool read_color(const json_t *value, uint32_t *color)
{
    const char *text = json_string_value(value);
    bool is_text = text && *text == '#';
    *color =
        (is_text ? strtoul(text + 1, NULL, 16) : (uint64_t)json_integer_value(value)) & 0xffffff;
    return is_text || json_is_integer(value);
}

/* The path ends like data/NAMESPACE/worldgen/biome/NAME.json. A pack that changes one of the game's
 * own biomes leaves it the colours that it does not name. */
static void add_biome(const char *path, const struct buffer *content, struct known_file *file)
{
    struct fault why;
    json_t *biome = json_parse(content->bytes, content->size, &why);
    if (!biome)
        *list_add(&file->skipped) = text_format("%s: %s", path, why.message);
    const char *middle = strstr(path, BIOMES), *space = middle, *name = middle + strlen(BIOMES);
    while (space[-1] != '/')
        space--;
    const json_t *effects = json_object_get(biome, "effects");
    for (enum tint tint = TINT_GRASS; effects && tint < TINT_COUNT; tint++) {
        char *key = text_format("%s_color", tint_name(tint));
        uint32_t color;
        bool is_named = read_color(json_object_get(effects, key), &color);
        free(key);
        if (strpbrk(space, " \t\r\n#") ||
            (!is_named && (tint == TINT_WATER || text_starts_with(space, "minecraft/"))))
            continue;
        color = is_named ? color : color_of_climate(biome, tint);
        buffer_printf(&file->lines, BIOME_PREFIX "%.*s:%.*s %06x %s\n", (int)(middle - space),
                      space, (int)(strlen(name) - strlen(".json")), name,
                      tint == TINT_GRASS ? modified_grass(effects, color) : color, tint_name(tint));
    }
    json_decref(biome);
}

static void read_archive(struct known_file *file)
{
    struct jars *jars = jars_new();
    struct fault why;
    if (!jars_add(jars, file->path, &why))
        *list_add(&file->skipped) = text_copy(why.message);
    for (int depth = 0; depth < DEPTH_MAX; depth++) {
        char *pattern = text_format("data/*" BIOMES "%.*s*.json", 2 * depth, "*/*/*/");
        text_list paths = jars_list(jars, pattern);
        list_each (path, &paths) {
            struct buffer content = {0};
            if (jars_read(jars, *path, BIOME_BYTES_MAX, &content, &why))
                add_biome(*path, &content, file);
            else
                *list_add(&file->skipped) = text_format("%s: %s", file->path, why.message);
            buffer_clear(&content);
        }
        text_list_clear(&paths);
        free(pattern);
    }
    jars_free(jars);
}

static void read_file(struct known_file *file)
{
    struct buffer content = {0};
    struct fault why;
    file->lines.size = 0;
    text_list_clear(&file->skipped);
    if (!text_has_ending(file->path, ".json"))
        read_archive(file);
    else if (file_read(file->path, BIOME_BYTES_MAX, &content, &why))
        add_biome(file->path, &content, file);
    else
        *list_add(&file->skipped) = text_copy(why.message);
    buffer_clear(&content);
}

static void add_file(const char *path, struct buffer *lines, text_list *skipped)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    pthread_mutex_lock(&known_lock);
    struct known_file *file;
    HASH_FIND_STR(known_files, path, file);
    if (!file) {
        file = allocate_zeroed(1, sizeof *file + strlen(path) + 1);
        memcpy(file->path, path, strlen(path));
        HASH_ADD_STR(known_files, path, file);
    }
    if (file->stamp != file_stamp(&status))
        read_file(file);
    file->stamp = file_stamp(&status);
    if (file->lines.size)
        buffer_append(lines, file->lines.bytes, file->lines.size);
    list_each (message, &file->skipped)
        *list_add(skipped) = text_copy(*message);
    pthread_mutex_unlock(&known_lock);
}

static text_list paths_in(const char *folder, const char *inner)
{
    char *path = *inner ? path_join(folder, inner) : text_copy(folder);
    text_list names = {0};
    struct fault ignored;
    folder_list(path, &names, &ignored);
    list_each (name, &names) {
        char *whole = path_join(path, *name);
        free(*name);
        *name = whole;
    }
    free(path);
    return names;
}

static void add_folder(const char *folder, const char *inner, int depth, struct buffer *lines,
                       text_list *skipped)
{
    text_list paths = paths_in(folder, inner);
    list_each (path, &paths)
        if (text_has_ending(*path, ".json"))
            add_file(*path, lines, skipped);
        else if (depth + 1 < DEPTH_MAX)
            add_folder(*path, "", depth + 1, lines, skipped);
    text_list_clear(&paths);
}

void pack_read_biomes(const char *path, struct buffer *lines, text_list *skipped)
{
    if (text_has_ending(path, ".zip") || text_has_ending(path, ".jar"))
        add_file(path, lines, skipped);
    text_list spaces = paths_in(path, "data");
    list_each (space, &spaces)
        add_folder(*space, "worldgen/biome", 0, lines, skipped);
    text_list_clear(&spaces);
}

/* Gives the pack's place in a list of level.dat, from 1, or 0. */
static size_t place_among(struct nbt_value list, const char *path)
{
    struct nbt_items items = nbt_items_of(list);
    size_t found = 0, place = 0;
    for (struct nbt_value item; nbt_items_next(&items, &item);) {
        char *name = nbt_to_text(item);
        place++;
        if (name && text_starts_with(name, "file/") &&
            text_equal(name + strlen("file/"), path_base(path)))
            found = place;
        free(name);
    }
    return found;
}

struct ranked_pack {
    const char *path;
    size_t rank;
};

static int compare_ranks(const void *a, const void *b)
{
    const struct ranked_pack *first = a, *second = b;
    return first->rank != second->rank ? (first->rank > second->rank) - (first->rank < second->rank)
                                       : strcmp(first->path, second->path);
}

/* A later pack wins, and the game enables a new one last. */
static void add_datapacks(const char *world, struct nbt_value lists, struct buffer *lines,
                          text_list *skipped)
{
    text_list paths = paths_in(world, "datapacks");
    LIST(struct ranked_pack) packs = {0};
    list_each (path, &paths)
        if (!place_among(nbt_member(lists, "Disabled"), *path)) {
            size_t place = place_among(nbt_member(lists, "Enabled"), *path);
            *list_add(&packs) = (struct ranked_pack){*path, place ? place : SIZE_MAX};
        }
    list_sort(&packs, compare_ranks);
    list_each (pack, &packs)
        pack_read_biomes(pack->path, lines, skipped);
    free(packs.items);
    text_list_clear(&paths);
}

/* A server keeps its mods beside the world, and the game's client beside its folder of saves. */
void colors_add_packs(struct colors *colors, const char *world, struct nbt_value level,
                      struct survey *survey)
{
    char *parent = path_parent(world);
    text_list mods = paths_in(parent, text_equal(path_base(parent), "saves") ? "../mods" : "mods");
    struct buffer lines = {0};
    text_list skipped = {0};
    list_each (mod, &mods)
        pack_read_biomes(*mod, &lines, &skipped);
    add_datapacks(world, nbt_member(nbt_member(level, "Data"), "DataPacks"), &lines, &skipped);
    if (skipped.count)
        *list_add(&survey->omissions) =
            text_format("%zu files of datapacks and mods give no colours to their biomes, which "
                        "colors.txt can do instead; the first is %s",
                        skipped.count, skipped.items[0]);
    if (lines.size) {
        buffer_append(&lines, "", 1);
        colors_add_text(colors, (const char *)lines.bytes, world, &survey->warnings);
    }
    text_list_clear(&skipped);
    buffer_clear(&lines);
    text_list_clear(&mods);
    free(parent);
}
