/* These functions read LevelDB's numbers and strings, which are little-endian. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct bytes {
    const unsigned char *start;
    size_t size;
};

/* After a read past the end, all later reads give nothing. */
struct input {
    const unsigned char *at, *end;
    bool is_broken;
};

static inline int bytes_compare(struct bytes a, struct bytes b)
{
    size_t common = a.size < b.size ? a.size : b.size;
    int order = common ? memcmp(a.start, b.start, common) : 0;
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

static inline bool bytes_start_with(struct bytes whole, struct bytes start)
{
    return whole.size >= start.size &&
           !bytes_compare((struct bytes){whole.start, start.size}, start);
}

static inline struct bytes bytes_of_text(const char *text)
{
    return (struct bytes){(const unsigned char *)text, strlen(text)};
}

static inline struct input input_of(struct bytes bytes)
{
    return (struct input){bytes.start, bytes.size ? bytes.start + bytes.size : bytes.start, false};
}

static inline void input_give_up(struct input *in)
{
    in->is_broken = true;
    in->at = in->end;
}

static inline struct bytes input_take(struct input *in, uint64_t size)
{
    struct bytes taken = {in->at, 0};
    if (size > (size_t)(in->end - in->at))
        input_give_up(in);
    else if (size)
        in->at += taken.size = size;
    return taken;
}

/* The number has up to eight bytes. */
static inline uint64_t input_number(struct input *in, size_t size)
{
    uint64_t value = 0;
    struct bytes bytes = input_take(in, size);
    if (bytes.size)
        memcpy(&value, bytes.start, size);
    return value;
}

static inline uint64_t input_varint(struct input *in)
{
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        uint64_t byte = input_number(in, 1);
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    input_give_up(in);
    return 0;
}

static inline struct bytes input_string(struct input *in)
{
    return input_take(in, input_varint(in));
}
