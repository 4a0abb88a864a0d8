#include "core/store/geometry/shell_codec.h"

enum {
    GRID_SIDE = PAGE_SIDE + 2,
    OUTLINE_BITS = 64
};

/* An outline tells where a column is taken to be closed: below its lowest block, and where a block
 * fills the cell. Zeroed, it is closed throughout, as unknown land is. */
struct outline {
    bool has_blocks;
    int16_t lowest;
    uint64_t closed[2]; /* Bits count from `lowest`. The second set has the water too. */
};

static size_t page_index(int bit, unsigned column, size_t stride)
{
    return ((size_t)bit / 4 * CHUNK_SIDE + column / CHUNK_SIDE) * stride +
           (size_t)bit % 4 * CHUNK_SIDE + column % CHUNK_SIDE;
}

/* The grid has a border of one column. */
static struct outline *outline_at(struct outline *grid, int bit, unsigned column)
{
    return grid + GRID_SIDE + 1 + page_index(bit, column, GRID_SIDE);
}

static struct outline *find_outlines(struct shell *const shells[PAGE_CHUNKS])
{
    struct outline *grid = allocate_zeroed((size_t)GRID_SIDE * GRID_SIDE, sizeof *grid);
    for (int bit = 0; bit < PAGE_CHUNKS; bit++)
        for (size_t i = shells[bit] ? shells[bit]->count : 0; i-- > 0;) {
            struct shell_block block = shells[bit]->blocks[i];
            struct outline *outline = outline_at(grid, bit, block.column);
            if (!outline->has_blocks)
                *outline = (struct outline){true, block.height, {0}};
            unsigned rise = block.height - outline->lowest;
            enum shape shape = look_shape(block.look);
            uint64_t cell = rise < OUTLINE_BITS && shape < SHAPE_SLAB ? (uint64_t)1 << rise : 0;
            outline->closed[0] |= shape == SHAPE_WATER ? 0 : cell;
            outline->closed[1] |= cell;
        }
    return grid;
}

static inline unsigned is_open(const struct outline *outline, int height, bool is_water)
{
    int rise = height - outline->lowest;
    unsigned is_closed = outline->closed[is_water] >> (rise & (OUTLINE_BITS - 1)) & 1;
    return outline->has_blocks & (rise >= 0) & ((rise >= OUTLINE_BITS) | !is_closed);
}

static unsigned predict_faces(const struct outline *own, struct shell_block block)
{
    enum shape shape = look_shape(block.look);
    if (shape == SHAPE_PLANT || shape == SHAPE_POST)
        return ALL_SIDES;
    if (shape == SHAPE_CARPET)
        return 1 << SIDE_UP;
    bool is_water = shape == SHAPE_WATER;
    return is_open(own - 1, block.height, is_water) << SIDE_WEST |
           is_open(own + 1, block.height, is_water) << SIDE_EAST |
           is_open(own - GRID_SIDE, block.height, is_water) << SIDE_SOUTH |
           is_open(own + GRID_SIDE, block.height, is_water) << SIDE_NORTH |
           (is_open(own, block.height - 1, false) & !is_water) << SIDE_DOWN |
           is_open(own, block.height + 1, is_water) << SIDE_UP;
}

static int column_top(const pixel *heights, int bit, unsigned column)
{
    return (int)(height_code(heights[page_index(bit, column, PAGE_SIDE)]) / HEIGHT_STEPS) -
           HEIGHT_OFFSET;
}

static void put_shell(struct stream *streams, struct look_table *table, const struct shell *shell,
                      const pixel *heights, int bit)
{
    size_t next = 0, count = shell ? shell->count : 0;
    for (unsigned column = 0; column < CHUNK_PIXELS; column++) {
        size_t first = next;
        int above = column_top(heights, bit, column);
        for (; next < count && shell->blocks[next].column == column; next++) {
            struct shell_block block = shell->blocks[next];
            stream_put(&streams[STREAM_DROPS], (uint16_t)(above - 1 - block.height));
            stream_put(&streams[next == first ? STREAM_TOPS : STREAM_BENEATH],
                       look_table_index(table, block.look));
            above = block.height;
        }
        stream_put(&streams[STREAM_COUNTS], (uint32_t)(next - first));
    }
}

void shells_put(struct stream streams[SHELL_STREAMS], struct shell *const shells[PAGE_CHUNKS],
                const pixel *heights)
{
    size_t numbers = PAGE_PIXELS;
    for (int bit = 0; bit < PAGE_CHUNKS; bit++)
        numbers += shells[bit] ? shells[bit]->count : 0;
    for (int i = 0; i < SHELL_STREAMS; i++)
        stream_begin(&streams[i], numbers);
    struct look_table table = {0};
    struct outline *grid = find_outlines(shells);
    for (int bit = 0; bit < PAGE_CHUNKS; bit++) {
        put_shell(streams, &table, shells[bit], heights, bit);
        for (size_t i = 0; shells[bit] && i < shells[bit]->count; i++) {
            struct shell_block block = shells[bit]->blocks[i];
            stream_put(&streams[STREAM_FACES],
                       block.faces ^ predict_faces(outline_at(grid, bit, block.column), block));
        }
    }
    list_each (look, &table.looks)
        stream_put(&streams[STREAM_LOOKS], *look);
    look_table_clear(&table);
    free(grid);
}

typedef LIST(block_look) look_list;

/* Leaves the faces for later. */
static bool get_shell(struct stream *streams, const look_list *looks, struct shell **shell,
                      const pixel *heights, int bit)
{
    uint32_t counts[CHUNK_PIXELS];
    uint64_t count = 0;
    for (unsigned column = 0; column < CHUNK_PIXELS; column++)
        count += counts[column] = stream_get(&streams[STREAM_COUNTS]);
    if (count > SHELL_BLOCKS_MAX)
        return false;
    *shell = shell_new(count);
    for (unsigned column = 0, next = 0; next < count; column++) {
        int16_t above = (int16_t)column_top(heights, bit, column);
        for (uint32_t i = 0; i < counts[column]; i++) {
            uint32_t look = stream_get(&streams[i ? STREAM_BENEATH : STREAM_TOPS]);
            if (look >= looks->count)
                return false;
            above = (int16_t)(above - 1 - (uint16_t)stream_get(&streams[STREAM_DROPS]));
            (*shell)->blocks[next++] = (struct shell_block){looks->items[look], above, column, 0};
        }
    }
    return true;
}

static void get_faces(struct stream *stream, struct shell *const shells[PAGE_CHUNKS])
{
    struct outline *grid = find_outlines(shells);
    for (int bit = 0; bit < PAGE_CHUNKS; bit++)
        for (size_t i = 0; shells[bit] && i < shells[bit]->count; i++) {
            struct shell_block *block = &shells[bit]->blocks[i];
            block->faces = (stream_get(stream) & ALL_SIDES) ^
                           predict_faces(outline_at(grid, bit, block->column), *block);
        }
    free(grid);
}

bool shells_get(struct stream streams[SHELL_STREAMS], struct shell *shells[PAGE_CHUNKS],
                const pixel *heights)
{
    look_list looks = {0};
    while (streams[STREAM_LOOKS].at < streams[STREAM_LOOKS].end)
        *list_add(&looks) = stream_get(&streams[STREAM_LOOKS]);
    bool ok = true;
    for (int bit = 0; ok && bit < PAGE_CHUNKS; bit++)
        ok = get_shell(streams, &looks, &shells[bit], heights, bit);
    free(looks.items);
    if (ok)
        get_faces(&streams[STREAM_FACES], shells);
    for (int i = 0; i < SHELL_STREAMS; i++)
        ok &= !streams[i].is_short;
    return ok;
}
