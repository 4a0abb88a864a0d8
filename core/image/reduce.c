#include "core/image/reduce.h"

#include <stdlib.h>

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

INLINE pixel reduce_run(pixel *restrict out, const pixel *restrict south,
                        const pixel *restrict north)
{
    pixel difference = 0;
    for (size_t x = 0; x < REDUCE_RUN; x++) {
        pixel chosen = choose(north[2 * x], north[2 * x + 1], south[2 * x], south[2 * x + 1]);
        difference |= out[x] ^ chosen;
        out[x] = chosen;
    }
    return difference;
}

INLINE bool reduce(struct image coarse, struct image fine)
{
    pixel difference = 0;
    for (size_t y = 0; y < (size_t)area_height(coarse.area); y++) {
        const pixel *south = fine.pixels + 2 * y * fine.stride, *north = south + fine.stride;
        for (size_t x = 0; x < (size_t)area_width(coarse.area); x += REDUCE_RUN)
            difference |=
                reduce_run(coarse.pixels + y * coarse.stride + x, south + 2 * x, north + 2 * x);
    }
    return difference != 0;
}

bool image_reduce_portably(struct image coarse, struct image fine)
{
    return reduce(coarse, fine);
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static bool reduce_with_avx2(struct image coarse, struct image fine)
{
    return reduce(coarse, fine);
}
#endif

/* Chosen here, not by target_clones, whose resolver runs before ThreadSanitizer is ready. */
bool image_reduce(struct image coarse, struct image fine)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return reduce_with_avx2(coarse, fine);
#endif
    return image_reduce_portably(coarse, fine);
}
