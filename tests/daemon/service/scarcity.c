/* A daemon that lacks threads or descriptors at its start says so, and exits in order. */
#include "tests/support/daemon.h"
#include "tests/support/threads.h"

TEST(a_start_without_threads_names_the_limit)
{
    forbid_threads();
    expect_contains(run_chunkmap(1, "serve", "--db", STORE, "--listen", "127.0.0.1:0").log,
                    "raise the limit on processes");
}

/* Each limit lets the daemon get one descriptor further. */
TEST(a_start_with_too_few_descriptors_names_what_is_missing)
{
    struct buffer logs = {0};
    for (int limit = 4;; limit++) {
        struct outcome outcome = run_shell(
            text("exec 3>&- 4>&- 5>&- 6>&- 7>&- 8>&- 9>&-; rm -f output; mkfifo output\n"
                 "prlimit --nofile=%d '%s' serve --db " STORE " --listen 127.0.0.1:0 >output &\n"
                 "if read -r line <output; then kill $!; fi\n"
                 "wait $! || echo failed with $?",
                 limit, built_program("chunkmap")));
        if (!*outcome.output)
            break;
        ck_assert_str_eq(outcome.output, "failed with 1\n");
        expect_contains(outcome.log, "Too many open files");
        buffer_append_text(&logs, outcome.log);
    }
    const char *all = bytes_from(&logs).data;
    expect_contains(all, "descriptor for signals");
    expect_contains(all, "descriptor for the timer of event streams");
    expect_contains(all, "descriptor for watching event streams");
    expect_contains(all, "descriptor for closing connections");
}
