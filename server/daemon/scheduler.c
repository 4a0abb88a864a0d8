#include "server/daemon/scheduler.h"

#include "core/base/log.h"
#include "core/base/thread.h"
#include "core/store/pages/contents.h"

#include <sys/param.h>

#define LONGEST_PAUSE (60 * SECOND)

struct schedule {
    struct history_rules rules;
    name_list maps;
};

struct scheduler {
    struct store *store;
    pthread_t thread;
    atomic_bool stopping;
    /* The thread keeps these flags so that it says each thing once. */
    bool has_failed, is_over_cap;

    pthread_mutex_t lock; /* The lock guards everything below. */
    pthread_cond_t wake;
    struct schedule schedule;
    micros next_round;
};

static void tend_maps(void *context, struct txn *txn)
{
    const struct schedule *schedule = context;
    list_each (map, &schedule->maps)
        history_tend(txn, map->text, &schedule->rules, clock_calendar() / SECOND);
}

struct cap_check {
    size_t size_max;
    bool is_over, has_dropped;
};

static void drop_if_over(void *context, struct txn *txn)
{
    struct cap_check *check = context;
    check->is_over = history_size(txn->db) > (int64_t)check->size_max;
    check->has_dropped = check->is_over && history_drop_oldest(txn);
}

static bool keep_under_cap(struct scheduler *scheduler, size_t size_max, struct fault *err)
{
    struct cap_check check = {size_max, .has_dropped = true};
    int dropped = 0;
    for (; check.has_dropped && !scheduler->stopping; dropped += check.has_dropped)
        if (!writer_run_freeing(scheduler->store->writer, drop_if_over, &check, err) ||
            !store_maintain_gently(scheduler->store, &scheduler->stopping, err))
            return false;
    if (dropped)
        log_info("deleted the %d oldest moments to keep history under history.max_mb", dropped);
    if (check.is_over && !check.has_dropped && !scheduler->is_over_cap)
        log_warning("named and imported moments alone take more than history.max_mb, so no other "
                    "moment is kept; raise it, or DELETE /moments/<id>");
    scheduler->is_over_cap = check.is_over;
    return true;
}

static void do_round(struct scheduler *scheduler, struct schedule *schedule)
{
    struct store *store = scheduler->store;
    struct fault err;
    /* While permanent moments alone are over the cap, a new one would be deleted at once. */
    scheduler->is_over_cap &= schedule->rules.size_max != 0;
    bool tends = schedule->rules.is_on && !scheduler->is_over_cap;
    bool ok =
        store_maintain_gently(store, &scheduler->stopping, &err) &&
        (!tends || writer_run(store->writer, tend_maps, schedule, &err) ||
         fail_at(&err, "cannot take or thin out moments")) &&
        store_maintain_gently(store, &scheduler->stopping, &err) &&
        (!schedule->rules.size_max || keep_under_cap(scheduler, schedule->rules.size_max, &err));
    if (!ok && !scheduler->has_failed)
        log_warning("%s; it will be tried again", err.message);
    scheduler->has_failed = !ok;
}

/* The lock must be held. */
static void plan_next_round(struct scheduler *scheduler)
{
    double minutes = scheduler->schedule.rules.every_minutes;
    scheduler->next_round = clock_now() + MIN((micros)(minutes * 60 * SECOND / 4), LONGEST_PAUSE);
}

static void *run_scheduler(void *argument)
{
    struct scheduler *scheduler = argument;
    pthread_mutex_lock(&scheduler->lock);
    while (!scheduler->stopping) {
        if (clock_now() < scheduler->next_round) {
            condition_wait_until(&scheduler->wake, &scheduler->lock, scheduler->next_round);
            continue;
        }
        struct schedule schedule = {.rules = scheduler->schedule.rules};
        list_each (map, &scheduler->schedule.maps)
            *list_add(&schedule.maps) = *map;
        plan_next_round(scheduler);
        pthread_mutex_unlock(&scheduler->lock);
        do_round(scheduler, &schedule);
        free(schedule.maps.items);
        pthread_mutex_lock(&scheduler->lock);
    }
    pthread_mutex_unlock(&scheduler->lock);
    return NULL;
}

struct scheduler *scheduler_start(struct store *store, struct fault *err)
{
    struct scheduler *scheduler = NEW(struct scheduler);
    scheduler->store = store;
    scheduler->next_round = NEVER;
    pthread_mutex_init(&scheduler->lock, NULL);
    condition_init(&scheduler->wake);
    if (thread_start(&scheduler->thread, "scheduler", run_scheduler, scheduler, err))
        return scheduler;
    free(scheduler);
    return NULL;
}

void scheduler_stop(struct scheduler *scheduler)
{
    if (!scheduler)
        return;
    pthread_mutex_lock(&scheduler->lock);
    scheduler->stopping = true;
    pthread_cond_signal(&scheduler->wake);
    pthread_mutex_unlock(&scheduler->lock);
    pthread_join(scheduler->thread, NULL);
    free(scheduler->schedule.maps.items);
    free(scheduler);
}

void scheduler_configure(struct scheduler *scheduler, const struct settings *settings)
{
    pthread_mutex_lock(&scheduler->lock);
    scheduler->schedule.rules = settings->history;
    scheduler->schedule.maps.count = 0;
    list_each (map, &settings->maps)
        *list_add(&scheduler->schedule.maps) = map->id;
    plan_next_round(scheduler);
    pthread_cond_signal(&scheduler->wake);
    pthread_mutex_unlock(&scheduler->lock);
}
