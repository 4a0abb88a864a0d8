/* The bytes of pages, kept once however many layers, worlds and moments show them at their place.
 *
 * A content's id is its place followed by a slot, which comes from a hash of its bytes. So a tile's
 * contents are neighbours on disk, and finding an equal one takes no index. Two are shared only if
 * all their bytes are equal, so no writer can pass off a page as another's. */
#pragma once

#include "core/base/db.h"
#include "core/store/pages/page_key.h"

/* The id of the content that a row of pages or past_pages names. */
#define CONTENT_OF_ROW "((key & 0x1ffffffffff) << 22 | slot)"

/* Numbers of names for a content, or changes to them. */
struct content_counts {
    int64_t present, past;
};

static inline int64_t content_id(page_key key, int32_t slot)
{
    return page_key_in(0, key) << 22 | slot;
}

/* Stores the bytes unless they are there, counts one more name in the present, and gives the slot.
 */
int32_t content_add(struct db *db, page_key key, const struct buffer *encoded);
/* Deletes the content once it has no name left. */
void content_count(struct db *db, int64_t id, struct content_counts change);
/* Gives bytes that last until the next call, or NULL. */
const void *content_find(struct db *db, int64_t id, size_t *size);

/* What the rows and contents that only the past needs take, in bytes. */
int64_t history_size(struct db *db);

struct content_errors {
    int64_t unnamed, miscounted;
    bool has_wrong_size; /* of history */
};

/* Compares the counts with the names, and with `repairs` puts them right. */
struct content_errors contents_check(struct db *db, bool repairs);
