#include "tests/support/test.h"

#include "tests/support/files.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

struct ending {
    void (*finish)(void *);
    void *thing;
};

static struct test_report *report;

static pthread_mutex_t endings_lock = PTHREAD_MUTEX_INITIALIZER;
static LIST(struct ending) endings;

void test_fail(const char *file, int line, const char *format, ...)
{
    char message[TEST_MESSAGE_MAX];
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

static void finish_endings(void)
{
    while (endings.count) {
        struct ending ending = endings.items[--endings.count];
        ending.finish(ending.thing);
    }
}

void test_skip(const char *reason)
{
    snprintf(report->message, sizeof report->message, "%s", reason);
    finish_endings();
    report->skipped = true;
    exit(EXIT_SUCCESS);
}

const char *real_data(const char *path)
{
    const char *full = text("%s/../shared/data/%s", SOURCE_FOLDER, path);
    if (access(full, R_OK) != 0)
        test_skip(text("there is no ../shared/data/%s", path));
    return full;
}

void need_program(const char *name)
{
    char *folders = text("%s", getenv("PATH"));
    for (const char *folder; (folder = strsep(&folders, ":"));)
        if (access(text("%s/%s", folder, name), X_OK) == 0)
            return;
    test_skip(text("%s is not installed; a whole tests/run installs it", name));
}

static void remove_folder(void *path)
{
    remove_tree(path);
}

void test_run(void (*story)(int row), int row, const char *parent, struct test_report *into)
{
    report = into;
    char *folder = text("%s/%s-%d-XXXXXX", parent, tcase_name(), row);
    expect(mkdtemp(folder) && chdir(folder) == 0, "cannot enter %s: %m", folder);
    setenv("HOME", folder, true);
    setenv("CHUNKMAP_NICE", "0", true); /* The other tests would starve an import. */
    unsetenv("XDG_STATE_HOME");
    at_end(remove_folder, folder);
    story(row);
    finish_endings();
}
