#include "core/store/pages/upgrade.h"

#include "core/base/clock.h"
#include "core/base/log.h"
#include "core/store/pages/versions.h"

#define PROGRESS_INTERVAL (2 * SECOND)

/* A damaged page stays damaged, for `check` to find. */
static void move_page(struct db *db, struct page_codec *codec, page_key key, struct buffer *encoded)
{
    page_convert_format_3(key, encoded);
    pixel pixels[PAGE_PIXELS];
    struct image page = {page_key_window(key).area, pixels, PAGE_SIDE};
    chunk_mask chunks = 0;
    if (!page_key_level(key) && page_decode(codec, key, encoded->bytes, encoded->size, page))
        chunks = page_chunks(key, page);
    page_store(db, &(struct season){0}, key, &(struct content){.colors = *encoded},
               chunks ? chunks : ALL_CHUNKS);
}

void pages_upgrade_format_3(struct db *db)
{
    int64_t total = db_run_plain(db, "SELECT count(*) FROM format_3_pages"), done = 0;
    struct page_codec *codec = page_codec_new();
    struct buffer encoded = {0};
    micros next_progress = clock_now() + PROGRESS_INTERVAL / 2;
    sqlite3_stmt *rows = db_prepare(db, "SELECT key, data FROM format_3_pages", NULL);
    for (; db_row(db, rows); done++) {
        const void *bytes = sqlite3_column_blob(rows, 1);
        encoded.size = 0;
        buffer_append(&encoded, bytes, sqlite3_column_bytes(rows, 1));
        move_page(db, codec, sqlite3_column_int64(rows, 0), &encoded);
        if (clock_now() < next_progress)
            continue;
        next_progress = clock_now() + PROGRESS_INTERVAL;
        log_info("upgrading the store: %.0f%%", 100 * (double)done / (double)total);
    }
    buffer_clear(&encoded);
    page_codec_free(codec);
    db_reset_statements(db); /* SQLite drops no table while any statement runs. */
    db_run_script(db, "DROP TABLE format_3_pages");
}
