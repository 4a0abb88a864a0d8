/* Declaring tests. Each runs in a process of its own, inside an empty folder of its own, so it may
 * use relative paths and setenv() freely. Other tests run at the same time. Whatever the support
 * library returns lasts until the test ends, and is never freed by hand. */
#pragma once

#include <check.h>
#undef fail /* Check's is deprecated, and core has its own. */

#include "core/base/fault.h"
#include "core/base/memory.h"
#include "core/base/text.h"

/* A test that runs once for each `row` below `rows`. Its file is its suite. */
#define TEST_ROWS(name, rows)                                                                      \
    static void name(int row);                                                                     \
    __attribute__((constructor)) static void declare_##name(void)                                  \
    {                                                                                              \
        test_declare((TTest){#name, name, __FILE__, __LINE__}, rows);                              \
    }                                                                                              \
    static void name(__attribute__((unused)) int row)

#define TEST(name) TEST_ROWS(name, 1)

/* Like ck_assert_msg, but free when it holds, so it suits loops over pixels. */
#define expect(condition, ...)                                                                     \
    do {                                                                                           \
        if (!(condition))                                                                          \
            test_fail(__FILE__, __LINE__, __VA_ARGS__);                                            \
    } while (0)

#define expect_contains(whole, part)                                                               \
    do {                                                                                           \
        const char *whole_ = (whole), *part_ = (part);                                             \
        expect(whole_ != NULL && strstr(whole_, part_), "no \"%s\" in: %s", part_,                 \
               whole_ ? whole_ : "nothing");                                                       \
    } while (0)

enum {
    TEST_MESSAGE_MAX = 4000,
};

/* How a test ended, in memory that its process shares with the runner. */
struct test_report {
    enum test_result result;
    bool skipped;
    char message[TEST_MESSAGE_MAX];
};

void test_declare(TTest test, int rows);
/* Runs one row of a test, in a new folder inside `parent`. */
void test_run(void (*story)(int row), int row, const char *parent, struct test_report *into);
__attribute__((noreturn, format(printf, 3, 4))) void test_fail(const char *file, int line,
                                                               const char *format, ...);
/* Ends the test, which then counts as neither passed nor failed. */
__attribute__((noreturn)) void test_skip(const char *reason);

/* Calls `finish(thing)` when the test has passed, the last given first. Returns `thing`. */
__attribute__((returns_nonnull)) void *at_end(void (*finish)(void *), void *thing);
/* Zeroed. */
__attribute__((returns_nonnull)) void *scratch(size_t size);
__attribute__((format(printf, 1, 2), returns_nonnull)) char *text(const char *format, ...);

/* How much a seeded test does: `usual`, or `in_soak` under `make soak`, which sets SOAK=1. */
int test_size(int usual, int in_soak);

/* Below `limit`. The sequence depends on the seed alone. */
uint32_t random_below(uint64_t *seed, uint32_t limit);

/* Returns a path inside ../shared/data, or skips the test if nothing is there. */
const char *real_data(const char *path);
/* Skips the test unless a program of this name is on the PATH. */
void need_program(const char *name);
