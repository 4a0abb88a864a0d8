#include "tests/support/model.h"

#include <limits.h>
#include <math.h>
#include <sys/param.h>

static int32_t floor_divide(int32_t value, int32_t divisor)
{
    return (int32_t)floor((double)value / divisor);
}

static struct area pixels_of(const struct chunk *chunk)
{
    return (struct area){chunk->x * 16, chunk->y * 16, chunk->x * 16 + 16, chunk->y * 16 + 16};
}

static bool touches(const struct chunk *chunk, struct area area)
{
    return chunk->x * 16 < area.east && area.west < chunk->x * 16 + 16 &&
           chunk->y * 16 < area.north && area.south < chunk->y * 16 + 16;
}

static struct chunk *find_touching(const struct model *model, struct area area)
{
    list_each (chunk, &model->chunks)
        if (touches(chunk, area))
            return chunk;
    return NULL;
}

static void model_free(void *thing)
{
    struct model *model = thing;
    free(model->chunks.items);
    free(model);
}

struct model *model_of(struct chunks chunks)
{
    struct model *model = at_end(model_free, NEW(struct model));
    for (size_t i = 0; i < chunks.count; i++)
        model_write(model, chunks.items[i]);
    return model;
}

bool model_write(struct model *model, struct chunk chunk)
{
    bool is_visible = false;
    for (int i = 0; i < CHUNK_PIXELS; i++) {
        if (pixel_alpha(chunk.pixels[i]) == 0)
            chunk.pixels[i] = FOG;
        is_visible |= chunk.pixels[i] != FOG;
    }
    if (!is_visible)
        return model_erase(model, pixels_of(&chunk)) > 0;
    struct chunk *old = find_touching(model, pixels_of(&chunk));
    if (old && memcmp(old, &chunk, sizeof chunk) == 0)
        return false;
    *(old ? old : list_add(&model->chunks)) = chunk;
    return true;
}

int model_erase(struct model *model, struct area area)
{
    int count = 0;
    for (struct chunk *chunk; (chunk = find_touching(model, area)); count++)
        *chunk = model->chunks.items[--model->chunks.count];
    return count;
}

struct area model_bounds(const struct model *model)
{
    struct area bounds = {INT_MAX, INT_MAX, INT_MIN, INT_MIN};
    list_each (chunk, &model->chunks) {
        struct area own = pixels_of(chunk);
        bounds = (struct area){MIN(bounds.west, own.west), MIN(bounds.south, own.south),
                               MAX(bounds.east, own.east), MAX(bounds.north, own.north)};
    }
    return model->chunks.count ? bounds : (struct area){0};
}

pixel model_reduce(const pixel children[4])
{
    int visible = 0, sums[3] = {0};
    for (int i = 0; i < 4; i++) {
        visible += pixel_alpha(children[i]) > 0;
        for (int c = 0; c < 3 && pixel_alpha(children[i]) > 0; c++)
            sums[c] += (int)pixel_channel(children[i], c);
    }
    pixel best = FOG;
    int least = INT_MAX;
    for (int i = 0; i < 4; i++) {
        int distance = 0;
        for (int c = 0; c < 3; c++)
            distance += abs(visible * (int)pixel_channel(children[i], c) - sums[c]);
        if (pixel_alpha(children[i]) > 0 && distance < least) {
            best = children[i];
            least = distance;
        }
    }
    return best;
}

pixel model_mean(const pixel children[4])
{
    double alphas = 0, sums[3] = {0};
    for (int i = 0; i < 4; i++) {
        alphas += pixel_alpha(children[i]);
        for (int c = 0; c < 3; c++)
            sums[c] += pixel_alpha(children[i]) * pixel_channel(children[i], c);
    }
    return alphas == 0 ? FOG
                       : RGBA(lround(sums[0] / alphas), lround(sums[1] / alphas),
                              lround(sums[2] / alphas), ceil(alphas / 4));
}

/* `hint` is a chunk to try first, which spares most searches. */
static pixel pixel_at(const struct model *model, const struct chunk *hint, int level, int32_t x,
                      int32_t y)
{
    int32_t side = 1 << level;
    struct area below = {x * side, y * side, (x + 1) * side, (y + 1) * side};
    const struct chunk *chunk = touches(hint, below) ? hint : find_touching(model, below);
    if (!chunk)
        return FOG;
    if (level == 0)
        return chunk->pixels[16 * (y - 16 * chunk->y) + (x - 16 * chunk->x)];
    return model_reduce((pixel[]){pixel_at(model, chunk, level - 1, 2 * x, 2 * y + 1),
                                  pixel_at(model, chunk, level - 1, 2 * x + 1, 2 * y + 1),
                                  pixel_at(model, chunk, level - 1, 2 * x, 2 * y),
                                  pixel_at(model, chunk, level - 1, 2 * x + 1, 2 * y)});
}

struct image model_draw(const struct model *model, struct window window)
{
    struct image image = blank_image(window.area);
    int32_t side = 1 << window.level;
    list_each (chunk, &model->chunks) {
        struct area own = pixels_of(chunk);
        int32_t west = MAX(floor_divide(own.west, side), window.area.west);
        int32_t south = MAX(floor_divide(own.south, side), window.area.south);
        int32_t east = MIN(floor_divide(own.east - 1, side) + 1, window.area.east);
        int32_t north = MIN(floor_divide(own.north - 1, side) + 1, window.area.north);
        for (int32_t y = south; y < north; y++)
            for (int32_t x = west; x < east; x++)
                if (*image_at(image, x, y) == FOG)
                    *image_at(image, x, y) = pixel_at(model, chunk, window.level, x, y);
    }
    return image;
}

pixel model_over(pixel top, pixel bottom)
{
    /* Whole numbers, in 255ths of 255ths, so that halves are exact. */
    double top_share = pixel_alpha(top) * 255.0;
    double bottom_share = pixel_alpha(bottom) * (255.0 - pixel_alpha(top));
    double total = top_share + bottom_share;
    if (total == 0)
        return FOG;
    long mixed[3];
    for (int c = 0; c < 3; c++)
        mixed[c] = lround(
            (pixel_channel(top, c) * top_share + pixel_channel(bottom, c) * bottom_share) / total);
    return RGBA(mixed[0], mixed[1], mixed[2], lround(total / 255));
}

struct image model_composite(struct image top, struct image bottom)
{
    struct image image = blank_image(top.area);
    for (int32_t y = top.area.south; y < top.area.north; y++)
        for (int32_t x = top.area.west; x < top.area.east; x++)
            *image_at(image, x, y) = model_over(*image_at(top, x, y), *image_at(bottom, x, y));
    return image;
}
