#include "core/source/luanti/turns.h"

#include "core/source/natural/forms.h"

enum {
    TURNS = 32, /* Higher bits of a param2 hold a colour. */
    AXIS_DOWN = 5
};

static bool is_turned(enum form form)
{
    return form == FORM_SLAB || form == FORM_STAIRS || form == FORM_DOOR || form == FORM_TRAPDOOR ||
           form == FORM_LADDER;
}

static bool has_ending(const struct block_state *state, const char *ending)
{
    size_t length = strlen(ending);
    return state->length >= length && !memcmp(state->name + state->length - length, ending, length);
}

/* A ladder's param2 names the wall that it hangs on. The others' is an axis and a quarter turn. */
static struct block_state turned(struct block_state state, enum form form, unsigned turn)
{
    static const enum facing from_wall[] = {FACING_WEST, FACING_EAST, FACING_SOUTH, FACING_NORTH},
                             by_quarter[] = {FACING_NORTH, FACING_EAST, FACING_SOUTH, FACING_WEST};
    unsigned axis = turn / 4;
    if (form == FORM_LADDER) {
        state.facing = from_wall[(turn + 2) % 4];
        return state;
    }
    state.facing = by_quarter[(axis == AXIS_DOWN ? -turn : turn) % 4];
    state.is_upper = axis == AXIS_DOWN || has_ending(&state, "_top");
    state.is_double = axis && axis != AXIS_DOWN; /* A slab on its edge is mostly a wall. */
    state.is_open = has_ending(&state, "_open");
    state.facing ^= form == FORM_TRAPDOOR;
    return state;
}

static enum form form_in(const struct block_rules *rules, const struct block_type *type)
{
    return type->body.gaps
               ? material_find(rules->materials, type->state.name, type->state.length).form
               : FORM_NONE;
}

void turn_nodes(struct section_blocks *section, const struct block_rules *rules,
                const uint8_t *params)
{
    size_t count = section->types.count;
    struct turning {
        enum form form;
        uint16_t indices[TURNS]; /* Each is 0 until that type is added. */
    } *turnings = NULL;
    for (size_t i = 0; i < count; i++) {
        enum form form = form_in(rules, &section->types.items[i]);
        if (!is_turned(form))
            continue;
        turnings = turnings ? turnings : allocate_zeroed(count, sizeof *turnings);
        turnings[i].form = form;
    }
    for (unsigned node = 0; turnings && node < SECTION_CELLS; node++) {
        unsigned x = node % SECTION_SIDE, y = node / SECTION_SIDE % SECTION_SIDE,
                 z = SECTION_SIDE - 1 - node / CHUNK_PIXELS;
        uint16_t *cell = &section->cells[(y * SECTION_SIDE + z) * SECTION_SIDE + x];
        struct turning *turning = &turnings[*cell];
        uint16_t *index = &turning->indices[params[node] % TURNS];
        if (!turning->form || (!*index && section->types.count == SECTION_CELLS))
            continue;
        if (!*index) {
            struct block_state state =
                turned(section->types.items[*cell].state, turning->form, params[node] % TURNS);
            *index = (uint16_t)section->types.count;
            section_add(section, rules, &state);
        }
        *cell = *index;
    }
    free(turnings);
}
