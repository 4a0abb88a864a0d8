#include "server/http/peers.h"

#include "core/base/hash_table.h"
#include "core/base/memory.h"

#include <sys/socket.h>

#define FIRST_REQUEST_TIME (15 * SECOND)
/* This is longer than nginx keeps an idle upstream connection. */
#define NEXT_REQUEST_TIME (65 * SECOND)
#define EXCESS_TIME SECOND
#define IDLE_TIME_MIN (500 * MILLISECOND)

static struct peer **list_of(struct peers *peers, const struct peer *peer)
{
    return peer->waiting_since ? &peers->waiting : &peers->busy;
}

static void move(struct peers *peers, struct peer *peer, micros waiting_since)
{
    DL_DELETE(*list_of(peers, peer), peer);
    peer->waiting_since = waiting_since;
    DL_APPEND(*list_of(peers, peer), peer);
}

static bool is_counted(const struct peer *peer)
{
    return !peer->is_disconnected && !peer->is_excess;
}

void peer_disconnect(struct peers *peers, struct peer *peer)
{
    shutdown(peer->socket, SHUT_RDWR);
    peers->count -= is_counted(peer);
    peer->is_disconnected = true;
    peer->deadline = NEVER;
}

static void make_room(struct peers *peers, micros now)
{
    struct peer *idlest = peers->waiting;
    while (idlest && !is_counted(idlest))
        idlest = idlest->next;
    if (idlest && now - idlest->waiting_since >= IDLE_TIME_MIN)
        peer_disconnect(peers, idlest);
}

struct peer *peer_new(struct peers *peers, int socket)
{
    micros now = clock_now();
    if (peers->count >= peers->limit)
        make_room(peers, now);
    struct peer *peer = NEW(struct peer);
    *peer = (struct peer){
        .socket = socket, .waiting_since = now, .is_excess = peers->count >= peers->limit};
    peer->deadline = now + (peer->is_excess ? EXCESS_TIME : FIRST_REQUEST_TIME);
    peers->count += is_counted(peer);
    DL_APPEND(peers->waiting, peer);
    return peer;
}

void peer_free(struct peers *peers, struct peer *peer)
{
    peers->count -= is_counted(peer);
    DL_DELETE(*list_of(peers, peer), peer);
    free(peer);
}

void peer_begin_request(struct peers *peers, struct peer *peer)
{
    move(peers, peer, 0);
}

void peer_end_request(struct peers *peers, struct peer *peer)
{
    move(peers, peer, clock_now());
    peer->deadline = peer->waiting_since + NEXT_REQUEST_TIME;
}

void peers_expire(struct peers *peers, micros now)
{
    struct peer *lists[] = {peers->waiting, peers->busy};
    for (size_t i = 0; i < COUNT(lists); i++)
        for (struct peer *peer = lists[i]; peer; peer = peer->next)
            if (peer->deadline <= now)
                peer_disconnect(peers, peer);
}
