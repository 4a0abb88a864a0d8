#include "server/events/streams.h"

#include "core/base/hash_table.h"
#include "server/events/burst.h"
#include "server/events/journal.h"
#include "server/http/peers.h"

#include <pthread.h>
#include <sys/epoll.h>
#include <sys/param.h>
#include <sys/timerfd.h>
#include <unistd.h>

/* After a quiet moment a change goes out at once. Those that follow are collected for this long,
 * and the longer the more listeners there are to write to. */
#define COALESCING_TIME (3 * MILLISECOND)
#define COALESCING_PER_STREAM 25
#define HEARTBEAT_INTERVAL (10 * SECOND)
#define HEARTBEAT_EVENT "event: heartbeat\ndata: {}"

enum {
    SOCKET_BUFFER_BYTES = 64 * 1024,
    BLOCK_BYTES = 1024,
    HANG_UPS_AT_ONCE = 256
};

struct streams {
    struct loop_watch timer, hang_ups;
    struct journal *journal;
    season_list seasons; /* This holds each map's current world. */
    struct stream *all;
    size_t count;

    pthread_mutex_t lock; /* The lock guards everything below. */
    change_list burst;
    micros next_flush;
};

static void wake(struct stream *stream)
{
    if (stream->is_suspended)
        http_resume(stream->request);
    stream->is_suspended = false;
}

static void end(struct stream *stream)
{
    stream->is_ending = true;
    wake(stream);
}

static struct season *season_of(const struct streams *streams, const char *map)
{
    list_each (season, &streams->seasons)
        if (name_is(&season->map, map))
            return season;
    return NULL;
}

void streams_add_map(struct streams *streams, const struct season *season)
{
    if (!season_of(streams, season->map.text))
        *list_add(&streams->seasons) = *season;
}

/* A replay tells where live markers are, and not the ways that they took. */
static bool shows(struct stream *stream, const struct event *event)
{
    return name_is(stream->map, event->map.text) &&
           !(event->is_superseded && stream->next_number <= stream->replay_end) &&
           stream->shows(stream, event);
}

/* Passes over what is not for this stream. Returns whether it has something to send. */
static bool load_next(struct stream *stream)
{
    struct journal *journal = stream->streams->journal;
    while (!stream->sending &&
           (stream->needs_reset || stream->next_number < journal_end(journal))) {
        struct event *event = journal_at(journal, stream->next_number++);
        if (stream->needs_reset || !event) {
            stream->sending =
                event_reset(season_of(stream->streams, stream->map->text), journal_now(journal));
            stream->next_number = journal_end(journal);
            stream->needs_reset = false;
        } else if (shows(stream, event))
            stream->sending = event_retain(event);
    }
    return stream->sending;
}

static ssize_t fill_block(void *context, uint64_t position, char *block, size_t room)
{
    (void)position;
    struct stream *stream = context;
    if (stream->is_ending)
        return MHD_CONTENT_READER_END_OF_STREAM;
    size_t filled = 0;
    while (filled < room && load_next(stream)) {
        size_t size = MIN(room - filled, stream->sending->size - stream->sent);
        memcpy(block + filled, stream->sending->text + stream->sent, size);
        filled += size;
        stream->sent += size;
        if (stream->sent == stream->sending->size) {
            event_release(stream->sending);
            stream->sending = NULL;
            stream->sent = 0;
        }
    }
    if (!filled) {
        stream->is_suspended = true;
        http_suspend(stream->request);
    }
    return (ssize_t)filled;
}

static void flush_burst(struct loop_watch *timer)
{
    struct streams *streams = CONTAINER(timer, struct streams, timer);
    uint64_t expiries;
    if (read(timer->descriptor, &expiries, sizeof expiries) < 0)
        expiries = 0;
    pthread_mutex_lock(&streams->lock);
    change_list burst = streams->burst;
    streams->burst = (change_list){0};
    streams->next_flush =
        clock_now() + COALESCING_TIME + (micros)streams->count * COALESCING_PER_STREAM;
    pthread_mutex_unlock(&streams->lock);

    list_each (change, &burst) {
        struct season *known = season_of(streams, change->season.map.text);
        if (change->kind == CHANGE_SEASON)
            *(known ? known : list_add(&streams->seasons)) = change->season;
        journal_append(streams->journal, change);
    }
    burst_clear(&burst);
    for (struct stream *stream = streams->all; stream; stream = stream->next)
        if (stream->is_suspended && load_next(stream))
            wake(stream);
}

void streams_notice(void *context, const change_list *changes)
{
    struct streams *streams = context;
    pthread_mutex_lock(&streams->lock);
    bool was_empty = !streams->burst.count;
    micros now = clock_now();
    list_each (item, changes) {
        struct change change = *item;
        change.published = now;
        if (change.season.is_current && !change.season.moment)
            burst_add(&streams->burst, &change);
    }
    if (was_empty && streams->burst.count)
        timerfd_settime(streams->timer.descriptor, TFD_TIMER_ABSTIME,
                        &(struct itimerspec){.it_value = micros_to_timespec(streams->next_flush)},
                        NULL);
    pthread_mutex_unlock(&streams->lock);
}

/* libmicrohttpd does not look at a suspended connection. */
static void take_hang_ups(struct loop_watch *watch)
{
    struct epoll_event events[HANG_UPS_AT_ONCE];
    for (int i = epoll_wait(watch->descriptor, events, HANG_UPS_AT_ONCE, 0); i-- > 0;)
        end(events[i].data.ptr);
}

static bool watch_descriptors(struct streams *streams, struct loop *loop, struct fault *err)
{
    streams->timer.descriptor = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);
    if (!loop_watch(loop, &streams->timer, "the timer of event streams", err))
        return false;
    streams->hang_ups.descriptor = epoll_create1(EPOLL_CLOEXEC);
    return loop_watch(loop, &streams->hang_ups, "watching event streams", err);
}

struct streams *streams_new(struct loop *loop, struct fault *err)
{
    struct streams *streams = NEW(struct streams);
    streams->timer = (struct loop_watch){-1, flush_burst};
    streams->hang_ups = (struct loop_watch){-1, take_hang_ups};
    streams->journal = journal_new();
    streams->next_flush = clock_now();
    pthread_mutex_init(&streams->lock, NULL);
    if (watch_descriptors(streams, loop, err))
        return streams;
    streams_free(streams);
    return NULL;
}

void streams_free(struct streams *streams)
{
    if (!streams)
        return;
    close(streams->timer.descriptor);
    close(streams->hang_ups.descriptor);
    burst_clear(&streams->burst);
    journal_free(streams->journal);
    free(streams->seasons.items);
    free(streams);
}

void streams_review(struct streams *streams)
{
    micros now = clock_now();
    for (struct stream *stream = streams->all; stream; stream = stream->next) {
        if (stream->is_ending || !stream->renew(stream))
            end(stream);
        else if (stream->needs_reset)
            wake(stream);
        else if (stream->is_suspended && now >= stream->next_heartbeat) {
            stream->next_heartbeat = now + HEARTBEAT_INTERVAL;
            stream->sending =
                event_control(stream->shows_heartbeats ? HEARTBEAT_EVENT : ": heartbeat",
                              journal_now(streams->journal));
            wake(stream);
        }
    }
}

void streams_start_afresh(struct streams *streams)
{
    flush_burst(&streams->timer);
    journal_invalidate(streams->journal);
    streams_review(streams);
}

void streams_end_all(struct streams *streams)
{
    for (struct stream *stream = streams->all; stream; stream = stream->next)
        end(stream);
}

size_t streams_count(const struct streams *streams)
{
    return streams->count;
}

int64_t streams_now(struct streams *streams)
{
    return journal_now(streams->journal);
}

void stream_open(struct streams *streams, struct stream *stream, const char *last_id)
{
    /* What was acknowledged before this request is not news to it. */
    pthread_mutex_lock(&streams->lock);
    bool has_burst = streams->burst.count;
    pthread_mutex_unlock(&streams->lock);
    if (has_burst)
        flush_burst(&streams->timer);

    int64_t id = journal_now(streams->journal);
    stream->needs_reset =
        last_id && !(text_to_integer(last_id, &id) && journal_reaches(streams->journal, id) &&
                     id >= journal_id_at(streams->journal, stream->rights_changed));
    stream->replay_end = journal_end(streams->journal);
    stream->streams = streams;
    stream->next_number = journal_find(streams->journal, id);
    stream->sending =
        event_control(stream->shows_heartbeats ? "retry: 1000\n\n" HEARTBEAT_EVENT : "retry: 1000",
                      stream->needs_reset ? 0 : id);
    stream->next_heartbeat = clock_now() + HEARTBEAT_INTERVAL;
    DL_APPEND(streams->all, stream);
    streams->count++;

    int socket = stream->request->peer->socket, buffer = SOCKET_BUFFER_BYTES;
    setsockopt(socket, SOL_SOCKET, SO_SNDBUF, &buffer, sizeof buffer);
    epoll_ctl(streams->hang_ups.descriptor, EPOLL_CTL_ADD, socket,
              &(struct epoll_event){EPOLLRDHUP | EPOLLONESHOT, {.ptr = stream}});
    stream->request->is_endless = true;
    reply_take(
        stream->request, MHD_HTTP_OK, "text/event-stream",
        MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_BYTES, fill_block, stream, NULL));
}

void stream_close(struct stream *stream)
{
    struct streams *streams = stream->streams;
    if (!streams)
        return;
    epoll_ctl(streams->hang_ups.descriptor, EPOLL_CTL_DEL, stream->request->peer->socket, NULL);
    DL_DELETE(streams->all, stream);
    streams->count--;
    event_release(stream->sending);
}
