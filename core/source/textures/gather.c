#include "core/source/textures/gather.h"

#include "core/source/minecraft/packs.h"
#include "core/source/textures/lua_nodes.h"
#include "core/source/textures/models.h"

#define LUA_BYTES_MAX (16 * MIB)

struct search {
    struct swatches *swatches;
    struct jars *jars;
    lua_node_list nodes;
    text_list mods;
    text_list textures; /* These are paths. Luanti knows a texture by its file name alone. */
    text_list folders;  /* Links may lead to a folder twice. */
};

static void read_lua(struct search *search, const char *path)
{
    struct buffer code = {0};
    struct fault why;
    if (file_read(path, LUA_BYTES_MAX, &code, &why))
        lua_nodes_find((const char *)code.bytes, &search->nodes);
    else
        swatches_skip(search->swatches, path, why.message);
    buffer_clear(&code);
}

/* The game's own biomes keep their built-in colours. */
static void add_biomes(struct search *search, const char *path)
{
    struct buffer lines = {0};
    pack_read_biomes(path, &lines, &search->swatches->skipped);
    buffer_append(&lines, "", 1);
    for (char *rest = (char *)lines.bytes, *line; *(line = strsep(&rest, "\n"));)
        if (!text_starts_with(line, BIOME_PREFIX NAMESPACE))
            *list_add(&search->swatches->biomes) = text_format("%s\n", line);
    buffer_clear(&lines);
}

static bool add_jar(struct search *search, const char *path, struct fault *err)
{
    if (!jars_add(search->jars, path, err))
        return false;
    add_biomes(search, path);
    return true;
}

static bool search_folder(struct search *search, const char *path, struct fault *err)
{
    char *folder = path_resolve(path);
    text_list names = {0};
    bool ok = text_list_has(&search->folders, folder) || folder_list(folder, &names, err);
    *list_add(&search->folders) = folder;
    list_each (name, &names) {
        char *inner = path_join(folder, *name);
        struct fault why;
        if (folder_exists(inner) ? !search_folder(search, inner, &why)
                                 : text_has_ending(inner, ".jar") && !add_jar(search, inner, &why))
            swatches_skip(search->swatches, *name, why.message);
        if (text_equal(*name, "pack.mcmeta"))
            add_biomes(search, folder);
        if (text_has_ending(inner, ".zip") && text_equal(path_base(folder), "datapacks"))
            add_biomes(search, inner);
        if (text_has_ending(inner, ".png"))
            *list_add(&search->textures) = text_copy(inner);
        if (text_has_ending(inner, ".lua"))
            read_lua(search, inner);
        if (text_equal(*name, "init.lua"))
            *list_add(&search->mods) = text_copy(path_base(folder));
        free(inner);
    }
    text_list_clear(&names);
    return ok;
}

static void add_node(struct search *search, struct swatch swatch, const char *texture)
{
    struct buffer png = {0};
    struct fault why;
    if (file_read(texture, TEXTURE_FILE_BYTES_MAX, &png, &why) &&
        texture_mean(texture, &png, &swatch.color, &why))
        swatches_add(search->swatches, swatch);
    else
        swatches_skip(search->swatches, swatch.block, why.message);
    buffer_clear(&png);
}

/* Mods register many nodes in loops. By custom, mod_node.png or mod_node_top.png is then the
 * texture of mod:node. */
static void add_node_by_custom(struct search *search, const char *texture, const char *ending)
{
    const char *file = path_base(texture), *mod = "";
    list_each (other, &search->mods)
        if (text_starts_with(file, *other) && file[strlen(*other)] == '_' &&
            strlen(*other) > strlen(mod))
            mod = *other;
    int size = (int)(strlen(file) - strlen(mod) - strlen(ending)) - 1;
    if (!*mod || size <= 0 || !text_has_ending(file, ending))
        return;
    char *node = text_format("%s:%.*s", mod, size, file + strlen(mod) + 1);
    add_node(search, (struct swatch){.block = node}, texture);
    free(node);
}

static const char *find_texture(const struct search *search, const char *file)
{
    for (size_t i = search->textures.count; i-- > 0;)
        if (text_equal(path_base(search->textures.items[i]), file))
            return search->textures.items[i];
    return NULL;
}

static void add_nodes(struct search *search)
{
    list_each (texture, &search->textures)
        if (!text_has_ending(*texture, "_top.png"))
            add_node_by_custom(search, *texture, ".png");
    list_each (texture, &search->textures)
        add_node_by_custom(search, *texture, "_top.png");
    list_each (node, &search->nodes) {
        const char *texture = find_texture(search, node->texture);
        if (texture)
            add_node(search, (struct swatch){.block = node->name, .is_sprite = node->is_sprite},
                     texture);
        else
            *list_add(&search->swatches->skipped) =
                text_format("%s: no folder has %s", node->name, node->texture);
    }
}

bool swatches_gather(struct swatches *swatches, char *const *paths, int count, struct fault *err)
{
    struct search search = {.swatches = swatches, .jars = jars_new()};
    bool ok = true;
    for (int i = 0; ok && i < count; i++)
        ok = folder_exists(paths[i]) ? search_folder(&search, paths[i], err)
                                     : add_jar(&search, paths[i], err);
    if (ok) {
        swatches_add_jars(swatches, search.jars);
        add_nodes(&search);
    }
    jars_free(search.jars);
    lua_nodes_clear(&search.nodes);
    text_list_clear(&search.mods);
    text_list_clear(&search.textures);
    text_list_clear(&search.folders);
    return ok;
}
