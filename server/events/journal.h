/* The journal keeps the latest events, up to a size, and streams read it at their own pace.
 *
 * An id is the time in microseconds. So it says nothing of how many events a listener was not
 * shown, and one from an earlier run is simply too old. */
#pragma once

#include "core/base/clock.h"
#include "server/events/event.h"

struct journal *journal_new(void);
void journal_free(struct journal *journal);

void journal_append(struct journal *journal, const struct change *change);
/* Gives an id after every event so far, and before every one to come. */
int64_t journal_now(struct journal *journal);
/* Gives about the id that an event had at a time of clock_now(). */
int64_t journal_id_at(const struct journal *journal, micros time);
/* Makes every id so far too old. */
void journal_invalidate(struct journal *journal);
/* Tells whether the journal has every event after this id. */
bool journal_reaches(const struct journal *journal, int64_t id);

/* Events are numbered without gaps. This is the number of the first one after the id. */
uint64_t journal_find(const struct journal *journal, int64_t id);
uint64_t journal_end(const struct journal *journal);
/* Lends the event, or gives NULL if it has been dropped or is still to come. */
struct event *journal_at(const struct journal *journal, uint64_t number);
