#include "server/events/journal.h"

#include "core/base/hash_table.h"

#include <sys/param.h>

#define JOURNAL_BYTES (16 * MIB)
enum {
    SLOTS = 1 << 16
};

/* The latest event about a live marker. */
struct position {
    char *key;
    uint64_t number;
    UT_hash_handle hh;
};

struct journal {
    /* The offset is fixed, so that ids keep rising when the clock is set back. */
    micros calendar_offset;
    int64_t latest_id, dropped_id;
    uint64_t first, end;
    size_t bytes;
    struct position *positions; /* oldest first */
    struct event *slots[SLOTS];
};

struct journal *journal_new(void)
{
    struct journal *journal = NEW(struct journal);
    journal->calendar_offset = clock_calendar() - clock_now();
    journal->dropped_id = journal_now(journal);
    return journal;
}

static void drop_position(struct journal *journal, struct position *position)
{
    HASH_DEL(journal->positions, position);
    free(position->key);
    free(position);
}

static void drop_first(struct journal *journal)
{
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): HASH_DEL moves the head */
    if (journal->positions && journal->positions->number == journal->first)
        drop_position(journal, journal->positions);
    struct event *event = journal->slots[journal->first++ % SLOTS];
    journal->dropped_id = MAX(journal->dropped_id, event->id);
    journal->bytes -= sizeof *event + event->size;
    event_release(event);
}

void journal_free(struct journal *journal)
{
    while (journal->first < journal->end)
        drop_first(journal);
    free(journal);
}

int64_t journal_now(struct journal *journal)
{
    return journal->latest_id = MAX(journal->latest_id, clock_now() + journal->calendar_offset);
}

/* Call it for the event that is about to be appended. */
static void supersede_position(struct journal *journal, const struct change *change)
{
    char *key = text_format("%s %s %s %s", change->season.map.text, change->layer.text,
                            change->marker->facts.layer, change->marker->facts.id);
    struct position *position;
    HASH_FIND_STR(journal->positions, key, position);
    if (position) {
        journal_at(journal, position->number)->is_superseded = true;
        drop_position(journal, position);
    }
    if (change->kind != CHANGE_MARKER || !change->marker->ttl) {
        free(key);
        return;
    }
    position = NEW(struct position);
    *position = (struct position){key, .number = journal->end};
    HASH_ADD_STR(journal->positions, key, position);
}

int64_t journal_id_at(const struct journal *journal, micros time)
{
    return time + journal->calendar_offset;
}

void journal_append(struct journal *journal, const struct change *change)
{
    journal->latest_id = journal_now(journal) + 1;
    struct event *event = event_of_change(change, journal->latest_id);
    journal->bytes += sizeof *event + event->size;
    while (journal->end - journal->first == SLOTS ||
           (journal->bytes > JOURNAL_BYTES && journal->first < journal->end))
        drop_first(journal);
    if (change->marker)
        supersede_position(journal, change);
    journal->slots[journal->end++ % SLOTS] = event;
}

void journal_invalidate(struct journal *journal)
{
    journal->dropped_id = journal->latest_id = journal_now(journal) + 1;
}

bool journal_reaches(const struct journal *journal, int64_t id)
{
    return id >= journal->dropped_id && id <= journal->latest_id;
}

uint64_t journal_find(const struct journal *journal, int64_t id)
{
    uint64_t low = journal->first, high = journal->end;
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;
        if (journal->slots[middle % SLOTS]->id <= id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint64_t journal_end(const struct journal *journal)
{
    return journal->end;
}

struct event *journal_at(const struct journal *journal, uint64_t number)
{
    return number >= journal->first && number < journal->end ? journal->slots[number % SLOTS]
                                                             : NULL;
}
