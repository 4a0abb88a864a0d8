#include "core/source/bedrock/names.h"

#include "core/base/asset.h"
#include "core/base/hash_table.h"
#include "core/source/bedrock/little_nbt.h"

#include <pthread.h>

extern const struct asset bedrock_block_names[], bedrock_legacy_blocks[];

enum {
    STATES_MAX = 16,
    IDS = 256,
    DATA_VALUES = 16
};

struct renaming {
    struct slice java_name, conditions; /* These are like "a=b,c=1". */
};

/* This is all that the tables say of one of Bedrock's names. */
struct known_name {
    UT_hash_handle hh;
    struct slice name;
    LIST(struct renaming) renamings;
    struct slice by_data[DATA_VALUES];
};

struct state {
    struct slice name, text;
    int64_t number; /* if it has no text */
};

struct palette_entry {
    struct slice name;
    struct state states[STATES_MAX];
    size_t state_count;
    int data; /* It takes the place of the states up to 1.12, and is -1 later. */
};

static struct known_name *known_names, *names_by_id[IDS];

static bool slice_is(struct slice slice, const char *text)
{
    return slice.size == strlen(text) && memcmp(slice.start, text, slice.size) == 0;
}

static bool slice_has(struct slice slice, const char *text)
{
    return slice.size && memmem(slice.start, slice.size, text, strlen(text));
}

/* Takes what comes before the separator, and the separator. */
static struct slice take_until(struct input *in, char separator)
{
    const unsigned char *found =
        in->at == in->end ? NULL : memchr(in->at, separator, in->end - in->at);
    struct slice taken = input_take(in, (found ? found : in->end) - in->at);
    input_take(in, found != NULL);
    return taken;
}

static struct known_name *find_name(struct slice name)
{
    struct known_name *known;
    HASH_FIND(hh, known_names, name.start, name.size, known);
    return known;
}

static struct known_name *add_name(struct slice name)
{
    struct known_name *known = find_name(name);
    if (!known) {
        known = NEW(struct known_name);
        known->name = name;
        HASH_ADD_KEYPTR(hh, known_names, name.start, name.size, known);
    }
    return known;
}

static void load_renaming(struct input line)
{
    struct known_name *known = add_name(take_until(&line, ' '));
    struct renaming *renaming = list_add(&known->renamings);
    renaming->java_name = take_until(&line, ' ');
    renaming->conditions = take_until(&line, ' ');
}

static void load_legacy_block(struct input line)
{
    long id = strtol((const char *)take_until(&line, ' ').start, NULL, 10);
    struct known_name *known = add_name(take_until(&line, ' '));
    if (id < IDS)
        names_by_id[id] = known;
    for (int data = 0; data < DATA_VALUES; data++) {
        struct slice name = take_until(&line, ' ');
        known->by_data[data] = name.size ? name : known->by_data[0];
    }
}

static void load_table(const struct asset *table, void (*load)(struct input line))
{
    for (struct input rest = input_of(slice_of_text(table->bytes)); rest.at != rest.end;) {
        struct slice line = take_until(&rest, '\n');
        if (line.start[0] != '#')
            load(input_of(line));
    }
}

static void load_tables(void)
{
    load_table(bedrock_block_names, load_renaming);
    load_table(bedrock_legacy_blocks, load_legacy_block);
}

static void need_tables(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_tables);
}

static void take_states(struct input *in, struct palette_entry *entry)
{
    for (enum nbt_tag tag; (tag = input_number(in, 1)) != NBT_END;) {
        struct state state = {.name = little_nbt_string(in)};
        if (tag == NBT_STRING)
            state.text = little_nbt_string(in);
        else if (tag == NBT_BYTE || tag == NBT_INT)
            state.number = (int64_t)input_number(in, tag == NBT_BYTE ? 1 : 4);
        else
            little_nbt_skip(in, tag);
        if (entry->state_count < STATES_MAX)
            entry->states[entry->state_count++] = state;
    }
}

static void take_entry(struct input *in, struct palette_entry *entry)
{
    if (input_number(in, 1) != NBT_COMPOUND)
        input_give_up(in);
    little_nbt_string(in);
    for (enum nbt_tag tag; (tag = input_number(in, 1)) != NBT_END;) {
        struct slice field = little_nbt_string(in);
        if (tag == NBT_STRING && slice_is(field, "name"))
            entry->name = little_nbt_string(in);
        else if (tag == NBT_COMPOUND && slice_is(field, "states"))
            take_states(in, entry);
        else if ((tag == NBT_SHORT || tag == NBT_INT) && slice_is(field, "val"))
            entry->data = (int)(input_number(in, tag == NBT_SHORT ? 2 : 4) & INT16_MAX);
        else
            little_nbt_skip(in, tag);
    }
}

static bool has_state(const struct palette_entry *entry, struct slice name, struct slice value)
{
    for (const struct state *state = entry->states; state < entry->states + entry->state_count;
         state++)
        if (slice_compare(state->name, name) == 0)
            return state->text.size ? slice_compare(state->text, value) == 0
                                    : state->number == strtol((const char *)value.start, NULL, 10);
    return false;
}

static bool meets(const struct palette_entry *entry, struct slice conditions)
{
    bool fits = true;
    for (struct input rest = input_of(conditions); fits && rest.at != rest.end;) {
        struct slice name = take_until(&rest, '=');
        fits = has_state(entry, name, take_until(&rest, ','));
    }
    return fits;
}

static struct slice java_name_of(const struct palette_entry *entry)
{
    const struct known_name *known = find_name(entry->name);
    if (!known)
        return entry->name;
    if (entry->data >= 0 && known->by_data[0].size)
        return known->by_data[entry->data < DATA_VALUES ? entry->data : 0];
    list_each (renaming, &known->renamings)
        if (meets(entry, renaming->conditions))
            return renaming->java_name;
    return entry->name;
}

static enum facing facing_of(int64_t direction)
{
    static const enum facing facings[] = {FACING_EAST, FACING_WEST, FACING_SOUTH, FACING_NORTH};
    return facings[direction & 3];
}

static void find_shape_in_data(struct slice java_name, int data, struct block_state *block)
{
    bool is_trapdoor = slice_has(java_name, "trapdoor");
    if (slice_has(java_name, "_slab"))
        block->is_upper = data & 8;
    else if (is_trapdoor || slice_has(java_name, "_stairs"))
        block->is_upper = data & 4;
    block->is_open = is_trapdoor && data & 8;
    block->facing = facing_of(data);
}

static void find_shape(const struct palette_entry *entry, struct block_state *block)
{
    for (const struct state *state = entry->states; state < entry->states + entry->state_count;
         state++)
        if (slice_is(state->name, "top_slot_bit") || slice_is(state->name, "upside_down_bit"))
            block->is_upper = state->number;
        else if (slice_is(state->name, "minecraft:vertical_half"))
            block->is_upper = slice_is(state->text, "top");
        else if (slice_is(state->name, "open_bit"))
            block->is_open = state->number;
        else if (slice_is(state->name, "weirdo_direction"))
            block->facing = facing_of(state->number);
}

static struct bedrock_block block_of(struct palette_entry *entry)
{
    struct nbt_text local =
        nbt_text_local((struct nbt_text){(const char *)entry->name.start, entry->name.size});
    entry->name = (struct slice){(const unsigned char *)local.bytes, local.size};
    struct slice name = java_name_of(entry);
    /* Java has no block for an item frame, which is still not air. */
    if (slice_is(name, "air") && slice_has(entry->name, "frame"))
        name = slice_of_text("item_frame");
    struct bedrock_block block = {{(const char *)name.start, name.size, .facing = FACING_NORTH},
                                  memchr(name.start, ':', name.size)};
    block.state.is_air = slice_is(name, "air");
    if (entry->data >= 0)
        find_shape_in_data(name, entry->data, &block.state);
    find_shape(entry, &block.state);
    block.state.is_double = name.size > 5 && memcmp(name.start + name.size - 5, "_slab", 5) == 0 &&
                            slice_has(entry->name, "double_");
    block.state.is_upper |= block.state.is_double;
    return block;
}

struct bedrock_block bedrock_block_take(struct input *in)
{
    need_tables();
    struct palette_entry entry;
    entry.name = (struct slice){0};
    entry.state_count = 0;
    entry.data = -1;
    take_entry(in, &entry);
    if (!entry.name.size)
        input_give_up(in);
    return in->is_broken ? (struct bedrock_block){.state.is_air = true} : block_of(&entry);
}

struct bedrock_block bedrock_block_of_id(unsigned id, unsigned data)
{
    need_tables();
    const struct known_name *known = names_by_id[id % IDS];
    return block_of(
        &(struct palette_entry){known ? known->name : slice_of_text("unknown"), .data = (int)data});
}
