#include "core/image/geometry.h"

#include <math.h>
#include <string.h>

_Static_assert(sizeof(struct shell_block) == 8, "blocks are compared as bytes");

enum {
    CODE_MAX = 0xffffff,
    FIRST_SLOT_BITS = 10
};

bool height_from_units(double units, pixel *height)
{
    double code = round((units + HEIGHT_OFFSET) * HEIGHT_STEPS);
    bool is_known = code >= 0 && code <= CODE_MAX;
    *height = is_known ? height_of_code((uint32_t)code) : 0;
    return is_known || isnan(units);
}

double height_in_units(pixel height)
{
    return (double)height_code(height) / HEIGHT_STEPS - HEIGHT_OFFSET;
}

static pixel mean_height(const pixel *south, const pixel *north)
{
    pixel any = south[0] | south[1] | north[0] | north[1];
    if (!any)
        return 0;
    uint32_t sum = height_code(south[0]) + height_code(south[1]) + height_code(north[0]) +
                   height_code(north[1]);
    uint32_t known = !!south[0] + !!south[1] + !!north[0] + !!north[1];
    uint32_t mean = known == 4 ? (sum + 2) / 4 : (sum + known / 2) / known;
    if (height_code(any) % HEIGHT_STEPS)
        return height_of_code(mean);
    /* Halves go to the even height, or the land would rise from level to level. */
    return height_of_code((mean + HEIGHT_STEPS / 2 - 1 + (mean / HEIGHT_STEPS & 1)) &
                          -(uint32_t)HEIGHT_STEPS);
}

bool heights_reduce(struct image coarse, struct image fine)
{
    pixel differences = 0;
    for (size_t y = 0; y < (size_t)area_height(coarse.area); y++) {
        const pixel *south = fine.pixels + 2 * y * fine.stride, *north = south + fine.stride;
        pixel *row = coarse.pixels + y * coarse.stride;
        for (size_t x = 0; x < (size_t)area_width(coarse.area); x++) {
            pixel mean = mean_height(south + 2 * x, north + 2 * x);
            differences |= row[x] ^ mean;
            row[x] = mean;
        }
    }
    return differences;
}

struct shell *shell_new(size_t count)
{
    if (!count)
        return NULL;
    struct shell *shell = allocate(sizeof *shell + count * sizeof *shell->blocks);
    atomic_init(&shell->references, 1);
    shell->count = (uint32_t)count;
    return shell;
}

struct shell *shell_of_blocks(const struct shell_block *blocks, size_t count)
{
    uint32_t starts[CHUNK_PIXELS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[blocks[i].column + 1]++;
    for (int column = 0; column < CHUNK_PIXELS; column++)
        starts[column + 1] += starts[column];
    struct shell *shell = shell_new(count);
    for (size_t i = 0; i < count; i++)
        shell->blocks[starts[blocks[i].column]++] = blocks[i];
    return shell;
}

struct shell *shell_retain(struct shell *shell)
{
    if (shell)
        shell->references++;
    return shell;
}

void shell_release(struct shell *shell)
{
    if (shell && --shell->references == 0)
        free(shell);
}

bool shells_equal(const struct shell *a, const struct shell *b)
{
    return a == b || (a && b && a->count == b->count &&
                      memcmp(a->blocks, b->blocks, a->count * sizeof *a->blocks) == 0);
}

struct shell *shell_filter_take(struct shell *shell, const pixel shown[CHUNK_PIXELS])
{
    size_t count = 0;
    for (size_t i = 0; shell && i < shell->count; i++)
        count += shown[shell->blocks[i].column] != 0;
    struct shell *rest = shell_new(count);
    for (size_t i = 0, kept = 0; kept < count; i++)
        if (shown[shell->blocks[i].column])
            rest->blocks[kept++] = shell->blocks[i];
    shell_release(shell);
    return rest;
}

static inline uint32_t *find_slot(const struct look_table *table, block_look look)
{
    uint32_t slot = look * 0x9e3779b1U >> (32 - table->slot_bits);
    while (table->slots[slot] && table->looks.items[table->slots[slot] - 1] != look)
        slot = (slot + 1) & ((1U << table->slot_bits) - 1);
    return &table->slots[slot];
}

static void grow_slots(struct look_table *table)
{
    free(table->slots);
    table->slot_bits = table->slot_bits ? table->slot_bits + 2 : FIRST_SLOT_BITS;
    table->slots = allocate_zeroed((size_t)1 << table->slot_bits, sizeof *table->slots);
    for (uint32_t i = 0; i < table->looks.count; i++)
        *find_slot(table, table->looks.items[i]) = i + 1;
}

uint32_t look_table_index(struct look_table *table, block_look look)
{
    if (table->looks.count >= (size_t)1 << table->slot_bits >> 1)
        grow_slots(table);
    uint32_t *slot = find_slot(table, look);
    if (!*slot) {
        *list_add(&table->looks) = look;
        *slot = (uint32_t)table->looks.count;
    }
    return *slot - 1;
}

void look_table_clear(struct look_table *table)
{
    free(table->looks.items);
    free(table->slots);
    *table = (struct look_table){0};
}
