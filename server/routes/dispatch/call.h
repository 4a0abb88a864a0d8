/* A call is a request on its way through a route.
 *
 * A step runs on the loop. It replies, fails, or hands the call to another thread and names the
 * step that follows. While the call waits, only that thread may touch it. */
#pragma once

#include "core/tiles/paint_task.h"
#include "server/daemon/service.h"
#include "server/http/http.h"

struct call;

typedef bool call_step(struct call *call, struct fault *err);
/* A query runs on a worker, inside a read transaction. It replies, or fails through reader->db. */
typedef void call_query(struct call *call, struct reader *reader);
/* A change runs on the writer, perhaps more than once, and fails through txn->db. */
typedef void call_change(struct call *call, struct txn *txn);

enum {
    CAPTURES_MAX = 3
};

/* These are rough, and only weigh one write against another. */
#define WRITE_TIME_PER_PAGE (MILLISECOND / 20)
#define WRITE_TIME_PER_MARKER (MILLISECOND / 25)

/* These members serve a call's queries. */
struct call_read {
    call_query *query;
    struct paint_task task;
};

/* These serve its changes. A route may set the last two. */
struct call_write {
    struct token *sender;     /* A write keeps its token here, even if it is then revoked. */
    struct name copied_layer; /* A write only reads this layer. */
    call_change *change;
    const struct batches *batches; /* See batches.h. */
    bool has_written;
    bool frees_space; /* so its writes may go on when the disk is full */
    micros estimate;  /* of a write that may be large */
};

/* These serve a JSON or CSV body. */
struct call_body {
    json_t *csv_rows;         /* The row numbers of its items last as long as `json`. */
    struct call *prev, *next; /* See body_queue.h. */
};

/* These bring a waiting call back to the loop. */
struct call_return {
    call_step *next;
    struct loop_message message;
};

struct call {
    struct request request;
    struct dispatcher *dispatcher;
    struct service *service;
    struct settings *settings;
    const struct route *route;
    const struct map_settings *map;
    bool names_map;                     /* The path starts with /maps/<id>. */
    const char *captures[CAPTURES_MAX]; /* These stood for the {...} of the route's path. */
    struct token *token;                /* This is a reference, or NULL. */
    struct layer_list layers;           /* The call names these layers, and may use them. */
    json_t *json;                       /* The parsed body lasts until the first step returns. */

    struct season_choice choice; /* `season=` and `at=` make this choice. */
    struct season season;        /* The season is set before each query and change. */
    struct painter *painter;     /* The painter is lent while a query runs. */
    void *state;                 /* The state is the route's own. */
    void (*clear_state)(void *state);

    int64_t event_id; /* `event_id=` asks for this; see streams_now(). */
    enum {
        CACHE_NEVER,
        CACHE_REVALIDATE,
        CACHE_BY_MAP
    } caching;
    struct fault fault;

    struct call_body body;
    struct call_read read;
    struct call_write write;
    struct call_return back;
    union {
        struct write_job job;
        struct picture_ask ask;
    };
};

/* Gives zeroed state that lasts as long as the call. `clear`, if any, frees what it points to. */
#define CALL_STATE(call, type, clear)                                                              \
    ((call)->clear_state = (clear), (type *)((call)->state = NEW(type)))

void call_run(struct call *call, call_step *step);
/* Whoever is given the call after this must end with call_return(). `next` may be NULL. */
void call_wait(struct call *call, call_step *next);
/* Any thread may call this. The next step follows on the loop, unless call->fault is set. */
void call_return(struct call *call);

/* Says that the reply shows an older picture than it should. */
void call_mark_stale(struct call *call);

/* Queues a READ_QUERIES query, which replies. */
bool call_read(struct call *call, call_query *query, struct fault *err);
/* With a `next` step, that step replies instead. */
bool call_read_as(enum read_kind kind, struct call *call, call_query *query, call_step *next,
                  struct fault *err);
/* The query goes first, even into a full queue. */
bool call_read_urgently(struct call *call, call_query *query, call_step *next, struct fault *err);
/* Lets the call's queries paint generated layers. A query then runs again when their tiles have
 * arrived, so it must not reply once its transaction has failed. */
void call_open_supply(struct call *call, int margin);
/* A caller is a token, or else an address. */
uint64_t call_caller(const struct call *call);
/* Whoever has a waiting call asks this before doing its work. It fills `err` if the answer is no.
 */
bool call_is_wanted(struct call *call, struct fault *err);
/* The season is the map's current one, checked against `content_key=`, and the same in all the
 * writes of one call. */
bool call_write(struct call *call, call_change *change, call_step *next);
