#include "tests/support/test.h"

#include "core/base/file.h"
#include "tests/support/files.h"

#include <glob.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum {
    TIMEOUT_SECONDS = 60,
    SOAK_TIMEOUT_SECONDS = 600,
    MESSAGE_MAX = 4000,
};

struct declared {
    TTest test;
    int rows;
    char suite[64];
};

struct ending {
    void (*finish)(void *);
    void *thing;
};

static LIST(struct declared) declared;
static char *run_folder;

static pthread_mutex_t endings_lock = PTHREAD_MUTEX_INITIALIZER;
static LIST(struct ending) endings;

/* "../tests/core/geo.c" gives "core/geo". */
static void name_suite(char *name, size_t size, const char *file)
{
    for (const char *found; (found = strstr(file, "tests/"));)
        file = found + strlen("tests/");
    snprintf(name, size, "%.*s", (int)strcspn(file, "."), file);
}

void test_declare(TTest test, int rows)
{
    struct declared *entry = list_add(&declared);
    *entry = (struct declared){.test = test, .rows = rows};
    name_suite(entry->suite, sizeof entry->suite, test.file);
}

void test_fail(const char *file, int line, const char *format, ...)
{
    char message[MESSAGE_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    _ck_assert_failed(file, line, "", "%s", message);
    abort();
}

void *at_end(void (*finish)(void *), void *thing)
{
    pthread_mutex_lock(&endings_lock);
    *list_add(&endings) = (struct ending){finish, must(thing)};
    pthread_mutex_unlock(&endings_lock);
    return thing;
}

void *scratch(size_t size)
{
    return at_end(free, allocate_zeroed(1, size + 1));
}

char *text(const char *format, ...)
{
    char *result;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&result, format, arguments);
    va_end(arguments);
    return at_end(free, length < 0 ? NULL : result);
}

int test_size(int usual, int in_soak)
{
    const char *soak = getenv("SOAK");
    return soak && text_equal(soak, "1") ? in_soak : usual;
}

uint32_t random_below(uint64_t *seed, uint32_t limit)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*seed >> 32) * limit >> 32);
}

const char *real_data(const char *path)
{
    const char *full = text("%s/../shared/data/%s", SOURCE_FOLDER, path);
    if (access(full, R_OK) == 0)
        return full;
    printf("%s: skipped, there is no ../shared/data/%s\n", tcase_name(), path);
    return NULL;
}

static void remove_folder(void *path)
{
    remove_tree(path);
}

void test_run(void (*story)(int row), int row)
{
    char *folder = text("%s/%s-%d-XXXXXX", run_folder, tcase_name(), row);
    expect(mkdtemp(folder) && chdir(folder) == 0, "cannot enter %s: %m", folder);
    setenv("HOME", folder, true);
    unsetenv("XDG_STATE_HOME");
    at_end(remove_folder, folder);
    story(row);
    while (endings.count) {
        struct ending ending = endings.items[--endings.count];
        ending.finish(ending.thing);
    }
}

static void add_case(Suite *suite, const struct declared *entry)
{
    TCase *test_case = tcase_create(entry->test.name);
    tcase_set_timeout(test_case, test_size(TIMEOUT_SECONDS, SOAK_TIMEOUT_SECONDS));
    tcase_add_loop_test(test_case, &entry->test, 0, entry->rows);
    suite_add_tcase(suite, test_case);
}

/* The tests of one file are declared together. */
static SRunner *gather_suites(void)
{
    SRunner *runner = srunner_create(NULL);
    Suite *suite = NULL;
    list_each (entry, &declared) {
        if (!suite || !text_equal(entry->suite, entry[-1].suite)) {
            suite = suite_create(entry->suite);
            srunner_add_suite(runner, suite);
        }
        add_case(suite, entry);
    }
    return runner;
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

bool tests_run(void)
{
    const char *temporary = getenv("TMPDIR");
    run_folder = text_format("%s/chunkmap-tests-XXXXXX", temporary ? temporary : "/tmp");
    if (!mkdtemp(run_folder)) {
        perror(run_folder);
        return false;
    }
    check_set_max_msg_size(2 * MESSAGE_MAX);
    SRunner *runner = gather_suites();
    srunner_run_all(runner, CK_ENV);
    if (rmdir(run_folder) != 0)
        show_remains();
    if (!srunner_ntests_run(runner))
        puts("No test has that name.");
    bool passed = srunner_ntests_run(runner) && !srunner_ntests_failed(runner);
    srunner_free(runner);
    return passed;
}
