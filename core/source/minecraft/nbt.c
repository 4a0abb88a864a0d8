#include "core/source/minecraft/nbt.h"

/* The game has the same limit. */
enum {
    DEPTH_MAX = 512
};

int32_t nbt_integer(struct nbt *nbt, enum nbt_tag tag)
{
    if (tag == NBT_BYTE)
        return (int32_t)(nbt_number(nbt, 1) ^ 0x80) - 0x80;
    return tag == NBT_SHORT ? (int16_t)nbt_number(nbt, 2) : (int32_t)nbt_number(nbt, 4);
}

const unsigned char *nbt_longs(struct nbt *nbt, size_t *count)
{
    return nbt_array(nbt, sizeof(uint64_t), count);
}

static void skip(struct nbt *nbt, enum nbt_tag tag, int depth);

/* Most of a chunk's tags are its palettes' compounds of short strings, which one loop gets through.
 */
static void skip_compounds(struct nbt *nbt, size_t count, int depth)
{
    enum {
        SAFE_BYTES = 5 + 2 * UINT8_MAX
    };
    const unsigned char *at = nbt->at;
    for (size_t open = count; open;) {
        bool is_safe = nbt->end - at > SAFE_BYTES;
        if (is_safe && at[0] == NBT_END) {
            at++;
            open--;
        } else if (is_safe && at[0] == NBT_STRING && !at[1] && !at[3 + at[2]])
            at += 5 + at[2] + at[4 + at[2]];
        else if (is_safe && at[0] == NBT_COMPOUND && !at[1]) {
            at += 3 + at[2];
            open++;
        } else {
            nbt->at = at;
            struct nbt_field field;
            if (nbt_next(nbt, &field))
                skip(nbt, field.tag, depth + 1);
            else
                open = nbt->is_broken ? 0 : open - 1;
            at = nbt->at;
        }
    }
    nbt->at = at;
}

static void skip_items(struct nbt *nbt, enum nbt_tag item, size_t count, int depth)
{
    if (item == NBT_COMPOUND)
        skip_compounds(nbt, count, depth);
    else if (item == NBT_LIST && depth < DEPTH_MAX)
        while (count-- && !nbt->is_broken) {
            size_t inner = nbt_list(nbt, &item); /* Most lists in a list are empty. */
            if (inner)
                skip_items(nbt, item, inner, depth + 1);
        }
    else
        while (count-- && !nbt->is_broken)
            skip(nbt, item, depth + 1);
}

static void skip(struct nbt *nbt, enum nbt_tag tag, int depth)
{
    static const uint8_t sizes[] = {
        [NBT_BYTE] = 1,   [NBT_SHORT] = 2, [NBT_INT] = 4,  [NBT_LONG] = 8, [NBT_FLOAT] = 4,
        [NBT_DOUBLE] = 8, [NBT_BYTES] = 1, [NBT_INTS] = 4, [NBT_LONGS] = 8};
    if (tag == NBT_STRING)
        nbt_take(nbt, nbt_number(nbt, 2));
    else if (tag <= NBT_DOUBLE)
        nbt_take(nbt, sizes[tag]);
    else if (tag > NBT_LONGS || depth > DEPTH_MAX)
        nbt_give_up(nbt);
    else if (tag == NBT_COMPOUND)
        skip_compounds(nbt, 1, depth);
    else if (tag == NBT_LIST) {
        size_t count = nbt_list(nbt, &tag);
        skip_items(nbt, tag, count, depth);
    } else
        nbt_take(nbt, (size_t)nbt_number(nbt, 4) * sizes[tag]);
}

void nbt_skip(struct nbt *nbt, enum nbt_tag tag)
{
    skip(nbt, tag, 0);
}

void nbt_skip_items(struct nbt *nbt, enum nbt_tag item, size_t count)
{
    skip_items(nbt, item, count, 0);
}
