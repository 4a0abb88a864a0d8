#include "server/http/capacity.h"

#include "server/http/caller.h"

static void set_reserved(struct request *request, size_t bytes)
{
    request->capacity->bytes += bytes - request->reserved;
    if (request->share.bytes)
        *request->share.bytes += bytes - request->reserved;
    request->reserved = bytes;
}

void capacity_release(struct request *request)
{
    set_reserved(request, 0);
    holding_end(&request->capacity->large_replies, &request->large_reply);
    holding_end(&request->capacity->streams, &request->stream);
}

/* Ends the request of a caller who holds more than their share. */
static void evict(struct request *request)
{
    struct capacity *capacity = request->capacity;
    peer_disconnect(capacity->peers, request->peer);
    capacity_release(request);
}

bool http_admit_stream(struct request *request, size_t limit, struct fault *err)
{
    struct holdings *streams = &request->capacity->streams;
    uint64_t caller = caller_of(request).id;
    if (streams->total >= limit) {
        struct holding *excess = holdings_find_excess(streams, holdings_of(streams, caller) + 1);
        if (!excess)
            return fail(err, FAULT_BUSY, "the limit of %zu event streams is reached", limit);
        evict(CONTAINER(excess, struct request, stream));
    }
    holding_set(streams, &request->stream, caller, 1);
    return true;
}

static bool has_room(const struct request *request, size_t bytes, size_t limit)
{
    size_t others = request->capacity->bytes - request->reserved;
    return !others || others + bytes <= limit;
}

static bool check_room(const struct request *request, size_t bytes, size_t room, struct fault *err)
{
    size_t limit = request->capacity->bytes_max;
    size_t others_in_share = request->share.bytes ? *request->share.bytes - request->reserved : 0;
    if (!has_room(request, bytes, room))
        return fail(err, FAULT_BUSY,
                    "uploads and large replies in flight are at their limit of %g MiB",
                    (double)limit / MIB);
    if (others_in_share && others_in_share + bytes > limit / 2)
        return fail(err, FAULT_BUSY, "%s are at their limit, which is half of the %g MiB in flight",
                    request->share.name, (double)limit / MIB);
    return true;
}

/* Anyone may read, so reads leave a quarter for the game's writes, and one client gets an eighth.
 */
static bool admit_large_reply(struct request *request, size_t bytes, struct fault *err)
{
    struct capacity *capacity = request->capacity;
    struct holdings *replies = &capacity->large_replies;
    struct caller caller = caller_of(request);
    size_t limit = capacity->bytes_max, room = limit / 4 * 3;
    size_t held = holdings_of(replies, caller.id) - request->large_reply.amount;
    if (caller.is_one_client && held && held + bytes > limit / 8)
        return fail(err, FAULT_BUSY,
                    "one client's large replies are at their limit of %g MiB; read those first",
                    (double)limit / 8 / MIB);
    for (struct holding *excess;
         !has_room(request, bytes, room) && (excess = holdings_find_excess(replies, held + bytes));)
        evict(CONTAINER(excess, struct request, large_reply));
    if (!check_room(request, bytes, room, err))
        return false;
    holding_set(replies, &request->large_reply, caller.id, bytes);
    return true;
}

bool http_reserve(struct request *request, size_t bytes, struct fault *err)
{
    if (bytes <= SMALL_BYTES || bytes <= request->reserved)
        return true;
    if (request_is_read(request) ? !admit_large_reply(request, bytes, err)
                                 : !check_room(request, bytes, request->capacity->bytes_max, err))
        return false;
    set_reserved(request, bytes);
    return true;
}
