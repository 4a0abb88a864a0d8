#include "core/store/geometry/shell_codec.h"

enum {
    GRID_SIDE = PAGE_SIDE + 2,
    HAS_DROP = ALL_SIDES + 1
};

/* A floor is a column's lowest block, which is taken to have rock beneath it. The grid has a border
 * of one column, and unknown land is all rock. */
struct floors {
    int16_t at[GRID_SIDE * GRID_SIDE];
};

static size_t page_index(int bit, unsigned column, size_t stride)
{
    return ((size_t)bit / 4 * CHUNK_SIDE + column / CHUNK_SIDE) * stride +
           (size_t)bit % 4 * CHUNK_SIDE + column % CHUNK_SIDE;
}

static void find_floors(struct floors *floors, struct shell *const shells[PAGE_CHUNKS])
{
    for (size_t i = 0; i < COUNT(floors->at); i++)
        floors->at[i] = INT16_MAX;
    for (int bit = 0; bit < PAGE_CHUNKS; bit++)
        for (size_t i = 0, count = shells[bit] ? shells[bit]->count : 0; i < count; i++)
            floors->at[GRID_SIDE + 1 + page_index(bit, shells[bit]->blocks[i].column, GRID_SIDE)] =
                shells[bit]->blocks[i].height;
}

/* That is right for bare ground. Trees repeat themselves, which serves as well. */
static inline unsigned predict_faces(const struct floors *floors, int bit, struct shell_block block)
{
    const int16_t *own = &floors->at[GRID_SIDE + 1 + page_index(bit, block.column, GRID_SIDE)];
    unsigned faces = (block.height > own[-1]) << SIDE_WEST | (block.height > own[1]) << SIDE_EAST |
                     (block.height > own[-GRID_SIDE]) << SIDE_SOUTH |
                     (block.height > own[GRID_SIDE]) << SIDE_NORTH;
    return faces & -(unsigned)(look_shape(block.look) < SHAPE_LEAVES);
}

static int column_top(const pixel *heights, int bit, unsigned column)
{
    return (int)(height_code(heights[page_index(bit, column, PAGE_SIDE)]) / HEIGHT_STEPS) -
           HEIGHT_OFFSET;
}

struct writing {
    struct stream *streams;
    struct floors floors;
    struct look_table table;
    /* Most looks are found here, by a short hash. */
    struct {
        block_look look;
        uint32_t number;
    } recent[256];
};

static inline uint32_t number_of(struct writing *writing, block_look look)
{
    __typeof__(&*writing->recent) slot = &writing->recent[look * 0x9e3779b1U >> 24];
    if (slot->look != look || !slot->number) {
        slot->look = look;
        slot->number = look_table_index(&writing->table, look) + 1;
    }
    return slot->number - 1;
}

static void put_shell(struct writing *writing, const struct shell *shell, const pixel *heights,
                      int bit)
{
    struct stream *streams = writing->streams;
    struct stream drops = streams[STREAM_DROPS], tops = streams[STREAM_TOPS],
                  beneath = streams[STREAM_BENEATH];
    unsigned char *faces = streams[STREAM_FACES].at; /* Each of these takes one byte. */
    uint16_t counts[CHUNK_PIXELS] = {0};
    int above = 0;
    for (size_t i = 0, count = shell ? shell->count : 0; i < count; i++) {
        struct shell_block block = shell->blocks[i];
        bool is_top = !counts[block.column]++;
        uint16_t drop =
            (is_top ? column_top(heights, bit, block.column) : above) - 1 - block.height;
        *faces++ =
            (block.faces ^ predict_faces(&writing->floors, bit, block)) | (drop ? HAS_DROP : 0);
        if (drop)
            stream_put(&drops, drop);
        if (is_top)
            stream_put(&tops, number_of(writing, block.look));
        else
            stream_put(&beneath, number_of(writing, block.look));
        above = block.height;
    }
    for (unsigned column = 0; column < CHUNK_PIXELS; column++)
        stream_put(&streams[STREAM_COUNTS], counts[column]);
    streams[STREAM_DROPS] = drops;
    streams[STREAM_TOPS] = tops;
    streams[STREAM_BENEATH] = beneath;
    streams[STREAM_FACES].at = faces;
}

void shells_put(struct stream streams[SHELL_STREAMS], struct shell *const shells[PAGE_CHUNKS],
                const pixel *heights)
{
    size_t numbers = PAGE_PIXELS;
    for (int bit = 0; bit < PAGE_CHUNKS; bit++)
        numbers += shells[bit] ? shells[bit]->count : 0;
    for (int i = 0; i < SHELL_STREAMS; i++)
        stream_begin(&streams[i], numbers);
    struct writing writing = {.streams = streams};
    find_floors(&writing.floors, shells);
    for (int bit = 0; bit < PAGE_CHUNKS; bit++)
        put_shell(&writing, shells[bit], heights, bit);
    list_each (look, &writing.table.looks)
        stream_put(&streams[STREAM_LOOKS], *look);
    look_table_clear(&writing.table);
}

typedef LIST(block_look) look_list;

/* The faces are left as they differ from their prediction. */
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
            uint32_t faces = stream_get(&streams[STREAM_FACES]);
            uint16_t drop = faces & HAS_DROP ? stream_get(&streams[STREAM_DROPS]) : 0;
            above = (int16_t)(above - 1 - drop);
            (*shell)->blocks[next++] =
                (struct shell_block){looks->items[look], above, column, faces & ALL_SIDES};
        }
    }
    return true;
}

static void add_predictions(struct shell *const shells[PAGE_CHUNKS])
{
    struct floors floors;
    find_floors(&floors, shells);
    for (int bit = 0; bit < PAGE_CHUNKS; bit++)
        for (size_t i = 0; shells[bit] && i < shells[bit]->count; i++)
            shells[bit]->blocks[i].faces ^= predict_faces(&floors, bit, shells[bit]->blocks[i]);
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
        add_predictions(shells);
    for (int i = 0; i < SHELL_STREAMS; i++)
        ok &= !streams[i].is_short;
    return ok;
}
