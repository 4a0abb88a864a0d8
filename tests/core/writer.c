#include "core/store/pages/pyramid.h"
#include "tests/support/store/rig.h"
#include "tests/support/store/stores.h"

enum ending {
    SUCCEEDS,
    REFUSED_AT_ONCE,
    REFUSED_AFTER_WRITING,
    BREAKS_AFTER_WRITING,
};

/* Writes one red chunk at (x, 0). */
struct job {
    struct write_job base;
    int32_t x;
    enum ending ending;
    sem_t done;
};

static sem_t writer_is_held, writer_may_go;
static int commits;
static struct area announced;

static void apply_job(struct write_job *base, struct txn *txn)
{
    struct job *job = CONTAINER(base, struct job, base);
    struct season season;
    if (!season_expect(txn->db, RIG_MAP, job->ending == REFUSED_AT_ONCE ? "other" : NULL, &season))
        return;
    struct chunk chunk = plain(job->x, 0, RED);
    layer_write(txn, layer_open(txn, &season, WORLD_LAYER), &chunk);
    if (job->ending == REFUSED_AFTER_WRITING)
        (void)db_fail(txn->db, FAULT_INVALID, "the second record is bad");
    if (job->ending == BREAKS_AFTER_WRITING)
        db_run_script(txn->db, "INSERT INTO no_such_table VALUES (1)");
}

static void finish_job(struct write_job *base)
{
    sem_post(&CONTAINER(base, struct job, base)->done);
}

static struct job *submit(struct rig *rig, int32_t x, enum ending ending)
{
    struct job *job = scratch(sizeof *job);
    *job = (struct job){.base = {.apply = apply_job, .done = finish_job}, .x = x, .ending = ending};
    sem_init(&job->done, 0, 0);
    writer_submit(rig->store->writer, &job->base);
    return job;
}

static enum fault_kind await_job(struct job *job)
{
    sem_wait(&job->done);
    return job->base.fault.kind;
}

static void do_nothing(struct write_job *job, struct txn *txn)
{
    (void)job, (void)txn;
}

static void wait_for_release(struct write_job *job)
{
    (void)job;
    sem_post(&writer_is_held);
    sem_wait(&writer_may_go);
}

static void note_commit(void *context, const change_list *changes)
{
    (void)context;
    commits++;
    list_each (change, changes)
        announced = area_unite(announced, change->area);
}

/* Jobs queue up until release_writer(). */
static struct rig *start_with_held_writer(void)
{
    static struct write_job holder = {.apply = do_nothing, .done = wait_for_release};
    struct rig *rig = rig_start((struct rig_options){0});
    sem_init(&writer_is_held, 0, 0);
    sem_init(&writer_may_go, 0, 0);
    writer_listen(rig->store->writer, note_commit, NULL);
    writer_submit(rig->store->writer, &holder);
    sem_wait(&writer_is_held);
    return rig;
}

static void release_writer(void)
{
    sem_post(&writer_may_go);
}

TEST(jobs_that_queue_up_share_one_commit)
{
    struct rig *rig = start_with_held_writer();
    struct job *jobs[10];
    for (int i = 0; i < 10; i++)
        jobs[i] = submit(rig, i, SUCCEEDS);
    release_writer();

    for (int i = 0; i < 10; i++)
        ck_assert_int_eq(await_job(jobs[i]), FAULT_NONE);
    ck_assert_int_eq(commits, 1);
    ck_assert_uint_eq(count_visible(await_image(ask_for(rig, tile_spec(0, 0, 0)))), 10 * 256);
}

static const struct {
    enum ending ending;
    enum fault_kind fault;
} failures[] = {
    {REFUSED_AT_ONCE, FAULT_CONFLICT},
    {REFUSED_AFTER_WRITING, FAULT_INVALID},
    {BREAKS_AFTER_WRITING, FAULT_SYSTEM},
};

TEST_ROWS(a_failing_job_leaves_no_trace_and_spares_its_group, COUNT(failures))
{
    struct rig *rig = start_with_held_writer();
    struct job *before = submit(rig, 0, SUCCEEDS);
    struct job *failing = submit(rig, 9, failures[row].ending);
    struct job *after = submit(rig, 1, SUCCEEDS);
    release_writer();

    ck_assert_int_eq(await_job(before), FAULT_NONE);
    ck_assert_int_eq(await_job(failing), failures[row].fault);
    ck_assert_int_eq(await_job(after), FAULT_NONE);
    expect_area(announced, (struct area){0, 0, 32, 16});
    ck_assert_uint_eq(count_visible(await_image(ask_for(rig, tile_spec(0, 0, 0)))), 2 * 256);
    ck_assert_uint_eq(count_visible(await_image(ask_for(rig, tile_spec(4, 0, 0)))), 2);
}

static void read_durability(void *context, struct txn *txn)
{
    *(int64_t *)context = db_run_plain(txn->db, "PRAGMA synchronous");
}

TEST(commits_are_synced_in_full)
{
    struct rig *rig = rig_start((struct rig_options){0});
    struct fault err;
    int64_t synchronous = 0;
    ck_assert(writer_run(rig->store->writer, read_durability, &synchronous, &err));
    ck_assert_int_eq(synchronous, 2);
}

static sqlite3 *other_program;

static void unlock_and_finish(struct write_job *base)
{
    sqlite3_close(other_program);
    finish_job(base);
}

/* The lock goes as the first job is told, so a job that waited for it again would succeed. */
TEST(a_locked_store_fails_all_that_have_queued_up_after_one_wait)
{
    struct rig *rig = start_with_held_writer();
    other_program = sql_open(rig->store->path);
    sql_run(other_program, "BEGIN IMMEDIATE");
    struct job *jobs[10];
    for (int i = 0; i < 10; i++)
        jobs[i] = submit(rig, i, SUCCEEDS);
    jobs[0]->base.done = unlock_and_finish;
    release_writer();
    for (int i = 0; i < 10; i++)
        ck_assert_int_eq(await_job(jobs[i]), FAULT_BUSY);
    ck_assert_int_eq(await_job(submit(rig, 0, SUCCEEDS)), FAULT_NONE);
}
