#include "core/source/blocks/stack.h"

#include "core/source/blocks/classic.h"
#include "core/source/natural/paint.h"

#include <sys/param.h>

static void section_free(struct loaded_section *section)
{
    if (section)
        free(section->blocks.types.items);
    free(section);
}

static void complete(struct loaded_section *section, const struct block_rules *rules)
{
    struct section_blocks *blocks = &section->blocks;
    section->is_missing = !blocks->types.count;
    if (section->is_missing)
        section_add(blocks, rules, &(struct block_state){.is_air = true});
    section->ends = 0;
    list_each (type, &blocks->types)
        section->ends |= type->ends;
    int16_t beyond = (int16_t)blocks->types.count;
    *list_add(&blocks->types) = (struct block_type){.state.is_ungenerated = true, .ends = 0xff};
    if (beyond > 1)
        for (int cell = 0; cell < SECTION_CELLS; cell++)
            blocks->cells[cell] = MIN((int16_t)blocks->cells[cell], beyond);
}

struct loaded_section *stack_section(struct stack *stack, int y, struct fault *err)
{
    if (!stack->last) {
        stack->last = allocate(sizeof *stack->last);
        memset(&stack->last->blocks.types, 0, sizeof stack->last->blocks.types);
    }
    struct loaded_section *section = stack->last;
    section->blocks.types.count = 0;
    if (!stack->load(stack, y, &section->blocks, err))
        return NULL;
    complete(section, stack->rules);
    return section;
}

void stack_clear(struct stack *stack)
{
    section_free(stack->last);
    stack->last = NULL;
}

void window_draw(const struct stack_window *window, struct chunk *chunk)
{
    const struct block_rules *rules = window->at[1][1]->rules;
    struct neighbourhood around;
    for (int z = 0; z < 3; z++)
        for (int x = 0; x < 3; x++)
            around.at[z][x] = window->at[z][x] ? &window->at[z][x]->terrain : NULL;
    if (rules->is_natural)
        terrain_paint(&around, !rules->is_shaded, chunk);
    else if (rules->game == GAME_MINECRAFT)
        paint_like_map_item(&around, rules->is_shaded, chunk);
    else
        paint_like_minetestmapper(&around, rules->is_shaded, chunk);
}
