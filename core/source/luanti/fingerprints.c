#include "core/source/luanti/fingerprints.h"

#include <sys/param.h>

/* A deleted block leaves no rowid, so a band that seems untouched is still compared this often. */
#define COMPARE_INTERVAL (600 * SECOND)

enum {
    SAVES_LISTED = 4096
};

/* A memo is this, and then a note for each run that has blocks. */
struct memo_head {
    int64_t settings, newest;
    micros compared;
};

struct run_note {
    uint16_t line, run;
    uint32_t print;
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

/* The line before a band shades its first. */
static bool may_be_touched(const struct save_history *history, int first_line, int64_t since)
{
    bool is_touched = since < history->listed_above;
    for (int line = MAX(first_line - 1, 0); line < first_line + BAND_LINES; line++)
        is_touched |= history->newest_in_line[line] > since;
    return is_touched;
}

/* A file that changes without a new rowid was edited by some tool, and anything may differ. With a
 * write-ahead log, though, it changes at every checkpoint. */
static enum band_need need_of(const struct memo_head *last, const struct save_history *history,
                              int first_line)
{
    bool has_saves = history->newest > last->newest;
    bool may_be_checkpoint = history->form.has_log && history->newest == last->newest;
    if (last->settings != history->settings || !history->form.numbers_saves ||
        !(has_saves || may_be_checkpoint))
        return BAND_NEEDS_DRAWING;
    micros now = clock_calendar();
    bool is_due = last->compared > now || last->compared < now - COMPARE_INTERVAL;
    return !has_saves || is_due || may_be_touched(history, first_line, last->newest)
               ? BAND_NEEDS_COMPARING
               : BAND_NEEDS_NOTHING;
}

enum band_need fingerprints_recall(struct sink *sink, const struct save_history *history,
                                   int first_line, struct fingerprints *prints)
{
    const struct buffer *last = &sink->old_fingerprints;
    struct memo_head head;
    if (last->size < sizeof head)
        return BAND_NEEDS_DRAWING;
    memcpy(&head, last->bytes, sizeof head);
    struct run_note note;
    for (size_t at = sizeof head; at + sizeof note <= last->size; at += sizeof note) {
        memcpy(&note, last->bytes + at, sizeof note);
        prints->runs[note.line % BAND_LINES][note.run % LINE_RUNS] = note.print;
    }
    enum band_need need = need_of(&head, history, first_line);
    if (need == BAND_NEEDS_NOTHING) {
        head.newest = history->newest;
        buffer_append(&sink->fingerprints, last->bytes, last->size);
        memcpy(sink->fingerprints.bytes, &head, sizeof head);
    }
    return need;
}

void fingerprints_save(struct sink *sink, const struct save_history *history,
                       const struct fingerprints *prints)
{
    struct memo_head head = {history->settings, history->newest, clock_calendar()};
    buffer_append(&sink->fingerprints, &head, sizeof head);
    for (int line = 0; line < BAND_LINES; line++)
        for (int run = 0; run < LINE_RUNS; run++) {
            struct run_note note = {line, run, prints->runs[line][run]};
            if (note.print)
                buffer_append(&sink->fingerprints, &note, sizeof note);
        }
}
