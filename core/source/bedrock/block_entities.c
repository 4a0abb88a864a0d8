#include "core/source/bedrock/block_entities.h"

#include "core/source/bedrock/little_nbt.h"
#include "core/source/minecraft/markers/marking.h"

#include <math.h>

#define FORMAT_CODE "§"

static const char *const axis_names[] = {"x", "y", "z"};

static bool has_id_ending(struct nbt_value entity, const char *ending)
{
    char *id = nbt_to_text(nbt_member(entity, "id"));
    bool has_it = id && text_has_ending(id, ending);
    free(id);
    return has_it;
}

static void remove_format_codes(char *text)
{
    for (char *code; (code = strstr(text, FORMAT_CODE));) {
        const char *after = code + strlen(FORMAT_CODE);
        after += *after > ' ' && *after <= '~';
        memmove(code, after, strlen(after) + 1);
    }
}

static char *name_of_side(struct nbt_value side)
{
    char *text = nbt_to_text(nbt_member(side, "Text"));
    if (!text)
        return NULL;
    remove_format_codes(text);
    char *name = sign_name_of(text);
    free(text);
    return name;
}

/* A sign has had two sides since 1.19.80. */
static char *name_of_sign(struct nbt_value sign)
{
    struct nbt_value front = nbt_member(sign, "FrontText");
    char *name = name_of_side(front.tag ? front : sign);
    return name ? name : name_of_side(nbt_member(sign, "BackText"));
}

bool bedrock_signs_add(const struct saved_chunk *chunk, const struct place_rules *rules,
                       const struct part *part, struct sink *sink)
{
    struct slice record = saved_chunk_find(chunk, RECORD_BLOCK_ENTITIES, 0);
    if (!rules->is_on || !bytes_may_hold_sign(record.start, record.size))
        return false;
    struct buffer copy = {0};
    bool has_any = false;
    for (struct input in = input_of(record); in.at != in.end;) {
        struct nbt_value entity = little_nbt_take(&in, &copy);
        char *name = has_id_ending(entity, "Sign") ? name_of_sign(entity) : NULL;
        double position[3];
        if (name && position_read(entity, axis_names, position))
            places_add_sign(rules, sink, part, position, name);
        has_any |= name != NULL;
        free(name);
    }
    buffer_clear(&copy);
    return has_any;
}

static bool is_uncolored_bed(const struct block_type *type)
{
    return nbt_text_is((struct nbt_text){type->state.name, type->state.length}, "red_bed");
}

static void color_bed(struct nbt_value bed, int y, const struct block_rules *rules,
                      struct section_blocks *blocks)
{
    static const char *const names[] = {
        "white_bed", "orange_bed", "magenta_bed",    "light_blue_bed", "yellow_bed", "lime_bed",
        "pink_bed",  "gray_bed",   "light_gray_bed", "cyan_bed",       "purple_bed", "blue_bed",
        "brown_bed", "green_bed",  "red_bed",        "black_bed"};
    double position[3], color;
    if (!position_read(bed, axis_names, position) || floor(position[1] / SECTION_SIDE) != y ||
        !nbt_to_number(nbt_member(bed, "color"), &color) ||
        fmax(fmax(fabs(position[0]), fabs(position[2])), fabs(color)) > INT32_MAX)
        return;
    uint16_t *index =
        &blocks->cells[((int)position[1] & 15) * CHUNK_PIXELS +
                       ((int)position[2] & 15) * SECTION_SIDE + ((int)position[0] & 15)];
    if (*index >= blocks->types.count || !is_uncolored_bed(&blocks->types.items[*index]) ||
        blocks->types.count == SECTION_CELLS)
        return;
    const char *name = names[(int)color & 15];
    *index = (uint16_t)blocks->types.count;
    section_add(blocks, rules, &(struct block_state){.name = name, .length = strlen(name)});
}

void beds_color(const struct saved_chunk *chunk, int y, const struct block_rules *rules,
                struct section_blocks *blocks)
{
    bool has_bed = false;
    list_each (type, &blocks->types)
        has_bed |= is_uncolored_bed(type);
    if (!has_bed || blocks->types.count == 1)
        return;
    struct buffer copy = {0};
    for (struct input in = input_of(saved_chunk_find(chunk, RECORD_BLOCK_ENTITIES, 0));
         in.at != in.end;) {
        struct nbt_value entity = little_nbt_take(&in, &copy);
        if (has_id_ending(entity, "Bed"))
            color_bed(entity, y, rules, blocks);
    }
    buffer_clear(&copy);
}
