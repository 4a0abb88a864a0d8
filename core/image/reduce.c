#include "core/image/reduce.h"

#include <stdlib.h>
#include <string.h>

const char *reduce_rule_name(enum reduce_rule rule)
{
    return rule == REDUCE_MEAN ? "mean" : "pick";
}

bool reduce_rule_parse(enum reduce_rule *rule, const char *name)
{
    *rule = strcmp(name, "mean") == 0 ? REDUCE_MEAN : REDUCE_PICK;
    return strcmp(name, reduce_rule_name(*rule)) == 0;
}

/* Free of branches and of fixed length, so that the compiler makes vector code of it. */
#define INLINE static inline __attribute__((always_inline))

struct sums {
    int visible, red, green, blue;
};

INLINE struct sums add_child(struct sums sums, pixel child)
{
    return (struct sums){sums.visible + (child != 0), sums.red + (int)pixel_channel(child, 0),
                         sums.green + (int)pixel_channel(child, 1),
                         sums.blue + (int)pixel_channel(child, 2)};
}

INLINE int distance_from_mean(struct sums sums, pixel child)
{
    int distance = abs(sums.visible * (int)pixel_channel(child, 0) - sums.red) +
                   abs(sums.visible * (int)pixel_channel(child, 1) - sums.green) +
                   abs(sums.visible * (int)pixel_channel(child, 2) - sums.blue);
    return distance | (child == 0) << 16;
}

INLINE pixel choose(pixel nw, pixel ne, pixel sw, pixel se)
{
    struct sums sums = add_child(add_child(add_child(add_child((struct sums){0}, nw), ne), sw), se);
    int of_nw = distance_from_mean(sums, nw), of_ne = distance_from_mean(sums, ne);
    int of_sw = distance_from_mean(sums, sw), of_se = distance_from_mean(sums, se);
    pixel north = of_ne < of_nw ? ne : nw, south = of_se < of_sw ? se : sw;
    int of_north = of_ne < of_nw ? of_ne : of_nw, of_south = of_se < of_sw ? of_se : of_sw;
    return of_south < of_north ? south : north;
}

INLINE int weighted(pixel child, int channel)
{
    return (int)(pixel_channel(child, channel) * pixel_alpha(child));
}

/* A float holds these sums exactly, and its quotient rounds down to the same whole number. */
INLINE pixel mean_channel(pixel nw, pixel ne, pixel sw, pixel se, int alphas, int channel)
{
    int sum = weighted(nw, channel) + weighted(ne, channel) + weighted(sw, channel) +
              weighted(se, channel);
    return (pixel)(int)((float)(2 * sum + alphas) / (float)(2 * alphas + (alphas == 0)))
           << 8 * channel;
}

INLINE pixel mean(pixel nw, pixel ne, pixel sw, pixel se)
{
    int alphas = (int)(pixel_alpha(nw) + pixel_alpha(ne) + pixel_alpha(sw) + pixel_alpha(se));
    return mean_channel(nw, ne, sw, se, alphas, 0) | mean_channel(nw, ne, sw, se, alphas, 1) |
           mean_channel(nw, ne, sw, se, alphas, 2) | (pixel)(alphas + 3) / 4 << 24;
}

INLINE pixel reduce_run(enum reduce_rule rule, pixel *restrict out, const pixel *restrict south,
                        const pixel *restrict north)
{
    pixel difference = 0;
    for (size_t x = 0; x < REDUCE_RUN; x++) {
        pixel nw = north[2 * x], ne = north[2 * x + 1], sw = south[2 * x], se = south[2 * x + 1];
        pixel parent = rule == REDUCE_MEAN ? mean(nw, ne, sw, se) : choose(nw, ne, sw, se);
        difference |= out[x] ^ parent;
        out[x] = parent;
    }
    return difference;
}

INLINE bool reduce_rows(enum reduce_rule rule, struct image coarse, struct image fine)
{
    pixel difference = 0;
    for (size_t y = 0; y < (size_t)area_height(coarse.area); y++) {
        const pixel *south = fine.pixels + 2 * y * fine.stride, *north = south + fine.stride;
        for (size_t x = 0; x < (size_t)area_width(coarse.area); x += REDUCE_RUN)
            difference |= reduce_run(rule, coarse.pixels + y * coarse.stride + x, south + 2 * x,
                                     north + 2 * x);
    }
    return difference != 0;
}

/* Each rule gets a loop of its own. */
INLINE bool reduce(enum reduce_rule rule, struct image coarse, struct image fine)
{
    return rule == REDUCE_MEAN ? reduce_rows(REDUCE_MEAN, coarse, fine)
                               : reduce_rows(REDUCE_PICK, coarse, fine);
}

bool image_reduce_portably(enum reduce_rule rule, struct image coarse, struct image fine)
{
    return reduce(rule, coarse, fine);
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static bool reduce_with_avx2(enum reduce_rule rule,
                                                             struct image coarse, struct image fine)
{
    return reduce(rule, coarse, fine);
}
#endif

/* Chosen here, not by target_clones, whose resolver runs before ThreadSanitizer is ready. */
bool image_reduce(enum reduce_rule rule, struct image coarse, struct image fine)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return reduce_with_avx2(rule, coarse, fine);
#endif
    return image_reduce_portably(rule, coarse, fine);
}
