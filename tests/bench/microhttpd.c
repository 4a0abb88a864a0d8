/* Bare libmicrohttpd for the benchmark: one thread that answers with ready-made replies.
 *   bench-microhttpd FOLDER PATH...   prints its port, and serves those files until its input ends
 */
#include <err.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <search.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static struct MHD_Response *load(const char *path)
{
    static char bytes[1 << 20];
    FILE *file = fopen(path, "rbe");
    if (!file)
        err(1, "%s", path);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    struct MHD_Response *response =
        MHD_create_response_from_buffer(size, bytes, MHD_RESPMEM_MUST_COPY);
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, "image/png");
    return response;
}

/* A reply in the first call would close the connection. */
static enum MHD_Result answer(void *context, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *body,
                              size_t *body_size, void **request)
{
    (void)context, (void)method, (void)version, (void)body, (void)body_size;
    bool is_first_call = !*request;
    *request = connection;
    if (is_first_call)
        return MHD_YES;
    const ENTRY *file = hsearch((ENTRY){.key = (char *)path}, FIND);
    return file ? MHD_queue_response(connection, MHD_HTTP_OK, file->data) : MHD_NO;
}

int main(int count, char **arguments)
{
    if (count < 3 || chdir(arguments[1]) != 0 || !hcreate(2 * (size_t)count))
        errx(2, "usage: FOLDER PATH...");
    for (int i = 2; i < count; i++)
        hsearch((ENTRY){arguments[i], load(arguments[i] + 1)}, ENTER);
    struct sockaddr_in address = {AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    struct MHD_Daemon *daemon = MHD_start_daemon(
        MHD_USE_EPOLL_INTERNAL_THREAD, 0, NULL, NULL, answer, NULL, MHD_OPTION_SOCK_ADDR, &address,
        MHD_OPTION_CONNECTION_LIMIT, 4096U, MHD_OPTION_END);
    if (!daemon)
        err(1, "cannot listen");
    printf("%u\n", MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_BIND_PORT)->port);
    fflush(stdout);
    while (getchar() != EOF)
        continue;
    MHD_stop_daemon(daemon);
    return 0;
}
