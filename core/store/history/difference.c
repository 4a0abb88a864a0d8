#include "core/store/history/difference.h"

#include "core/store/geometry/reading.h"
#include "core/store/masks/masked_land.h"
#include "core/store/pages/versions.h"

#include <sys/param.h>

/* A stretch decodes at most about this many pages twice. */
enum {
    PAGES_PER_STRETCH = 4096
};

static chunk_mask compare_page(struct reader *reader, const struct difference_query *query,
                               const struct masking *masking, page_key key)
{
    struct page_name names[2];
    for (int i = 0; i < 2; i++)
        names[i] = page_find(reader->db, query->seasons[i]->moment, key);
    chunk_mask differing = names[0].chunks ^ names[1].chunks,
               shared = names[0].chunks & names[1].chunks;
    if (!shared || page_names_equal(names[0], names[1]))
        return differing;
    pixel pixels[2][PAGE_PIXELS];
    struct page_geometry geometries[2] = {0};
    for (int i = 0; i < 2; i++) {
        struct image page = {page_key_window(key).area, pixels[i], PAGE_SIDE};
        page_read(reader->db, reader->codec, query->seasons[i]->moment, key, page);
        masking_erase(masking, 0, page);
        if (i && !geometries[0].heights) /* Gaining geometry is no change. */
            continue;
        geometry_read(reader->db, reader->codec, key, names[i], HEIGHTS_AND_BLOCKS, &geometries[i]);
        page_geometry_mask(&geometries[i], key, masking);
    }
    differing |= page_geometries_differ(&geometries[0], &geometries[1]);
    for (int i = 0; i < 2; i++)
        page_geometry_clear(&geometries[i]);
    for (size_t i = 0; i < PAGE_PIXELS && db_ok(reader->db); i += CHUNK_SIDE)
        if (memcmp(&pixels[0][i], &pixels[1][i], CHUNK_SIDE * sizeof(pixel)) != 0)
            differing |= 1 << page_chunk_of_pixel(i);
    return differing;
}

/* Covers the chunks with rectangles, each as wide and then as high as it can be. */
static void add_areas(struct difference *difference, struct area page, unsigned chunks)
{
    difference->chunks += __builtin_popcount(chunks);
    while (chunks) {
        int bit = __builtin_ctz(chunks);
        unsigned row = 0, rectangle = 0;
        for (int next = bit; next / 4 == bit / 4 && chunks >> next & 1; next++)
            row |= 1U << next;
        for (; row <= ALL_CHUNKS && (chunks & row) == row; row <<= 4)
            rectangle |= row;
        *list_add(&difference->areas) = page_chunks_bounds(page, (chunk_mask)rectangle);
        chunks &= ~rectangle;
    }
}

static int compare_places(const void *a, const void *b)
{
    page_key first = page_key_in(0, *(const page_key *)a),
             second = page_key_in(0, *(const page_key *)b);
    return (first > second) - (first < second);
}

/* Lists the pages that may differ, by place, and sets where the stretch ends. */
static void list_candidates(struct db *db, const struct difference_query *query, page_keys *keys,
                            page_key *end)
{
    int64_t times[2];
    for (int i = 0; i < 2; i++)
        times[i] = query->seasons[i]->moment ? query->seasons[i]->moment : INT64_MAX;
    struct page_search search = {.from = MIN(times[0], times[1]),
                                 .to = MAX(times[0], times[1]),
                                 .area = query->area,
                                 .after = query->after,
                                 .limit = PAGES_PER_STRETCH / query->layers->count};
    for (int i = 0; i < query->layers->count; i++) {
        const char *name = query->layers->names[i].text;
        search.layer = MAX(layer_find(db, query->seasons[0], name).id,
                           layer_find(db, query->seasons[1], name).id);
        page_key last = search.layer ? pages_list_changed(db, &search, keys) : 0;
        if (last && (!*end || last < *end))
            *end = last;
    }
    list_sort(keys, compare_places);
}

void difference_find(struct reader *reader, const struct difference_query *query,
                     struct difference *difference)
{
    page_keys keys = {0};
    list_candidates(reader->db, query, &keys, &difference->next);
    struct masking masking = masks_load(reader->db, query->seasons[0]);
    chunk_mask chunks = 0;
    list_each (key, &keys) {
        if (difference->next && page_key_in(0, *key) > difference->next)
            break;
        chunks |= compare_page(reader, query, &masking, *key);
        if (key + 1 < keys.items + keys.count && compare_places(key, key + 1) == 0)
            continue;
        struct area page = page_key_window(*key).area;
        add_areas(difference, page,
                  chunks & page_chunks_in(page, query->area) &
                      masking_shown_chunks(&masking, page));
        chunks = 0;
    }
    masking_clear(&masking);
    free(keys.items);
}
