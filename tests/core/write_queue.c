/* The writer's order of work among several clients. Jobs are known by a character. */
#include "tests/support/store/rig.h"

#define HEAVY (5 * WRITER_GROUP_TIME)

struct named_job {
    struct write_job base;
    char name;
    micros takes;
    struct named_job *then; /* This is submitted while the job is being applied. */
};

static struct writer *writer;
static struct write_share first_client, second_client;
static char commits[64]; /* A "|" follows the jobs of each transaction. */
static sem_t finished;

static void apply(struct write_job *base, struct txn *txn)
{
    (void)txn;
    struct named_job *job = CONTAINER(base, struct named_job, base);
    commits[strlen(commits)] = job->name;
    if (job->then)
        writer_submit(writer, &job->then->base);
    clock_sleep(job->takes);
}

static void finish(struct write_job *base)
{
    (void)base;
    if (!text_has_ending(commits, "|"))
        commits[strlen(commits)] = '|';
    sem_post(&finished);
}

static struct named_job *job_new(char name, struct write_share *share, micros estimate)
{
    struct named_job *job = scratch(sizeof *job);
    *job = (struct named_job){{apply, finish, .estimate = estimate, .share = share}, .name = name};
    return job;
}

/* Submits the jobs at once, and waits until `total` have finished. */
static const char *run_all(struct named_job *const *jobs, size_t count, int total)
{
    writer = rig_start((struct rig_options){0})->store->writer;
    sem_init(&finished, 0, 0);
    for (size_t i = 0; i + 1 < count; i++)
        jobs[i]->base.next = &jobs[i + 1]->base;
    writer_submit_all(writer, &jobs[0]->base);
    while (total--)
        sem_wait(&finished);
    return commits;
}

TEST(a_write_waits_for_one_of_anothers_heavy_writes_and_shares_no_commit_with_them)
{
    struct named_job *jobs[] = {job_new('A', &first_client, HEAVY),
                                job_new('B', &first_client, HEAVY),
                                job_new('C', &first_client, HEAVY)};
    jobs[0]->then = job_new('x', &second_client, 0);
    ck_assert_str_eq(run_all(jobs, COUNT(jobs), 4), "A|x|B|C|");
}

TEST(a_steady_run_of_light_writes_does_not_starve_heavy_ones)
{
    struct named_job *jobs[] = {job_new('A', &first_client, HEAVY),
                                job_new('B', &first_client, HEAVY)};
    struct named_job *last = jobs[0];
    for (const char *name = "wxyz"; *name; name++)
        last = last->then = job_new(*name, &second_client, 0);
    ck_assert_str_eq(run_all(jobs, COUNT(jobs), 6), "A|w|B|x|y|z|");
}

TEST(writes_that_take_longer_than_their_estimate_are_overtaken_too)
{
    struct named_job *jobs[] = {job_new('A', &first_client, 0), job_new('B', &first_client, 0),
                                job_new('C', &first_client, 0)};
    jobs[0]->takes = WRITER_GROUP_TIME;
    jobs[0]->then = job_new('x', NULL, 0);
    expect_contains(run_all(jobs, COUNT(jobs), 4), "A|x");
    ck_assert(strchr(commits, 'B') < strchr(commits, 'C'));
}
