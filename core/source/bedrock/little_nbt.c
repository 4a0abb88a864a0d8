#include "core/source/bedrock/little_nbt.h"

enum {
    DEPTH_MAX = 512
};

/* The copy is NULL where a value is only skipped. */
static uint64_t pass_number(struct input *in, size_t size, struct buffer *copy)
{
    uint64_t value = input_number(in, size), reversed = htobe64(value);
    if (copy)
        buffer_append(copy, (const char *)(&reversed + 1) - size, size);
    return value;
}

static void pass_bytes(struct input *in, uint64_t size, struct buffer *copy)
{
    struct slice bytes = input_take(in, size);
    if (copy && bytes.size)
        buffer_append(copy, bytes.start, bytes.size);
}

static void pass(struct input *in, enum nbt_tag tag, int depth, struct buffer *copy)
{
    static const uint8_t sizes[] = {[NBT_BYTE] = 1, [NBT_SHORT] = 2, [NBT_INT] = 4,
                                    [NBT_LONG] = 8, [NBT_FLOAT] = 4, [NBT_DOUBLE] = 8};
    if (tag == NBT_END || tag > NBT_LONGS || depth > DEPTH_MAX)
        input_give_up(in);
    else if (tag <= NBT_DOUBLE)
        pass_number(in, sizes[tag], copy);
    else if (tag == NBT_STRING || tag == NBT_BYTES)
        pass_bytes(in, pass_number(in, tag == NBT_STRING ? 2 : 4, copy), copy);
    else if (tag == NBT_COMPOUND)
        while ((tag = pass_number(in, 1, copy)) != NBT_END) {
            pass(in, NBT_STRING, depth, copy);
            pass(in, tag, depth + 1, copy);
        }
    else {
        enum nbt_tag item = tag == NBT_LIST   ? (enum nbt_tag)pass_number(in, 1, copy)
                            : tag == NBT_INTS ? NBT_INT
                                              : NBT_LONG;
        for (uint64_t left = pass_number(in, 4, copy); left && !in->is_broken; left--)
            pass(in, item, depth + 1, copy);
    }
}

void little_nbt_skip(struct input *in, enum nbt_tag tag)
{
    pass(in, tag, 0, NULL);
}

struct nbt_value little_nbt_take(struct input *in, struct buffer *copy)
{
    if (input_number(in, 1) != NBT_COMPOUND)
        input_give_up(in);
    little_nbt_string(in);
    copy->size = 0;
    pass(in, NBT_COMPOUND, 0, copy);
    if (in->is_broken)
        return (struct nbt_value){0};
    return (struct nbt_value){NBT_COMPOUND, {copy->bytes, copy->bytes + copy->size, false}};
}
