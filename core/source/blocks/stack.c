#include "core/source/blocks/stack.h"

#include "core/base/wide.h"
#include "core/source/blocks/classic.h"
#include "core/source/blocks/shell.h"
#include "core/source/natural/paint.h"

#include <sys/param.h>

enum {
    USUAL_TYPES = 20
};

static void limit_cells(uint16_t *cells, int16_t limit)
{
    for (int cell = 0; cell < SECTION_CELLS; cell++)
        cells[cell] = MIN((int16_t)cells[cell], limit);
}

WIDE static void limit_cells_wide(uint16_t *cells, int16_t limit)
{
    limit_cells(cells, limit);
}

static void complete(struct loaded_section *section, const struct block_rules *rules)
{
    struct section_blocks *blocks = &section->blocks;
    section->is_missing = !blocks->types.count;
    if (section->is_missing)
        section_add(
            blocks, rules,
            &(struct block_state){.is_air = true, .is_ungenerated = rules->game == GAME_LUANTI});
    section->ends = section->known_layers = 0;
    list_each (type, &blocks->types)
        section->ends |= type->ends;
    int16_t beyond = (int16_t)blocks->types.count;
    *list_add(&blocks->types) = (struct block_type){.state.is_ungenerated = true, .ends = 0xff};
    if (beyond > 1)
        (can_run_wide() ? limit_cells_wide : limit_cells)(blocks->cells, beyond);
}

static struct loaded_section *load_spare(struct stack *stack, int y, struct fault *err)
{
    if (!stack->spare) {
        stack->spare = allocate(sizeof *stack->spare);
        stack->spare->next_spare = NULL;
        struct section_blocks *blocks = &stack->spare->blocks;
        blocks->types.capacity = USUAL_TYPES;
        blocks->types.items = allocate(USUAL_TYPES * sizeof *blocks->types.items);
    }
    struct loaded_section *section = stack->spare;
    section->blocks.types.count = 0;
    if (y >= stack->bottom && y <= stack->top && !stack->load(stack, y, &section->blocks, err))
        return NULL;
    complete(section, stack->rules);
    return section;
}

struct loaded_section *stack_section(struct stack *stack, int y, struct fault *err)
{
    if (!stack->rules->has_geometry)
        return load_spare(stack, y, err);
    struct loaded_section **kept = &stack->air[true];
    if (y >= stack->bottom && y <= stack->top) {
        while (stack->kept.count <= (size_t)(stack->top - y))
            *list_add(&stack->kept) = NULL;
        kept = &stack->kept.items[stack->top - y];
    }
    struct loaded_section *section = *kept ? NULL : load_spare(stack, y, err);
    if (!section)
        return *kept;
    struct loaded_section **owner =
        section_is_air(section) ? &stack->air[section->is_missing] : kept;
    if (!*owner) {
        *owner = section;
        stack->spare = section->next_spare;
    }
    return *kept = *owner;
}

static void make_spare(struct stack *stack, struct loaded_section *section)
{
    if (!section)
        return;
    section->next_spare = stack->spare;
    stack->spare = section;
}

void stack_reset(struct stack *stack)
{
    list_each (section, &stack->kept)
        if (*section != stack->air[0] && *section != stack->air[1])
            make_spare(stack, *section);
    stack->kept.count = 0;
    make_spare(stack, stack->air[0]);
    make_spare(stack, stack->air[1]);
    stack->air[0] = stack->air[1] = NULL;
}

void stack_clear(struct stack *stack)
{
    stack_reset(stack);
    free(stack->kept.items);
    memset(&stack->kept, 0, sizeof stack->kept);
    for (struct loaded_section *section; (section = stack->spare); free(section)) {
        stack->spare = section->next_spare;
        free(section->blocks.types.items);
    }
}

void window_draw(const struct stack_window *window, struct patch *patch, int32_t x, int32_t y)
{
    struct chunk *chunk = patch_add(patch, x, y);
    const struct block_rules *rules = window->at[1][1]->rules;
    struct neighbourhood around;
    for (int south = 0; south < 3; south++)
        for (int east = 0; east < 3; east++)
            around.at[south][east] =
                window->at[south][east] ? &window->at[south][east]->terrain : NULL;
    patch->sets_geometry = true;
    if (rules->has_geometry)
        shell_find(window, &around, patch_add_geometry(patch));
    if (rules->is_natural)
        terrain_paint(&around, !rules->is_shaded, chunk);
    else if (rules->game == GAME_MINECRAFT)
        paint_like_map_item(&around, rules->is_shaded, chunk);
    else
        paint_like_minetestmapper(&around, rules->is_shaded, chunk);
}
