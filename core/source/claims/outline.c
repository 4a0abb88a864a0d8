#include "core/source/claims/outline.h"

#include "core/base/memory.h"

#include <math.h>

/* A ring runs along a cell's side with the cell on its left. The sides are numbered south, east,
 * north and west, and each has a direction of travel and the corner where it ends. */
enum {
    SIDES = 4,
    NO_CELL = -1
};
static const struct grid_cell directions[SIDES] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
static const struct grid_cell ends[SIDES] = {{1, 0}, {1, 1}, {0, 1}, {0, 0}};

struct node {
    int32_t beside[SIDES]; /* the neighbour in each direction */
    int32_t island, depth; /* Both count from 1. */
    bool is_traced[SIDES];
};

struct grid {
    const struct grid_cell *cells;
    struct node *nodes;
    int32_t count, *queue;
};

static int outward(int side)
{
    return (side + SIDES - 1) % SIDES;
}

static int compare_cells(const void *a, const void *b)
{
    const struct grid_cell *first = a, *second = b;
    return first->y != second->y ? (first->y > second->y) - (first->y < second->y)
                                 : (first->x > second->x) - (first->x < second->x);
}

size_t cells_sort(struct grid_cell *cells, size_t count)
{
    size_t kept = 0;
    qsort(cells, count, sizeof *cells, compare_cells);
    for (size_t i = 0; i < count; i++)
        if (!kept || compare_cells(&cells[kept - 1], &cells[i]) != 0)
            cells[kept++] = cells[i];
    return kept;
}

static void find_neighbours(const struct grid *grid)
{
    for (int32_t i = 0; i < grid->count; i++)
        for (int d = 0; d < SIDES; d++) {
            struct grid_cell wanted = {grid->cells[i].x + directions[d].x,
                                       grid->cells[i].y + directions[d].y};
            const struct grid_cell *found =
                bsearch(&wanted, grid->cells, grid->count, sizeof wanted, compare_cells);
            grid->nodes[i].beside[d] = found ? (int32_t)(found - grid->cells) : NO_CELL;
        }
}

static void number_islands(const struct grid *grid)
{
    for (int32_t first = 0, islands = 0; first < grid->count; first++) {
        if (grid->nodes[first].island)
            continue;
        grid->nodes[first].island = ++islands;
        grid->queue[0] = first;
        for (int32_t next = 0, end = 1; next < end; next++)
            for (int d = 0; d < SIDES; d++) {
                int32_t other = grid->nodes[grid->queue[next]].beside[d];
                if (other != NO_CELL && !grid->nodes[other].island) {
                    grid->nodes[other].island = islands;
                    grid->queue[end++] = other;
                }
            }
    }
}

/* Gives the greatest depth. A cell at the edge has a depth of 1. */
static int32_t measure_depths(const struct grid *grid)
{
    int32_t end = 0, depth = 1;
    for (int32_t i = 0; i < grid->count; i++)
        for (int d = 0; d < SIDES && !grid->nodes[i].depth; d++)
            if (grid->nodes[i].beside[d] == NO_CELL) {
                grid->nodes[i].depth = 1;
                grid->queue[end++] = i;
            }
    for (int32_t next = 0; next < end; next++) {
        const struct node *node = &grid->nodes[grid->queue[next]];
        for (int d = 0; d < SIDES; d++)
            if (node->beside[d] != NO_CELL && !grid->nodes[node->beside[d]].depth) {
                depth = grid->nodes[node->beside[d]].depth = node->depth + 1;
                grid->queue[end++] = node->beside[d];
            }
    }
    return depth;
}

/* Of the deepest cells, the one nearest to the middle of all gets the name. */
static void place_name(const struct grid *grid, struct outline *outline, int side)
{
    int32_t deepest = measure_depths(grid);
    double x = 0, y = 0, nearest = INFINITY;
    for (int32_t i = 0; i < grid->count; i++) {
        x += grid->cells[i].x;
        y += grid->cells[i].y;
    }
    for (int32_t i = 0; i < grid->count; i++) {
        double distance =
            hypot(grid->cells[i].x - x / grid->count, grid->cells[i].y - y / grid->count);
        if (grid->nodes[i].depth == deepest && distance < nearest) {
            nearest = distance;
            outline->x = (grid->cells[i].x + 0.5) * side;
            outline->y = (grid->cells[i].y + 0.5) * side;
        }
    }
}

/* Gives the cell of the same island that lies ahead and outward, which a ring turns right onto. */
static int32_t find_diagonal(const struct grid *grid, int32_t cell, int side)
{
    struct grid_cell wanted = {
        grid->cells[cell].x + directions[side].x + directions[outward(side)].x,
        grid->cells[cell].y + directions[side].y + directions[outward(side)].y};
    const struct grid_cell *found =
        bsearch(&wanted, grid->cells, grid->count, sizeof wanted, compare_cells);
    return found && grid->nodes[found - grid->cells].island == grid->nodes[cell].island
               ? (int32_t)(found - grid->cells)
               : NO_CELL;
}

static json_t *trace_ring(const struct grid *grid, int32_t cell, int side, json_int_t cell_side)
{
    json_t *ring = json_array();
    while (!grid->nodes[cell].is_traced[side]) {
        grid->nodes[cell].is_traced[side] = true;
        int32_t diagonal = find_diagonal(grid, cell, side), ahead = grid->nodes[cell].beside[side];
        if (diagonal == NO_CELL && ahead != NO_CELL) {
            cell = ahead;
            continue;
        }
        json_array_append_new(ring,
                              json_pack("[II]", (grid->cells[cell].x + ends[side].x) * cell_side,
                                        (grid->cells[cell].y + ends[side].y) * cell_side));
        cell = diagonal == NO_CELL ? cell : diagonal;
        side = diagonal == NO_CELL ? (side + 1) % SIDES : outward(side);
    }
    json_array_append(ring, json_array_get(ring, 0));
    return ring;
}

/* An island's first side is the south of its lowest cell, so its outer ring is traced first. */
struct outline outline_of_cells(const struct grid_cell *cells, size_t count, int side)
{
    struct grid grid = {cells, allocate_zeroed(count, sizeof *grid.nodes), (int32_t)count,
                        allocate_zeroed(count, sizeof *grid.queue)};
    struct outline outline = {.polygons = json_array()};
    find_neighbours(&grid);
    number_islands(&grid);
    place_name(&grid, &outline, side);
    for (int32_t i = 0; i < grid.count; i++) {
        const struct node *node = &grid.nodes[i];
        if ((size_t)node->island > json_array_size(outline.polygons))
            json_array_append_new(outline.polygons, json_array());
        for (int s = 0; s < SIDES; s++)
            if (node->beside[outward(s)] == NO_CELL && !node->is_traced[s]) {
                json_t *ring = trace_ring(&grid, i, s, side);
                outline.points += json_array_size(ring);
                json_array_append_new(json_array_get(outline.polygons, node->island - 1), ring);
            }
    }
    free(grid.queue);
    free(grid.nodes);
    return outline;
}
