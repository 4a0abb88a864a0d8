#include "tests/support/usage.h"

#include "core/base/file.h"

#include <dlfcn.h>
#include <sys/resource.h>
#include <unistd.h>

static bool is_sanitized(void)
{
    return dlsym(RTLD_DEFAULT, "__asan_init") || dlsym(RTLD_DEFAULT, "__tsan_init");
}

static size_t status_bytes(pid_t pid, const char *field)
{
    char status[4096] = "";
    FILE *file = must(fopen(text("/proc/%d/status", pid), "re"));
    size_t size = fread(status, 1, sizeof status - 1, file);
    fclose(file);
    const char *line = memmem(status, size, field, strlen(field));
    expect(line, "process %d has ended", pid);
    return strtoul(line + strlen(field), NULL, 10) * 1024;
}

static void cap(pid_t pid, size_t bytes)
{
    expect(is_sanitized() || prlimit(pid, RLIMIT_DATA, &(struct rlimit){bytes, bytes}, NULL) == 0,
           "cannot cap memory: %m");
}

static void print_peak(void *thing)
{
    pid_t pid = ((struct daemon *)thing)->process.pid;
    if (pid)
        printf("%s: peak %zu MiB\n", tcase_name(), status_bytes(pid, "VmHWM:") / MIB);
}

struct daemon *cap_memory(struct daemon *daemon, size_t mebibytes)
{
    cap(daemon->process.pid, status_bytes(daemon->process.pid, "VmData:") + mebibytes * MIB);
    return test_size(false, true) ? at_end(print_peak, daemon) : daemon;
}

/* Threads' stacks count too, and there is a thread for each core. */
void cap_commands(size_t mebibytes)
{
    struct rlimit stack;
    getrlimit(RLIMIT_STACK, &stack);
    stack.rlim_cur = 8 * MIB;
    setrlimit(RLIMIT_STACK, &stack);
    cap(0, mebibytes * MIB + (sysconf(_SC_NPROCESSORS_ONLN) + 2) * stack.rlim_cur);
}

int count_descriptors(const struct daemon *daemon)
{
    text_list names = {0};
    struct fault err;
    expect(folder_list(text("/proc/%d/fd", daemon->process.pid), &names, &err), "%s", err.message);
    int count = (int)names.count;
    text_list_clear(&names);
    return count;
}

void await_descriptors(const struct daemon *daemon, int at_most)
{
    while (count_descriptors(daemon) > at_most)
        usleep(POLL_MICROSECONDS);
}
