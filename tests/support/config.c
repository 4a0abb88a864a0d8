#include "tests/support/config.h"

#include <unistd.h>

void write_config(const char *source)
{
    write_file(CONFIG, json(source));
}

struct daemon *serve_config(const char *source)
{
    write_config(source);
    return serve("--config", CONFIG);
}

const char *reload_config(struct daemon *daemon, const char *source)
{
    size_t before = strlen(daemon_log(daemon));
    write_config(source);
    kill(daemon->process.pid, SIGHUP);
    for (;; usleep(POLL_MICROSECONDS)) {
        const char *news = daemon_log(daemon) + before;
        if (strstr(news, "reloaded"))
            return news;
    }
}
