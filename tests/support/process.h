/* The `chunkmap` that was built beside the tests, as a child process.
 * It dies with the test, and a sanitizer's report in its log fails the test. */
#pragma once

#include "tests/support/files.h"

#include <stdio.h>
#include <sys/types.h>

#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__ __VA_OPT__(, ) NULL})

struct process {
    pid_t pid; /* 0 once it has ended */
    FILE *output;
    const char *log_path;
};

struct outcome {
    int status; /* as a shell gives it: 128 + N after signal N */
    const char *output, *log;
};

/* The path of a file that was built beside the tests. */
char *built_program(const char *name);

/* Processes that start from now on run as this user, or for 0 as the test does. It needs root. */
void process_set_user(uid_t user, gid_t group);

struct process process_start(const char *const *arguments);
struct process process_start_on_terminal(const char *const *arguments);
/* Another program of the same build. */
struct process process_start_program(const char *program, const char *const *arguments);
struct outcome process_wait(struct process *process);
/* Its standard error so far. */
const char *process_log(const struct process *process);

/* Runs a command to its end, and expects an exit status. */
#define run_chunkmap(status, ...) process_run(status, ARGUMENTS(__VA_ARGS__))
struct outcome process_run(int status, const char *const *arguments);
/* Runs a script with `sh -eu`, and expects it to succeed. */
struct outcome run_shell(const char *script);
