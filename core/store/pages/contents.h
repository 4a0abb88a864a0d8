/* The bytes of pages, kept once however many layers, seasons and moments show them at their place.
 *
 * A content's id is its place followed by a slot, so a tile's contents are neighbours on disk. The
 * first few slots of a place are open to any bytes, and the others are chosen by a hash. So finding
 * an equal content takes no index, and one in an open slot can be rewritten where it lies, which
 * writes a fraction of what moving it would. A slot therefore stands for the same bytes only within
 * one snapshot. Two contents are shared only if all their bytes are equal, so no writer can pass
 * off a page as another's. */
#pragma once

#include "core/base/db.h"
#include "core/store/geometry/page_geometry.h"
#include "core/store/pages/page_codec.h"

/* The id of the content that a row of pages or past_pages names. */
#define CONTENT_OF_ROW "((key & 0x1ffffffffff) << 22 | slot)"

/* A part that a page lacks is empty. */
struct content {
    struct buffer colors, heights, shell;
};

/* Replaces what `out` holds. */
void content_encode(struct page_codec *codec, page_key key, const pixel pixels[PAGE_PIXELS],
                    const struct page_geometry *geometry, struct content *out);
void content_clear(struct content *content);

/* Numbers of names for a content, or changes to them. */
struct content_counts {
    int64_t present, past;
};

static inline int64_t content_id(page_key key, int32_t slot)
{
    return page_key_in(0, key) << 22 | slot;
}

struct content_search {
    int32_t slot; /* The slot has equal bytes if they are there, and is free otherwise. */
    bool is_there;
};

struct content_search content_search(struct db *db, page_key key, const struct content *encoded);
/* Stores the bytes unless they were found, and counts one more name in the present. */
void content_add(struct db *db, page_key key, struct content_search found,
                 const struct content *encoded);
/* Tells whether the slot is open, and has no other name than one of the present. */
bool content_is_rewritable(struct db *db, page_key key, int32_t slot);
void content_write(struct db *db, int64_t id, const struct content *encoded);
/* Adds the bytes of an open slot again under their hash, as content_add() does. Gives that slot. */
int32_t content_copy_by_hash(struct db *db, page_key key, int32_t slot);
/* Deletes the content once it has no name left. */
void content_count(struct db *db, int64_t id, struct content_counts change);
/* Gives a short hash of all the parts. */
uint32_t content_checksum(struct db *db, int64_t id);
/* Gives the colours, whose bytes last until the next call, or NULL. */
const void *content_find(struct db *db, int64_t id, size_t *size);

/* What the rows and contents that only the past needs take, in bytes. */
int64_t history_size(struct db *db);

struct content_errors {
    int64_t unnamed, miscounted;
    bool has_wrong_size; /* of history */
};

/* Compares the counts with the names, and with `repairs` puts them right. */
struct content_errors contents_check(struct db *db, bool repairs);
