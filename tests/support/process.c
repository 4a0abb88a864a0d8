#include "tests/support/process.h"

#include "core/base/file.h"

#include <fcntl.h>
#include <grp.h>
#include <pty.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

char *built_program(const char *name)
{
    char *own = at_end(free, realpath("/proc/self/exe", NULL));
    return text("%s/%s", (char *)at_end(free, path_parent(own)), name);
}

static char **command_line(const char *program, const char *const *arguments)
{
    size_t count = 0;
    while (arguments[count])
        count++;
    char **words = scratch((count + 2) * sizeof *words);
    words[0] = built_program(program);
    memcpy(words + 1, arguments, count * sizeof *words);
    return words;
}

static uid_t user;
static gid_t group;

void process_set_user(uid_t new_user, gid_t new_group)
{
    user = new_user;
    group = new_group;
}

static void become(char **words, int output, int log)
{
    /* Another user may be unable to reach the build's folder. */
    int program = user ? open(words[0], O_PATH | O_CLOEXEC) : -1;
    if (user && (setgroups(0, NULL) != 0 || setgid(group) != 0 || setuid(user) != 0))
        _exit(126);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* Ignored signals are inherited, and would hide a daemon that forgets them. */
    signal(SIGPIPE, SIG_DFL);
    signal(SIGINT, SIG_DFL);
    dup2(output, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    if (user)
        fexecve(program, words, environ);
    else
        execv(words[0], words);
    perror(words[0]);
    _exit(127);
}

/* Its standard output goes to `ends[1]`, and is read from `ends[0]`. */
static struct process spawn(char **words, const int ends[2])
{
    static int started;
    const char *log_path = text("chunkmap-%d.log", ++started);
    int log = open(log_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    expect(log >= 0, "cannot create %s: %m", log_path);
    pid_t pid = fork();
    expect(pid >= 0, "cannot fork: %m");
    if (pid == 0)
        become(words, ends[1], log);
    close(ends[1]);
    close(log);
    return (struct process){pid, must(fdopen(ends[0], "r")), log_path};
}

struct process process_start_program(const char *program, const char *const *arguments)
{
    int ends[2];
    expect(pipe2(ends, O_CLOEXEC) == 0, "cannot make a pipe: %m");
    return spawn(command_line(program, arguments), ends);
}

struct process process_start(const char *const *arguments)
{
    return process_start_program("chunkmap", arguments);
}

struct process process_start_on_terminal(const char *const *arguments)
{
    int ends[2];
    expect(openpty(&ends[0], &ends[1], NULL, NULL, NULL) == 0, "cannot make a terminal: %m");
    return spawn(command_line("chunkmap", arguments), ends);
}

const char *process_log(const struct process *process)
{
    return read_file(process->log_path).data;
}

struct outcome process_wait(struct process *process)
{
    struct buffer output = {0};
    for (size_t size; (size = fread(buffer_reserve(&output, BUFSIZ), 1, BUFSIZ, process->output));)
        output.size += size;
    fclose(process->output);
    int status;
    expect(waitpid(process->pid, &status, 0) == process->pid, "cannot wait: %m");
    process->pid = 0;
    const char *log = process_log(process);
    expect(!strstr(log, "Sanitizer") && !strstr(log, "runtime error:"),
           "a sanitizer has reported in %s", process->log_path);
    return (struct outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                            bytes_from(&output).data, log};
}

struct outcome process_run(int status, const char *const *arguments)
{
    struct process process = process_start(arguments);
    struct outcome outcome = process_wait(&process);
    expect(outcome.status == status, "chunkmap %s ended with %d, not %d: %s",
           *arguments ? *arguments : "", outcome.status, status, outcome.log);
    return outcome;
}

struct outcome run_shell(const char *script)
{
    int ends[2];
    expect(pipe2(ends, O_CLOEXEC) == 0, "cannot make a pipe: %m");
    struct process process = spawn((char **)ARGUMENTS("/bin/sh", "-euc", script), ends);
    struct outcome outcome = process_wait(&process);
    expect(outcome.status == 0, "%s\nended with %d: %s%s", script, outcome.status, outcome.log,
           outcome.output);
    return outcome;
}
