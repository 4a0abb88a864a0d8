#include "server/generator/generator.h"

#include "core/base/hash_table.h"
#include "core/base/thread.h"
#include "server/generator/problems.h"
#include "server/generator/template.h"
#include "server/generator/tile_png.h"

#include <curl/curl.h>
#include <sys/param.h>

/* A tile of 16-bit RGBA that is not compressed at all has about half of this. */
#define REPLY_MAX MIB

enum {
    RETRY_AFTER_MAX = 3600,
    BUSY_TURN_MS = 100,
    IDLE_TURN_MS = 60000
};

struct transfer {
    struct tile_request request;
    CURL *curl;
    struct buffer body;
    bool is_too_large;
    struct transfer *prev, *next;
};

struct generator {
    char *template, *subject;
    struct generator_limits limits;
    struct order_queue *queue;
    pthread_t thread;
    bool is_running;
    atomic_bool is_stopping;
    atomic_uint_least64_t requests, failures;
    atomic_int open;

    /* These are the thread's own, except that any thread may wake `multi`. */
    CURLM *multi;
    struct painter *painter;
    struct transfer *transfers;

    pthread_mutex_t lock; /* The lock guards the problems. */
    struct problems problems;
};

static size_t take_body(char *bytes, size_t size, size_t count, void *context)
{
    struct transfer *transfer = context;
    transfer->is_too_large = transfer->body.size + size * count > REPLY_MAX;
    if (transfer->is_too_large || !count)
        return 0;
    buffer_append(&transfer->body, bytes, size * count);
    return count;
}

static void open_transfer(struct generator *generator, const struct tile_request *request)
{
    struct transfer *transfer = NEW(struct transfer);
    transfer->request = *request;
    CURL *curl = transfer->curl = must(curl_easy_init());
    char *url = template_fill(generator->template, request);
    curl_easy_setopt(curl, CURLOPT_URL, url);
    free(url);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    /* Otherwise dropping a transfer waits for the name's lookup. */
    curl_easy_setopt(curl, CURLOPT_QUICK_EXIT, 1L);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)generator->limits.seconds);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, PACKAGE_NAME "/" PACKAGE_VERSION);
    curl_easy_setopt(curl, CURLOPT_MAXFILESIZE, (long)REPLY_MAX);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(curl, CURLOPT_PRIVATE, transfer);
    curl_multi_add_handle(generator->multi, curl);
    DL_APPEND(generator->transfers, transfer);
    generator->open++;
    generator->requests++;
}

static void close_transfer(struct generator *generator, struct transfer *transfer)
{
    curl_multi_remove_handle(generator->multi, transfer->curl);
    curl_easy_cleanup(transfer->curl);
    buffer_clear(&transfer->body);
    DL_DELETE(generator->transfers, transfer);
    free(transfer);
    generator->open--;
}

/* A failure's kind and message are for the operator. */
struct verdict {
    enum problem_kind kind;
    struct fault fault;
};

static struct picture *condemn(struct verdict *verdict, enum problem_kind kind)
{
    verdict->kind = kind;
    return NULL;
}

static struct picture *judge(struct generator *generator, const struct transfer *transfer,
                             CURLcode result, long status, struct verdict *verdict)
{
    struct fault *err = &verdict->fault;
    if (transfer->is_too_large || result == CURLE_FILESIZE_EXCEEDED) {
        fault_set(err, FAULT_TOO_LARGE, "the reply is too large: the limit is %zu bytes",
                  REPLY_MAX);
        return condemn(verdict, PROBLEM_TOO_LARGE);
    }
    if (result == CURLE_OPERATION_TIMEDOUT) {
        fault_set(err, FAULT_BUSY,
                  "no whole reply came within %d seconds; limits.generator_seconds allows more",
                  generator->limits.seconds);
        return condemn(verdict, PROBLEM_SILENT);
    }
    if (result) {
        fault_set(err, FAULT_BUSY, "the request failed: %s", curl_easy_strerror(result));
        return condemn(verdict, PROBLEM_UNREACHABLE);
    }
    if (status >= 300 && status < 400) {
        fault_set(err, FAULT_BUSY,
                  "it answered %ld; redirects are not followed, so give the URL that it leads to",
                  status);
        return condemn(verdict, PROBLEM_REDIRECT);
    }
    if (status != 200 && status != 204 && status != 404) {
        fault_set(err, FAULT_BUSY, "it answered %ld%s", status,
                  status == 401 || status == 403 ? "; check the credentials in the URL" : "");
        return condemn(verdict, status == 429 || status == 503 ? PROBLEM_BUSY : PROBLEM_STATUS);
    }
    const struct tile_request *request = &transfer->request;
    struct picture *picture = tile_png_read(generator->painter, &request->season, request->tile,
                                            order_queue_area(generator->queue, &request->season),
                                            status == 200 ? &transfer->body : NULL, err);
    return picture ? picture
                   : condemn(verdict,
                             err->kind == FAULT_DAMAGED ? PROBLEM_NOT_A_PNG : PROBLEM_WRONG_SIZE);
}

static const char *public_reason(enum problem_kind kind)
{
    if (kind == PROBLEM_UNREACHABLE || kind == PROBLEM_SILENT)
        return "does not answer";
    return kind == PROBLEM_BUSY ? "is busy" : "has failed to draw the tile";
}

/* The problems are noted first, so that whoever is turned away finds the cause in /info. */
static void finish_transfer(struct generator *generator, struct transfer *transfer, CURLcode result)
{
    long status = 0;
    curl_off_t retry_after = 0;
    curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(transfer->curl, CURLINFO_RETRY_AFTER, &retry_after);
    struct verdict verdict = {0};
    struct picture *picture = judge(generator, transfer, result, status, &verdict);
    struct tile_id tile = transfer->request.tile;
    close_transfer(generator, transfer);
    generator->failures += !picture;

    pthread_mutex_lock(&generator->lock);
    if (picture)
        problems_note_success(&generator->problems, tile, status);
    else
        problems_note(&generator->problems, verdict.kind, tile, verdict.fault.message);
    pthread_mutex_unlock(&generator->lock);

    if (picture)
        order_queue_deliver(generator->queue, tile, picture);
    else
        order_queue_fail(generator->queue, tile,
                         (struct tile_failure){public_reason(verdict.kind),
                                               MIN(MAX(retry_after, 0), RETRY_AFTER_MAX) * SECOND,
                                               .pauses_all = status == 429});
    picture_release(picture);
}

static void finish_transfers(struct generator *generator)
{
    int count;
    curl_multi_perform(generator->multi, &count);
    for (CURLMsg *message; (message = curl_multi_info_read(generator->multi, &count));) {
        char *transfer;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &transfer);
        finish_transfer(generator, (struct transfer *)transfer, message->data.result);
    }
}

static void *run_client(void *argument)
{
    struct generator *generator = argument;
    while (!generator->is_stopping) {
        finish_transfers(generator);
        order_queue_give_up(generator->queue, clock_now());
        for (struct tile_request request; generator->open < generator->limits.requests &&
                                          order_queue_next(generator->queue, &request);)
            open_transfer(generator, &request);
        bool is_busy = order_queue_count_orders(generator->queue);
        curl_multi_poll(generator->multi, NULL, 0, is_busy ? BUSY_TURN_MS : IDLE_TURN_MS, NULL);
    }
    struct transfer *transfer, *next;
    DL_FOREACH_SAFE (generator->transfers, transfer, next)
        close_transfer(generator, transfer);
    return NULL;
}

static void wake(void *generator)
{
    curl_multi_wakeup(((struct generator *)generator)->multi);
}

static void init_curl(void)
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
}

struct generator *generator_start(const char *template, struct generated_options options,
                                  struct generator_limits limits, struct fault *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, init_curl);
    struct generator *generator = NEW(struct generator);
    options.wake = wake;
    options.client = generator;
    char *origin = template_origin(template);
    generator->template = text_copy(template);
    generator->problems.subject = generator->subject = text_format(
        "the generator of layer %s of map %s (%s)", options.name.text, options.map.text, origin);
    free(origin);
    generator->limits = limits;
    generator->queue = order_queue_new(&options);
    generator->multi = must(curl_multi_init());
    curl_multi_setopt(generator->multi, CURLMOPT_MAXCONNECTS, (long)limits.requests);
    generator->painter = painter_new(NULL);
    pthread_mutex_init(&generator->lock, NULL);
    generator->is_running =
        thread_start(&generator->thread, "generator", run_client, generator, err);
    if (generator->is_running)
        return generator;
    generator_free(generator);
    return NULL;
}

void generator_stop(struct generator *generator)
{
    generator->is_stopping = true;
    wake(generator);
    if (generator->is_running)
        pthread_join(generator->thread, NULL);
    generator->is_running = false;
    order_queue_close(generator->queue);
}

void generator_free(struct generator *generator)
{
    if (!generator)
        return;
    generator_stop(generator);
    curl_multi_cleanup(generator->multi);
    order_queue_release(generator->queue);
    painter_free(generator->painter);
    problems_clear(&generator->problems);
    free(generator->subject);
    free(generator->template);
    free(generator);
}

struct order_queue *generator_queue(const struct generator *generator)
{
    return generator->queue;
}

const char *generator_template(const struct generator *generator)
{
    return generator->template;
}

struct generator_status generator_status(struct generator *generator)
{
    size_t open = generator->open, orders = order_queue_count_orders(generator->queue);
    pthread_mutex_lock(&generator->lock);
    char *error = problems_describe(&generator->problems);
    pthread_mutex_unlock(&generator->lock);
    return (struct generator_status){generator->requests, generator->failures, open,
                                     orders - MIN(open, orders), error};
}
