/* Which content a page has when. A write that replaces a page keeps the old name if a moment shows
 * it, so taking a moment costs nothing, and reading the past costs what reading the present does.
 */
#pragma once

#include "core/store/pages/contents.h"
#include "core/store/pages/pages.h"

/* A name, and the moments that show it: those whose id is above `since` and at most `until`. */
struct page_version {
    struct page_name name;
    int64_t since, until; /* `until` is 0 for the present's version */
};

struct page_version page_version_at(struct db *db, int64_t moment, page_key key);

/* These two set a page in the season's present, or else in its moment alone. */
/* Takes what content_encode() gave. A blank page is deleted. Gives the new name. */
struct page_name page_store(struct db *db, const struct season *season, page_key key,
                            const struct content *encoded, chunk_mask chunks);
/* Takes the name of a page at the same place in any layer, with all or some of its chunks. */
void page_link(struct db *db, const struct season *season, page_key key, struct page_name name);

/* These two do at most `limit` rows, and return whether they found any. */
/* Deletes a layer's present pages, and keeps nothing for its moments. */
bool pages_purge_layer(struct db *db, int64_t layer, int limit);
/* Hands the versions that end in a deleted moment to the one before it, if that shows them too. */
bool pages_purge_moment(struct db *db, int64_t moment, int64_t previous, int limit);

/* Level-0 pages of a layer whose version changes between two moments. */
struct page_search {
    int64_t layer;
    int64_t from, to; /* INT64_MAX stands for the present */
    struct area area;
    page_key after; /* a place, or 0 */
    int limit;
};

/* Appends their keys. If it stops at the limit, it gives the last one's place, and otherwise 0. */
page_key pages_list_changed(struct db *db, const struct page_search *search, page_keys *keys);

typedef void page_visitor(void *context, page_key key, uint32_t checksum);
/* Visits the layer's pages of every level, in no order, and decodes none. */
void pages_visit(struct db *db, const struct layer *layer, page_visitor *visit, void *context);

/* A page that differs between the last moment with an id of at most `moment`, and what follows it.
 */
struct page_edit {
    int64_t moment;
    page_key key;
};

typedef LIST(struct page_edit) page_edits;

/* Lists where a layer's versions begin and end, in no order. */
void pages_list_edits(struct db *db, int64_t layer, page_edits *edits);
/* Counts the names that belong to no layer or moment, and with `deletes` deletes them.
 * contents_check() must follow a deletion. */
int64_t pages_check_strays(struct db *db, bool deletes);
