#include "core/source/minecraft/appearance.h"

#include "core/base/asset.h"
#include "core/source/minecraft/biome_tints.h"

extern const struct asset minecraft_colors[], minecraft_textures[];

#define UNKNOWN_BIOME "the biome "

enum {
    WORLD_DEPTH_MAX = 5
};

void colors_add_built_in(const struct block_rules *rules, struct survey *survey)
{
    const struct asset *table = rules->is_natural ? minecraft_textures : minecraft_colors;
    colors_imply_prefix(rules->colors, NAMESPACE);
    colors_add_text(rules->colors, table->bytes, table->name, &survey->warnings);
}

static bool is_world(const char *folder)
{
    char *path = path_join(folder, "level.dat");
    bool is_there = file_exists(path);
    free(path);
    return is_there;
}

static char *find_colors_file(const char *path)
{
    char *folder = text_copy(path), *found = folder_find(folder, COLORS_FILE);
    for (int depth = 0; !found && depth < WORLD_DEPTH_MAX && !is_world(folder); depth++) {
        char *parent = path_parent(folder);
        text_replace(&folder, parent);
        found = is_world(folder) ? folder_find(folder, COLORS_FILE) : NULL;
        free(parent);
    }
    free(folder);
    return found;
}

bool colors_add_own(const struct block_rules *rules, const struct source *source,
                    const char *folder, struct survey *survey, struct fault *err)
{
    const char *named = drawing_of(source).colors;
    char *path = named ? text_copy(named) : find_colors_file(folder);
    if (!path)
        return true;
    survey_note_denied(survey, path);
    *list_add(&survey->folders) = path_parent(path);
    bool ok = colors_add_file(rules->colors, path, &survey->warnings, err);
    free(path);
    return ok;
}

void colors_warn_of_unknown(const struct block_rules *rules, const char *fate, text_list *warnings)
{
    char *unknown = colors_sum_up_unknown(rules->colors);
    if (unknown)
        *list_add(warnings) = text_format(
            "blocks without a colour %s (give them one in " COLORS_FILE
            " in the world's folder, which `chunkmap colors` can write, or with --colors%s): %s",
            fate,
            strstr(unknown, UNKNOWN_BIOME) ? "; a biome's line is like \"mod:moor 8a9a5b\"" : "",
            unknown);
    free(unknown);
}

void block_state_waterlog(struct block_state *state)
{
    struct nbt_text name = nbt_text_local((struct nbt_text){state->name, state->length});
    bool has_solid_top = (state->is_upper && !state->is_open) ||
                         nbt_text_is(name, "mangrove_roots") || nbt_text_is(name, "scaffolding") ||
                         nbt_text_ends_with(name, "copper_grate");
    state->is_waterlogged = true;
    state->is_submerged = !has_solid_top;
}

static void note_unknown_biome(struct colors *colors, struct nbt_text biome)
{
    char *name = text_format(UNKNOWN_BIOME "%.*s", (int)biome.size, biome.bytes);
    colors_note_unknown(colors, name, strlen(name), CHUNK_PIXELS / TINT_CELLS);
    free(name);
}

/* Caves have biomes of their own, so each cell's is taken at the surface. */
void stack_tint(struct stack *stack, biome_finder *find, const void *chunk, bool notes_unknown)
{
    struct terrain *terrain = &stack->terrain;
    struct colors *colors = stack->rules->colors;
    struct nbt_text last = {0};
    struct tints tints = usual_tints;
    bool is_known = true;
    for (int cell = 0; stack->rules->is_natural && cell < TINT_CELLS; cell++) {
        int x = (cell % TINT_SIDE << TINT_CELL_SHIFT) + 2,
            z = (cell / TINT_SIDE << TINT_CELL_SHIFT) + 2;
        int top = terrain->tops[z * CHUNK_SIDE + x];
        struct nbt_text biome =
            find(chunk, x, top == NO_HEIGHT ? stack->top * SECTION_SIDE : top, z);
        if (biome.bytes != last.bytes) {
            is_known = biome_find_tints(last = biome, &tints);
            is_known |= biome.size && colors_find_biome(colors, biome.bytes, biome.size, &tints);
        }
        terrain->tints[cell] = tints;
        if (!is_known && notes_unknown)
            note_unknown_biome(colors, biome);
    }
}
