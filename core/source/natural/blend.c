#include "core/source/natural/blend.h"

#include <sys/param.h>

enum {
    TAPS = 4,
    FULL_WEIGHT = 256,
    ROUNDING = 8 /* Tints are multiples of this, so that a blend has few colours. */
};

/* These weigh the four nearest cells, for each column of a cell. */
static const uint8_t weights[][TAPS] = {{1, 6, 7, 2}, {0, 5, 8, 3}, {3, 8, 5, 0}, {2, 7, 6, 1}};

static unsigned first_tap(unsigned column)
{
    return (column + 2) >> TINT_CELL_SHIFT;
}

static uint64_t sum_of(pixel tint)
{
    return pixel_channel(tint, 0) | pixel_channel(tint, 1) << 16 |
           (uint64_t)pixel_channel(tint, 2) << 32 | (uint64_t)(tint != 0) << 48;
}

static unsigned mean_channel(uint64_t sum, int channel)
{
    unsigned total = sum >> 16 * channel & 0xffff, weight = sum >> 48;
    unsigned mean = weight == FULL_WEIGHT ? total / FULL_WEIGHT : total / weight;
    return MIN((mean + ROUNDING / 2) / ROUNDING * ROUNDING, 255);
}

static pixel mean_of(uint64_t sum)
{
    return pixel_rgb(mean_channel(sum, 0), mean_channel(sum, 1), mean_channel(sum, 2));
}

static void prepare_tint(struct blend *blend, enum tint tint, bool varies,
                         const struct tints *cells[BLEND_SIDE][BLEND_SIDE])
{
    pixel own = cells[BLEND_MARGIN][BLEND_MARGIN]->of[tint];
    blend->uniform[tint] = varies ? 0 : mean_of(sum_of(own));
    for (int z = 0; varies && z < BLEND_SIDE; z++) {
        uint64_t sums[BLEND_SIDE];
        for (int x = 0; x < BLEND_SIDE; x++)
            sums[x] = cells[z][x] ? sum_of(cells[z][x]->of[tint]) : 0;
        for (unsigned x = 0; x < CHUNK_SIDE; x++) {
            const uint64_t *taps = sums + first_tap(x);
            const uint8_t *weight = weights[x % COUNT(weights)];
            blend->rows[tint][z][x] = taps[0] * weight[0] + taps[1] * weight[1] +
                                      taps[2] * weight[2] + taps[3] * weight[3];
        }
    }
}

void blend_prepare(struct blend *blend, const struct neighbourhood *around)
{
    const struct tints *cells[BLEND_SIDE][BLEND_SIDE];
    const struct tints *own = around->at[1][1]->tints;
    struct tints differences = {0};
    for (unsigned z = 0; z < BLEND_SIDE; z++)
        for (unsigned x = 0; x < BLEND_SIDE; x++) {
            unsigned row = z + TINT_SIDE - BLEND_MARGIN, column = x + TINT_SIDE - BLEND_MARGIN;
            const struct terrain *terrain = around->at[row / TINT_SIDE][column / TINT_SIDE];
            cells[z][x] =
                terrain ? &terrain->tints[row % TINT_SIDE * TINT_SIDE + column % TINT_SIDE] : NULL;
            for (int tint = 0; terrain && tint < TINT_COUNT; tint++)
                differences.of[tint] |= cells[z][x]->of[tint] ^ own->of[tint];
        }
    for (int tint = TINT_NONE + 1; tint < TINT_COUNT; tint++)
        prepare_tint(blend, tint, differences.of[tint], cells);
}

pixel blend_varying_tint(const struct blend *blend, enum tint tint, unsigned place)
{
    unsigned x = place % CHUNK_SIDE, z = place / CHUNK_SIDE;
    const uint64_t(*taps)[CHUNK_SIDE] = blend->rows[tint] + first_tap(z);
    const uint8_t *weight = weights[z % COUNT(weights)];
    return mean_of(taps[0][x] * weight[0] + taps[1][x] * weight[1] + taps[2][x] * weight[2] +
                   taps[3][x] * weight[3]);
}
