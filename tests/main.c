/* The runner of the C tests. Check runs one test at a time, and many of ours wait more than they
 * compute, so each row of each test gets a Check runner in a process of its own, and the results
 * are added up here. docs/testing.md lists the variables that select tests and steer the run. */
#include "core/base/clock.h"
#include "core/base/file.h"
#include "tests/support/test.h"

#include <curl/curl.h>
#include <fnmatch.h>
#include <glob.h>
#include <jansson.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    /* The timeouts only end a test that hangs, so they leave room for a loaded machine. */
    TIMEOUT_SECONDS = 180,
    SOAK_TIMEOUT_SECONDS = 1800,
    JOBS_PER_CORE = 3,
};

/* One row of one test. */
struct job {
    TTest test;
    int row;
    char suite[64];
    pid_t pid;
    micros started;
    struct test_report *report;
};

struct totals {
    int passed, failures, errors, skipped;
};

static LIST(struct job) jobs;
static char *run_folder;
static const struct job *own_job;

/* "../tests/core/geo.c" gives "core/geo". */
static void name_suite(char *name, size_t size, const char *file)
{
    for (const char *found; (found = strstr(file, "tests/"));)
        file = found + strlen("tests/");
    snprintf(name, size, "%.*s", (int)strcspn(file, "."), file);
}

static bool is_selected(const char *variable, const char *name)
{
    const char *pattern = getenv(variable);
    return !pattern || !*pattern || fnmatch(pattern, name, FNM_EXTMATCH) == 0;
}

void test_declare(TTest test, int rows)
{
    struct job job = {.test = test};
    name_suite(job.suite, sizeof job.suite, test.file);
    if (is_selected("CK_RUN_SUITE", job.suite) && is_selected("CK_RUN_CASE", test.name))
        for (; job.row < rows; job.row++)
            *list_add(&jobs) = job;
}

static void run_own_job(int row)
{
    test_run(own_job->test.fn, row, run_folder, own_job->report);
}

static void run_under_check(const struct job *job)
{
    own_job = job;
    TTest test = {job->test.name, run_own_job, job->test.file, job->test.line};
    TCase *test_case = tcase_create(test.name);
    tcase_set_timeout(test_case, test_size(TIMEOUT_SECONDS, SOAK_TIMEOUT_SECONDS));
    tcase_add_loop_test(test_case, &test, job->row, job->row + 1);
    Suite *suite = suite_create(job->suite);
    suite_add_tcase(suite, test_case);
    SRunner *runner = srunner_create(suite);
    srunner_run(runner, job->suite, test.name, CK_SILENT);

    TestResult *result = srunner_results(runner)[0];
    job->report->result = tr_rtype(result);
    if (job->report->result != CK_PASS)
        snprintf(job->report->message, sizeof job->report->message, "%s:%d: %s", tr_lfile(result),
                 tr_lno(result), tr_msg(result));
}

static void start_job(struct job *job)
{
    job->report =
        mmap(NULL, sizeof *job->report, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (job->report == MAP_FAILED || (job->pid = fork()) < 0) {
        perror("cannot start a test");
        exit(EXIT_FAILURE);
    }
    if (job->pid == 0) {
        *job->report = (struct test_report){CK_ERROR, false, "Check gave no result"};
        run_under_check(job);
        _exit(EXIT_SUCCESS);
    }
    job->started = clock_now();
}

static void count_job(const struct job *job, const struct rusage *usage, struct totals *totals)
{
    const struct test_report *report = job->report;
    const char *verdict = NULL;
    if (report->result == CK_FAILURE) {
        totals->failures++;
        verdict = "FAILED";
    } else if (report->result != CK_PASS) {
        totals->errors++;
        verdict = "ERROR";
    } else if (report->skipped) {
        totals->skipped++;
        verdict = "skipped";
    } else {
        totals->passed++;
    }
    if (verdict)
        printf("%s %s %s:%d: %s\n", verdict, job->suite, job->test.name, job->row, report->message);
    if (getenv("TEST_TIMES")) {
        struct timeval cpu;
        timeradd(&usage->ru_utime, &usage->ru_stime, &cpu);
        printf("%6.2f s %6.2f s CPU %s %s:%d\n", (double)(clock_now() - job->started) / SECOND,
               (double)cpu.tv_sec + (double)cpu.tv_usec / 1e6, job->suite, job->test.name,
               job->row);
    }
}

static void await_a_job(struct totals *totals)
{
    struct rusage usage;
    pid_t pid = wait4(-1, NULL, 0, &usage);
    list_each (job, &jobs)
        if (job->pid == pid) {
            job->pid = 0;
            count_job(job, &usage, totals);
            munmap(job->report, sizeof *job->report);
        }
}

static long jobs_at_once(void)
{
    const char *given = getenv("TEST_JOBS");
    long count = given ? strtol(given, NULL, 10) : 0;
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    return count > 0 ? count : JOBS_PER_CORE * CPU_COUNT(&cores);
}

static struct totals run_jobs(void)
{
    struct totals totals = {0};
    long running = 0, limit = jobs_at_once();
    list_each (job, &jobs) {
        if (running == limit)
            await_a_job(&totals);
        else
            running++;
        start_job(job);
    }
    while (running--)
        await_a_job(&totals);
    return totals;
}

/* Only a failed test leaves its folder. Its logs hold any sanitizer's report. */
static void show_remains(void)
{
    char *pattern = text_format("%s/*/*.log", run_folder);
    glob_t logs = {0};
    glob(pattern, 0, NULL, &logs);
    for (size_t i = 0; i < logs.gl_pathc; i++) {
        struct buffer log = {0};
        struct fault err;
        if (file_read(logs.gl_pathv[i], MIB, &log, &err) && log.size)
            printf("--- %s\n%s", logs.gl_pathv[i], (char *)log.bytes);
        buffer_clear(&log);
    }
    printf("The files of the failed tests are in %s\n", run_folder);
    globfree(&logs);
    free(pattern);
}

/* The last line has the form of Check's own, which other programs read. */
static void print_totals(struct totals totals)
{
    int checks = totals.passed + totals.failures + totals.errors;
    printf("Skipped: %d\n", totals.skipped);
    printf("%d%%: Checks: %d, Failures: %d, Errors: %d\n",
           checks ? 100 * totals.passed / checks : 0, checks, totals.failures, totals.errors);
}

int main(void)
{
    if (!jobs.count) {
        puts("No test has that name.");
        return EXIT_FAILURE;
    }
    const char *temporary = getenv("TMPDIR");
    run_folder = text_format("%s/chunkmap-tests-XXXXXX", temporary ? temporary : "/tmp");
    if (!mkdtemp(run_folder)) {
        perror(run_folder);
        return EXIT_FAILURE;
    }
    /* A process that forks with unwritten output would print it twice. */
    setvbuf(stdout, NULL, _IOLBF, 0);
    signal(SIGPIPE, SIG_IGN);
    json_object_seed(0);
    curl_global_init(CURL_GLOBAL_DEFAULT);
    check_set_max_msg_size(2 * TEST_MESSAGE_MAX);

    struct totals totals = run_jobs();
    if (rmdir(run_folder) != 0)
        show_remains();
    print_totals(totals);
    return totals.failures || totals.errors ? EXIT_FAILURE : EXIT_SUCCESS;
}
