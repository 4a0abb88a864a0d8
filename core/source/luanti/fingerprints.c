#include "core/source/luanti/fingerprints.h"

#include <sys/param.h>

/* A deleted block leaves no rowid, so a band that seems untouched is still compared this often. */
#define COMPARE_INTERVAL (600 * SECOND)

enum {
    SAVES_LISTED = 4096
};

/* A band's stored fingerprints are this header, its signs, and an entry for each run that has
 * blocks. */
struct fingerprints_header {
    int64_t settings, newest;
    micros compared;
    size_t signs;
};

struct run_entry {
    uint16_t line, run;
    uint32_t fingerprint;
};

bool save_history_read(struct save_history *history, struct map_db *map, int64_t *stamp,
                       struct fault *err)
{
    history->form = map_db_form(map);
    bool ok = map_db_stamp(map, stamp, &history->newest, err);
    history->listed_above = history->newest;
    block_entries saves = {0};
    for (size_t listed = 0; ok && history->listed_above > 0 && listed < SAVES_LISTED;
         listed += saves.count) {
        /* The first list has no upper end: a block that was saved just now has left its place. */
        ok = map_db_list_saves(map, listed ? history->listed_above : INT64_MAX, &saves, err);
        list_each (save, &saves) {
            int64_t *newest = &history->newest_in_line[save->column.line];
            *newest = MAX(*newest, save->rowid);
        }
        history->listed_above = saves.count ? MAX(saves.items[saves.count - 1].rowid, 1) - 1 : 0;
    }
    free(saves.items);
    return ok;
}

/* The lines on either side of a band count too, since they shade it. */
static bool may_be_touched(const struct save_history *history, int first_line, int64_t since)
{
    bool is_touched = since < history->listed_above;
    for (int line = MAX(first_line - 1, 0); line <= MIN(first_line + BAND_LINES, BLOCK_SPAN - 1);
         line++)
        is_touched |= history->newest_in_line[line] > since;
    return is_touched;
}

/* A file that changes without a new rowid was edited by some tool, and anything may differ. With a
 * write-ahead log, though, it changes at every checkpoint. */
static enum band_need need_of(const struct fingerprints_header *last,
                              const struct save_history *history, int first_line)
{
    bool has_saves = history->newest > last->newest;
    bool may_be_checkpoint = history->form.has_log && history->newest == last->newest;
    if (history->form.stamps_lines)
        return BAND_NEEDS_COMPARING;
    if (!history->form.numbers_saves || !(has_saves || may_be_checkpoint))
        return BAND_NEEDS_DRAWING;
    micros now = clock_calendar();
    bool is_due = last->compared > now || last->compared < now - COMPARE_INTERVAL;
    return !has_saves || is_due || may_be_touched(history, first_line, last->newest)
               ? BAND_NEEDS_COMPARING
               : BAND_NEEDS_NOTHING;
}

enum band_need fingerprints_recall(struct sink *sink, const struct save_history *history,
                                   int first_line, struct fingerprints *fingerprints)
{
    const struct buffer *last = &sink->old_fingerprints;
    struct fingerprints_header header;
    if (last->size < sizeof header)
        return BAND_NEEDS_DRAWING;
    memcpy(&header, last->bytes, sizeof header);
    size_t at = sizeof header;
    if (header.settings != history->settings ||
        header.signs > (last->size - at) / sizeof(struct sign))
        return BAND_NEEDS_DRAWING;
    for (size_t i = 0; i < header.signs; i++, at += sizeof(struct sign))
        memcpy(list_add(&fingerprints->signs), last->bytes + at, sizeof(struct sign));
    struct run_entry entry;
    for (; at + sizeof entry <= last->size; at += sizeof entry) {
        memcpy(&entry, last->bytes + at, sizeof entry);
        fingerprints->runs[entry.line % BAND_LINES][entry.run % LINE_RUNS] = entry.fingerprint;
    }
    enum band_need need = need_of(&header, history, first_line);
    if (need == BAND_NEEDS_NOTHING) {
        header.newest = history->newest;
        buffer_append(&sink->fingerprints, last->bytes, last->size);
        memcpy(sink->fingerprints.bytes, &header, sizeof header);
    }
    return need;
}

void fingerprints_save(struct sink *sink, const struct save_history *history,
                       const struct fingerprints *fingerprints)
{
    struct fingerprints_header header = {history->settings, history->newest, clock_calendar(),
                                         fingerprints->signs.count};
    buffer_append(&sink->fingerprints, &header, sizeof header);
    list_each (sign, &fingerprints->signs)
        buffer_append(&sink->fingerprints, sign, sizeof *sign);
    for (int line = 0; line < BAND_LINES; line++)
        for (int run = 0; run < LINE_RUNS; run++) {
            struct run_entry entry = {line, run, fingerprints->runs[line][run]};
            if (entry.fingerprint)
                buffer_append(&sink->fingerprints, &entry, sizeof entry);
        }
}
