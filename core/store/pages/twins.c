#include "core/store/pages/twins.h"

#include <string.h>

enum {
    TWINS_COMPARED = 8
};

/* A page comes after those that it may be a part of: the unedited ones, and then the fuller. */
static int compare_twins(const void *a, const void *b)
{
    const struct open_page *first = *(struct open_page *const *)a,
                           *second = *(struct open_page *const *)b;
    page_key apart = page_key_in(0, first->key) - page_key_in(0, second->key);
    if (apart)
        return apart < 0 ? -1 : 1;
    if (first->edited != second->edited)
        return first->edited - second->edited;
    int fuller = __builtin_popcount(second->chunks) - __builtin_popcount(first->chunks);
    return fuller ? fuller : (first->key > second->key) - (first->key < second->key);
}

void twins_chain(page_list *pages)
{
    list_sort(pages, compare_twins);
    size_t places = 0;
    struct open_page *previous = NULL;
    list_each (page, pages) {
        if (previous && page_key_in(0, previous->key) == page_key_in(0, (*page)->key))
            previous->twin = *page;
        else
            pages->items[places++] = *page;
        previous = *page;
    }
    pages->count = places;
}

static bool is_part_of(const struct open_page *part, const struct open_page *whole)
{
    if (!part->chunks || part->chunks & ~whole->chunks ||
        !page_geometries_equal(&part->geometry, &whole->geometry, part->chunks))
        return false;
    if (part->chunks == whole->chunks)
        return memcmp(part->pixels, whole->pixels, sizeof part->pixels) == 0;
    for (size_t i = 0; i < PAGE_PIXELS; i += CHUNK_SIDE)
        if (part->chunks >> page_chunk_of_pixel(i) & 1 &&
            memcmp(&part->pixels[i], &whole->pixels[i], CHUNK_SIDE * sizeof(pixel)) != 0)
            return false;
    return true;
}

const struct open_page *twins_find_whole(const struct open_page *first,
                                         const struct open_page *page)
{
    for (int compared = 0; first != page && compared < TWINS_COMPARED; first = first->twin) {
        if (!first->whole && is_part_of(page, first))
            return first;
        compared += !first->whole;
    }
    return NULL;
}
