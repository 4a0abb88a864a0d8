/* A cursor walks the live keys of a snapshot in their order. It belongs to one thread. */
#pragma once

#include "core/source/leveldb/snapshot.h"

struct cursor *cursor_new(struct snapshot *snapshot);
void cursor_free(struct cursor *cursor);

/* These give the first entry at or after the key, and the one after the last that was given. It
 * lasts until the next call. NULL means the end, or a failure, which sticks. */
const struct entry *cursor_seek(struct cursor *cursor, struct slice key);
const struct entry *cursor_next(struct cursor *cursor);
/* Gives the entry with just this key, or NULL. */
const struct entry *cursor_find(struct cursor *cursor, struct slice key);

/* If compaction has removed a table that was needed, this moves the cursor on to a new snapshot and
 * gives true. What was read since the last call may then be incomplete:
 *
 *     do { ... } while (cursor_starts_over(cursor));
 *     return cursor_check(cursor, err);
 */
bool cursor_starts_over(struct cursor *cursor);
bool cursor_check(const struct cursor *cursor, struct fault *err);
