#include "core/players/sights.h"

#include "core/layer/player.h"
#include "core/store/columns.h"

#include <math.h>

#define SELECT_SIGHTS                                                                              \
    "SELECT x, y, radius, source, layer, copies_land, has_default_radius FROM sights"              \
    " WHERE world = ?"

enum {
    FLOOR_SLACK = 1, /* Floors of whole blocks leave a gap this high between them. */
    /* A world without a floor is taken to have its surface within these heights, in pixels. */
    SURFACE_LOWEST = -256,
    SURFACE_HIGHEST = 16384
};

/* Sights need not outlast the daemon. In a table they are still undone with a failed transaction.
 */
void sights_prepare(struct db *db)
{
    db_run_script(db, "CREATE TEMP TABLE sights (world INTEGER, player TEXT, x REAL, y REAL,"
                      " radius REAL, source TEXT, layer TEXT, copies_land INTEGER,"
                      " has_default_radius INTEGER, PRIMARY KEY (world, player)) WITHOUT ROWID");
}

static struct sight sight_of_row(sqlite3_stmt *row)
{
    return (struct sight){sqlite3_column_double(row, 0),
                          sqlite3_column_double(row, 1),
                          sqlite3_column_double(row, 2),
                          db_name(row, 3),
                          db_name(row, 4),
                          sqlite3_column_int(row, 5),
                          sqlite3_column_int(row, 6)};
}

struct sight sight_find(struct db *db, const struct season *season, const char *player)
{
    sqlite3_stmt *row =
        db_query(db, SELECT_SIGHTS " AND player = ?", DB_INT(season->id), DB_TEXT(player));
    return db_row(db, row) ? sight_of_row(row) : (struct sight){0};
}

void sight_save(struct db *db, const struct season *season, const char *player,
                const struct sight *sight)
{
    db_run(db,
           sight->radius ? "REPLACE INTO sights VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
                         : "DELETE FROM sights WHERE world = ? AND player = ?",
           DB_INT(season->id), DB_TEXT(player), DB_REAL(sight->x), DB_REAL(sight->y),
           DB_REAL(sight->radius), DB_TEXT(sight->source.text), DB_TEXT(sight->layer.text),
           DB_INT(sight->copies_land), DB_INT(sight->has_default_radius));
}

void sights_list(struct db *db, const struct season *season, struct area area, sight_list *sights)
{
    sqlite3_stmt *rows =
        db_query(db,
                 SELECT_SIGHTS
                 " AND x + radius >= ? AND y + radius >= ? AND x - radius <= ? AND y - radius <= ?",
                 DB_INT(season->id), DB_AREA(area));
    while (db_row(db, rows))
        *list_add(sights) = sight_of_row(rows);
}

bool sight_covers_chunk(const struct sight *sight, struct area place)
{
    double east = (place.west & -CHUNK_SIDE) + CHUNK_SIDE / 2.0 - sight->x,
           north = (place.south & -CHUNK_SIDE) + CHUNK_SIDE / 2.0 - sight->y;
    return sight->radius && east * east + north * north <= sight->radius * sight->radius;
}

static chunk_mask chunks_in_sight(struct area page, const struct sight *sight)
{
    chunk_mask chunks = 0;
    for (int bit = 0; sight && bit < PAGE_CHUNKS; bit++)
        chunks |= sight_covers_chunk(sight, page_chunk_area(page, bit)) << bit;
    return chunks;
}

static int compare_parts(const void *a, const void *b)
{
    page_key first = ((const struct page_part *)a)->place,
             second = ((const struct page_part *)b)->place;
    return (first > second) - (first < second);
}

page_parts sight_list_chunks(const struct sight *sight, const struct sight *except,
                             struct area within)
{
    struct extent square = {sight->x - sight->radius, sight->y - sight->radius,
                            sight->x + sight->radius, sight->y + sight->radius};
    struct area area = area_intersect(area_align(extent_to_area(square, 1), CHUNK_SHIFT), within);
    struct area pages = area_is_empty(area) ? area : area_cells(area, PAGE_SHIFT);
    page_parts parts = {0};
    for (int32_t y = pages.south; y < pages.north; y++)
        for (int32_t x = pages.west; x < pages.east; x++) {
            struct area page = area_of_cell(x, y, PAGE_SHIFT);
            chunk_mask chunks = chunks_in_sight(page, sight) & ~chunks_in_sight(page, except) &
                                page_chunks_in(page, within);
            if (chunks)
                *list_add(&parts) = (struct page_part){page_key_at(0, 0, x, y), chunks};
        }
    list_sort(&parts, compare_parts);
    return parts;
}

void floors_list_stored(struct db *db, const struct season *season, layer_rows *floors)
{
    sqlite3_stmt *rows =
        db_query(db,
                 season->moment ? "SELECT name FROM past_layers p CROSS JOIN layers USING (id)"
                                  " WHERE moment = ?2 AND p.floor_low IS NOT NULL ORDER BY name"
                                : "SELECT name FROM layers INDEXED BY floors WHERE world = ?1"
                                  " AND floor_low IS NOT NULL ORDER BY name",
                 DB_INT(season->id), DB_INT(season->moment));
    while (db_row(db, rows))
        if (!is_players_layer(db_text(rows, 0)))
            *list_add(floors) = layer_find(db, season, db_text(rows, 0));
}

struct name layer_seen_from(struct db *db, const struct season *season, double height)
{
    if (isnan(height))
        return name_of(WORLD_LAYER);
    layer_rows floors = {0};
    floors_list_stored(db, season, &floors);
    struct layer nearest = {0};
    bool world_is_floor = false;
    list_each (layer, &floors) {
        world_is_floor |= name_is(&layer->name, WORLD_LAYER);
        if (!nearest.id || floor_suits_better(layer->floor, nearest.floor, height))
            nearest = *layer;
    }
    free(floors.items);
    if (nearest.id && floor_gap(nearest.floor, height) <= FLOOR_SLACK)
        return nearest.name;
    if (height > SURFACE_HIGHEST * season->scale)
        return (struct name){0};
    if (world_is_floor)
        return height > nearest.floor.high ? nearest.name : (struct name){0};
    return height >= SURFACE_LOWEST * season->scale ? name_of(WORLD_LAYER) : (struct name){0};
}
