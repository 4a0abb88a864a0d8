/* These functions read LevelDB's numbers and strings, which are little-endian. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct slice {
    const unsigned char *start;
    size_t size;
};

/* After a read past the end, all later reads give nothing. */
struct input {
    const unsigned char *at, *end;
    bool is_broken;
};

static inline int slice_compare(struct slice a, struct slice b)
{
    size_t common = a.size < b.size ? a.size : b.size;
    int order = common ? memcmp(a.start, b.start, common) : 0;
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

static inline bool slice_starts_with(struct slice whole, struct slice start)
{
    return whole.size >= start.size &&
           !slice_compare((struct slice){whole.start, start.size}, start);
}

static inline struct slice slice_of_text(const char *text)
{
    return (struct slice){(const unsigned char *)text, strlen(text)};
}

static inline struct input input_of(struct slice bytes)
{
    return (struct input){bytes.start, bytes.size ? bytes.start + bytes.size : bytes.start, false};
}

static inline void input_give_up(struct input *in)
{
    in->is_broken = true;
    in->at = in->end;
}

static inline struct slice input_take(struct input *in, uint64_t size)
{
    struct slice taken = {in->at, 0};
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
    struct slice bytes = input_take(in, size);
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

static inline struct slice input_string(struct input *in)
{
    return input_take(in, input_varint(in));
}
