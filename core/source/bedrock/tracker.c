#include "core/source/bedrock/tracker.h"

#include "core/source/source.h"

#include <pthread.h>
#include <sodium.h>

/* Deletions that were missed are looked for at most this often. */
#define RESCAN_INTERVAL (1800 * SECOND)

enum {
    BAND_CHANGES_MAX = 4096
};

struct change {
    struct chunk_place place;
    int64_t update;
};

struct band {
    int32_t number;
    int64_t updates[DIMENSION_COUNT]; /* The last that touched each, or 0. */
    unsigned empty_dimensions;        /* bits */
    LIST(struct change) changes;
    int64_t forgotten; /* The changes up to this update are no longer all listed. */
};

struct tracker {
    char *folder;
    int views; /* guarded by the lock of all trackers */

    pthread_mutex_t lock; /* guards everything below */
    struct snapshot *snapshot;
    struct world_version version;
    int64_t first_content, players_update;
    micros began;
    bool may_lack_deletions;
    LIST(struct band) bands;          /* by number */
    unsigned with_land, searched_for; /* These have a bit for each dimension. */
};

static pthread_mutex_t trackers_lock = PTHREAD_MUTEX_INITIALIZER;
static LIST(struct tracker *) trackers;

static void forget(struct tracker *tracker)
{
    list_each (band, &tracker->bands)
        free(band->changes.items);
    tracker->bands.count = 0;
    snapshot_release(tracker->snapshot);
    tracker->snapshot = NULL;
}

/* The trackers of folders that have gone are freed on the way. */
static struct tracker *tracker_of(const char *folder)
{
    struct tracker *found = NULL;
    pthread_mutex_lock(&trackers_lock);
    for (size_t i = trackers.count; i-- > 0;) {
        struct tracker *tracker = trackers.items[i];
        if (text_equal(tracker->folder, folder))
            found = tracker;
        else if (!tracker->views && !folder_exists(tracker->folder)) {
            trackers.items[i] = trackers.items[--trackers.count];
            forget(tracker);
            free(tracker->bands.items);
            free(tracker->folder);
            free(tracker);
        }
    }
    if (!found) {
        found = *list_add(&trackers) = NEW(struct tracker);
        found->folder = text_copy(folder);
        pthread_mutex_init(&found->lock, NULL);
    }
    found->views++;
    pthread_mutex_unlock(&trackers_lock);
    return found;
}

static struct band *find_band(struct tracker *tracker, int32_t number, bool adds)
{
    size_t low = 0, high = tracker->bands.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (tracker->bands.items[middle].number == number)
            return &tracker->bands.items[middle];
        if (tracker->bands.items[middle].number < number)
            low = middle + 1;
        else
            high = middle;
    }
    if (!adds)
        return NULL;
    const struct band *last = list_add(&tracker->bands);
    struct band *band = &tracker->bands.items[low];
    memmove(band + 1, band, (last - band) * sizeof *band);
    *band = (struct band){.number = number};
    return band;
}

/* Leaps from each line to the next, so it inflates about one block for each. */
static void find_bands(struct tracker *tracker, struct cursor *cursor)
{
    uint32_t start = 0; /* of the keys that are left, as bytes */
    for (const struct entry *entry;
         (entry = cursor_seek(cursor, (struct slice){(unsigned char *)&start, sizeof start}));) {
        int32_t x = 0;
        memcpy(&x, entry->key.start, entry->key.size < sizeof x ? entry->key.size : sizeof x);
        if (entry->key.size > sizeof x && chunk_coordinate_is_valid(x))
            find_band(tracker, x >> BAND_SHIFT, true);
        if (x == -1)
            break;
        start = htobe32(be32toh((uint32_t)x) + (entry->key.size >= sizeof x));
    }
}

static int64_t hash_content(const struct snapshot *snapshot)
{
    const struct buffer *manifest = &snapshot->manifest.records.content;
    int64_t hash = stamp_mix(0, manifest->bytes, manifest->size);
    list_each (log, &snapshot->logs)
        hash = stamp_mix(hash, log->records.content.bytes, log->records.content.size);
    return hash;
}

static bool begin(struct tracker *tracker, struct snapshot *snapshot, struct fault *err)
{
    forget(tracker);
    randombytes_buf(&tracker->version.epoch, sizeof tracker->version.epoch);
    tracker->version.update = tracker->players_update = 0;
    tracker->first_content = tracker->version.content;
    tracker->began = clock_now();
    tracker->may_lack_deletions = false;
    tracker->searched_for = 0;
    struct cursor *cursor = cursor_new(snapshot);
    do
        find_bands(tracker, cursor);
    while (cursor_starts_over(cursor));
    bool ok = cursor_check(cursor, err);
    cursor_free(cursor);
    return ok;
}

static void add_change(struct band *band, struct change change)
{
    band->updates[change.place.dimension] = change.update;
    band->empty_dimensions &= ~(1U << change.place.dimension);
    struct change *last =
        band->changes.count ? &band->changes.items[band->changes.count - 1] : NULL;
    if (last && memcmp(&last->place, &change.place, sizeof change.place) == 0) {
        *last = change;
        return;
    }
    if (last && band->changes.count == BAND_CHANGES_MAX) {
        struct change *middle = band->changes.items + (band->changes.count /= 2);
        band->forgotten = middle[-1].update;
        memcpy(band->changes.items, middle, band->changes.count * sizeof change);
    }
    *list_add(&band->changes) = change;
}

/* A chunk at a band's edge shades the next band. */
static void note_change(void *context, struct slice key)
{
    struct tracker *tracker = context;
    struct record_key parsed;
    if (slice_starts_with(key, slice_of_text("player_")) ||
        slice_starts_with(key, slice_of_text("~local_player")))
        tracker->players_update = tracker->version.update;
    if (!record_key_parse(key, &parsed) || (uint32_t)parsed.place.dimension >= DIMENSION_COUNT)
        return;
    int32_t x = parsed.place.x;
    tracker->with_land |= (unsigned)record_has_blocks(&parsed) << parsed.place.dimension;
    for (int32_t number = (x - 1) >> BAND_SHIFT; number <= (x + 1) >> BAND_SHIFT; number++) {
        struct band *band = find_band(tracker, number, number == x >> BAND_SHIFT);
        if (band)
            add_change(band, (struct change){parsed.place, tracker->version.update});
    }
}

static bool is_rescan_due(const struct tracker *tracker)
{
    return tracker->may_lack_deletions && clock_now() - tracker->began > RESCAN_INTERVAL;
}

static bool update(struct tracker *tracker, struct fault *err)
{
    if (tracker->snapshot && snapshot_is_current(tracker->snapshot) && !is_rescan_due(tracker))
        return true;
    struct snapshot *snapshot = snapshot_new(tracker->folder, err);
    if (!snapshot)
        return false;
    tracker->version.update++;
    tracker->version.content = hash_content(snapshot);
    enum changes changes =
        tracker->snapshot ? snapshot_list_changes(tracker->snapshot, snapshot, note_change, tracker)
                          : CHANGES_UNKNOWN;
    tracker->may_lack_deletions |= changes == CHANGES_MAY_LACK_DELETIONS;
    if ((changes == CHANGES_UNKNOWN || is_rescan_due(tracker)) && !begin(tracker, snapshot, err)) {
        snapshot_release(snapshot);
        return false;
    }
    snapshot_release(tracker->snapshot);
    tracker->snapshot = snapshot;
    return true;
}

/* What is untouched has a stamp that another process gives it too, so a restart reads nothing. */
static int64_t stamp_of(const struct tracker *tracker, int64_t last_update)
{
    return last_update ? stamp_mix(tracker->version.epoch, &last_update, sizeof last_update)
                       : tracker->first_content;
}

bool world_view_open(struct world_view *view, const char *folder, enum dimension_id dimension,
                     struct fault *err)
{
    struct tracker *tracker = tracker_of(folder);
    *view = (struct world_view){tracker, .dimension = dimension};
    pthread_mutex_lock(&tracker->lock);
    struct world_version before = tracker->version;
    bool ok = update(tracker, err);
    view->is_fresh =
        tracker->version.update != before.update || tracker->version.epoch != before.epoch;
    if (ok) {
        view->snapshot = snapshot_keep(tracker->snapshot);
        view->version = tracker->version;
        view->players_stamp = stamp_of(tracker, tracker->players_update);
        list_each (band, &tracker->bands)
            *list_add(&view->bands) =
                (struct band_stamp){band->number, stamp_of(tracker, band->updates[dimension]),
                                    band->empty_dimensions >> dimension & 1};
    }
    pthread_mutex_unlock(&tracker->lock);
    return ok;
}

void world_view_close(struct world_view *view)
{
    snapshot_release(view->snapshot);
    free(view->bands.items);
    pthread_mutex_lock(&trackers_lock);
    if (view->tracker)
        view->tracker->views--;
    pthread_mutex_unlock(&trackers_lock);
}

bool world_view_list_changes(const struct world_view *view, int32_t number,
                             struct world_version since, chunk_places *changes)
{
    struct tracker *tracker = view->tracker;
    pthread_mutex_lock(&tracker->lock);
    const struct band *band = find_band(tracker, number, false);
    int64_t after = since.epoch == tracker->version.epoch     ? since.update
                    : since.content == tracker->first_content ? 0
                                                              : -1;
    bool is_known =
        band && view->version.epoch == tracker->version.epoch && after >= band->forgotten;
    if (is_known)
        list_each (change, &band->changes)
            if (change->update > after && change->place.dimension == (int32_t)view->dimension)
                *list_add(changes) = change->place;
    pthread_mutex_unlock(&tracker->lock);
    return is_known;
}

void world_view_note_band(const struct world_view *view, int32_t number, unsigned dimensions)
{
    struct tracker *tracker = view->tracker;
    pthread_mutex_lock(&tracker->lock);
    struct band *band = find_band(tracker, number, false);
    tracker->with_land |= dimensions;
    if (band && view->snapshot == tracker->snapshot)
        band->empty_dimensions = ~dimensions;
    pthread_mutex_unlock(&tracker->lock);
}

/* Only reading every table would prove that a dimension is empty. But the game keeps a record of
 * each that was entered, and a converted world, which lacks those, mostly has land at x = 0. Any
 * other is found when its band is read. */
static bool search_for_land(struct cursor *cursor, enum dimension_id dimension)
{
    static const char *const records[] = {"Overworld", "Nether", "TheEnd"};
    bool was_entered = cursor_find(cursor, slice_of_text(records[dimension]));
    struct record_key key;
    for (const struct entry *entry = cursor_seek_row(cursor, 0, 0);
         was_entered ? entry != NULL : entry_is_before_row(entry, 0, LINE_ROWS);
         entry = cursor_next(cursor))
        if (record_key_parse(entry->key, &key) && record_has_blocks(&key) &&
            key.place.dimension == (int32_t)dimension)
            return true;
    return false;
}

bool world_view_has_land(const struct world_view *view)
{
    struct tracker *tracker = view->tracker;
    unsigned bit = 1U << view->dimension;
    pthread_mutex_lock(&tracker->lock);
    if (!((tracker->with_land | tracker->searched_for) & bit)) {
        struct cursor *cursor = cursor_new(view->snapshot);
        do
            tracker->with_land |= search_for_land(cursor, view->dimension) ? bit : 0;
        while (cursor_starts_over(cursor));
        cursor_free(cursor);
        tracker->searched_for |= bit;
    }
    bool has_land = tracker->with_land & bit;
    pthread_mutex_unlock(&tracker->lock);
    return has_land;
}
