/* The loops have fixed lengths and no branches, so that the compiler vectorises them. */
#include "core/source/natural/light.h"

#include <string.h>
#include <sys/param.h>

#define INLINE static inline __attribute__((always_inline))

enum {
    MARGIN = 8,
    SIDE = CHUNK_SIDE + 2 * MARGIN,
    SLOPE_MAX = 6, /* over two columns; a wall counts for no more than a steep hill */
    SHADOW_LENGTH = 5
};

/* A field covers the chunk and its margin, with the northern row first. */
struct field {
    int16_t at[SIDE * SIDE];
};

/* The field is filled in squares, each of which is a quarter of a chunk. */
INLINE void gather(struct field *field, const struct neighbourhood *around, bool wants_tops)
{
    static const int16_t nothing[MARGIN] = {NO_HEIGHT, NO_HEIGHT, NO_HEIGHT, NO_HEIGHT,
                                            NO_HEIGHT, NO_HEIGHT, NO_HEIGHT, NO_HEIGHT};
    for (unsigned z = 0; z < SIDE; z += MARGIN)
        for (unsigned x = 0; x < SIDE; x += MARGIN) {
            const struct terrain *terrain =
                around->at[(z + MARGIN) / CHUNK_SIDE][(x + MARGIN) / CHUNK_SIDE];
            unsigned first = (z + MARGIN) % CHUNK_SIDE * CHUNK_SIDE + (x + MARGIN) % CHUNK_SIDE;
            const int16_t *from =
                terrain ? (wants_tops ? terrain->tops : terrain->grounds) + first : nothing;
            size_t stride = terrain ? CHUNK_SIDE : 0;
            for (size_t row = 0; row < MARGIN; row++)
                memcpy(&field->at[(z + row) * SIDE + x], from + row * stride, sizeof nothing);
        }
}

INLINE int16_t clamp(int16_t value, int16_t lowest, int16_t highest)
{
    value = (int16_t)MAX(value, lowest);
    return (int16_t)MIN(value, highest);
}

/* Land that is not there counts as level. */
INLINE int16_t rise(int16_t from, int16_t to)
{
    return (int16_t)((to - from) & -((from != NO_HEIGHT) & (to != NO_HEIGHT)));
}

/* Blurs the rows from `skipped` to as many before the end. Values grow fourfold. */
INLINE void blur(int16_t *restrict out, const int16_t *restrict in, int apart, int skipped)
{
    for (int i = skipped * SIDE; i < (SIDE - skipped) * SIDE; i++)
        out[i] = (int16_t)(in[i - apart] + 2 * in[i] + in[i + apart]);
}

/* Gives the slope towards the column that is `next` further on, in 8192ths. It is the mean of a
 * narrow blur, which keeps ridges sharp, and a wide one, which makes hills of terraces. */
INLINE void find_slopes(int16_t *restrict slopes, const struct field *grounds, int next)
{
    struct field a = {0}, b = {0}, narrow = {0};
    for (int i = SIDE; i < (SIDE - 1) * SIDE; i++)
        a.at[i] = clamp(rise(grounds->at[i - next], grounds->at[i + next]), -SLOPE_MAX, SLOPE_MAX);
    blur(b.at, a.at, SIDE, 2);
    blur(narrow.at, b.at, 1, 2);
    blur(a.at, narrow.at, 2 * SIDE, 4);
    blur(b.at, a.at, 3 * SIDE, MARGIN);
    blur(a.at, b.at, 2, MARGIN);
    blur(b.at, a.at, 3, MARGIN);
    for (int z = 0; z < CHUNK_SIDE; z++)
        for (int x = 0; x < CHUNK_SIDE; x++) {
            int i = (z + MARGIN) * SIDE + x + MARGIN;
            slopes[z * CHUNK_SIDE + x] = (int16_t)(b.at[i] / 4 * 3 + narrow.at[i] * 64);
        }
}

/* The response flattens, so that gentle hills show and mountains do not turn black and white. Steep
 * ground is a little darker whichever way it faces. */
INLINE void find_relief(int16_t *restrict relief, const struct field *grounds)
{
    int16_t eastward[CHUNK_PIXELS], southward[CHUNK_PIXELS];
    find_slopes(eastward, grounds, 1);
    find_slopes(southward, grounds, SIDE);
    for (int i = 0; i < CHUNK_PIXELS; i++) {
        int east = eastward[i], south = southward[i], steepness = abs(east) + abs(south);
        relief[i] = (int16_t)((float)(LIGHT_STEP * (7 * (east + south) - steepness)) /
                              (float)(6000 + steepness));
    }
}

INLINE void find_detail(int16_t *restrict detail, const struct field *tops)
{
    for (int z = 0; z < CHUNK_SIDE; z++) {
        const int16_t *row = &tops->at[(z + MARGIN) * SIDE + MARGIN];
        int16_t shadows[CHUNK_SIDE] = {0};
        for (int away = 1; away <= SHADOW_LENGTH; away++)
            for (int x = 0; x < CHUNK_SIDE; x++) {
                int16_t over = (int16_t)(rise(row[x], row[x - away * (SIDE + 1)]) - 2 * away + 1);
                shadows[x] = (int16_t)MAX(shadows[x], over);
            }
        for (int x = 0; x < CHUNK_SIDE; x++) {
            int16_t edges = (int16_t)(clamp(rise(row[x - 1], row[x]), -2, 2) +
                                      clamp(rise(row[x - SIDE], row[x]), -2, 2));
            detail[z * CHUNK_SIDE + x] =
                (int16_t)(clamp(edges, -2, 3) * 40 - MIN(shadows[x], 2) * 64);
        }
    }
}

INLINE void find_light(struct light *light, const struct neighbourhood *around)
{
    struct field heights;
    gather(&heights, around, false);
    find_relief(light->relief, &heights);
    gather(&heights, around, true);
    find_detail(light->detail, &heights);
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static void find_with_avx2(struct light *light,
                                                           const struct neighbourhood *around)
{
    find_light(light, around);
}
#endif

void light_find(struct light *light, const struct neighbourhood *around)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        find_with_avx2(light, around);
        return;
    }
#endif
    find_light(light, around);
}
