#include "core/source/luanti/block_finder.h"

bool block_finder_open(struct block_finder *finder, const struct world_settings *settings,
                       struct map_form form, struct fault *err)
{
    if (settings->blocks) {
        finder->postgres = postgres_map_new(settings->blocks);
        return true;
    }
    finder->copied.line = INT_MIN;
    finder->sqlite = map_db_open(settings->map_path, err);
    return finder->sqlite && (map_db_form(finder->sqlite).has_xyz == form.has_xyz ||
                              fail(err, FAULT_BUSY, "%s is being replaced", settings->map_path));
}

void block_finder_close(struct block_finder *finder)
{
    for (int i = 0; i < COPIES_MAX; i++)
        buffer_clear(&finder->copies.data[i]);
    map_db_close(finder->sqlite);
    postgres_map_free(finder->postgres);
}

bool block_finder_list(struct block_finder *finder, int line, int bottom, int top, int *progress,
                       block_entries *entries, struct fault *err)
{
    if (finder->sqlite)
        return map_db_list_line(finder->sqlite, line, progress, entries, err);
    *progress = -1;
    return postgres_map_list_line(finder->postgres, line, bottom, top, entries, err);
}

static bool has_block(const struct column_levels *levels, int y)
{
    return levels->bits[(y + BLOCK_LIMIT) / CHAR_BIT] >> (y + BLOCK_LIMIT) % CHAR_BIT & 1;
}

/* Copies the next few blocks from `y` down, unless that one is at hand. */
static bool copy_blocks(struct block_finder *finder, struct column_id column,
                        const struct column_levels *levels, int y, struct fault *err)
{
    if (!memcmp(&column, &finder->copied, sizeof column) && y <= finder->copied_top &&
        y >= finder->copied_bottom)
        return true;
    struct block_copies *copies = &finder->copies;
    finder->copied = column;
    finder->copied_top = y;
    for (copies->count = 0; y >= levels->bottom && copies->count < COPIES_MAX; y--)
        if (has_block(levels, y))
            copies->ys[copies->count++] = y;
    finder->copied_bottom = y + 1;
    return map_db_copy(finder->sqlite, column, copies, err);
}

bool block_finder_find(struct block_finder *finder, struct column_id column,
                       const struct column_levels *levels, int y, struct slice *block,
                       struct fault *err)
{
    *block = (struct slice){0};
    if (!has_block(levels, y))
        return true;
    if (finder->postgres)
        return postgres_map_find(finder->postgres, column, y, block, err);
    if (!copy_blocks(finder, column, levels, y, err))
        return false;
    for (int i = 0; i < finder->copies.count; i++) {
        const struct buffer *copy = &finder->copies.data[i];
        if (finder->copies.ys[i] == y)
            *block = copy->size ? (struct slice){copy->bytes, copy->size} : slice_of_text("");
    }
    return true;
}
