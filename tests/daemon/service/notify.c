/* What the daemon tells systemd, heard on a socket of the test's own. */
#include "tests/support/config.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

/* Linux picks an unused abstract name for it. */
static int open_notify_socket(void)
{
    int listener = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    socklen_t size = sizeof address;
    expect(bind(listener, (struct sockaddr *)&address, sizeof address.sun_family) == 0 &&
               getsockname(listener, (struct sockaddr *)&address, &size) == 0,
           "cannot make a socket: %m");
    setenv("NOTIFY_SOCKET", text("@%s", address.sun_path + 1), true);
    return listener;
}

static const char *hear(int listener, int flags)
{
    char *message = scratch(BUFSIZ);
    recv(listener, message, BUFSIZ - 1, flags);
    return message;
}

#ifdef HAVE_LIBSYSTEMD
TEST_ROWS(it_announces_its_start_each_reload_and_its_end, 2)
{
    int listener = open_notify_socket();
    struct daemon *daemon = serve_config("{'maps':[{'id':'a','name':'Before'}]}");
    ck_assert_str_eq(hear(listener, 0), "READY=1");

    /* A bad file must end in READY too, or systemd would take the daemon for hung. */
    write_config(row ? "{" : "{'maps':[{'id':'a','name':'After'}]}");
    kill(daemon->process.pid, SIGHUP);
    expect_contains(hear(listener, 0), "RELOADING=1\nMONOTONIC_USEC=");
    ck_assert_str_eq(hear(listener, 0), "READY=1");
    expect_json(get(daemon->guest, "/info"), row ? "{'name':'Before'}" : "{'name':'After'}");

    stop(daemon);
    ck_assert_str_eq(hear(listener, 0), "STOPPING=1");
    close(listener);
}
#else
TEST(a_build_without_libsystemd_says_how_to_change_the_unit)
{
    int listener = open_notify_socket();
    expect_contains(daemon_log(serve()), "Type=exec");
    ck_assert_str_eq(hear(listener, MSG_DONTWAIT), "");
    close(listener);
}
#endif

TEST(one_that_cannot_listen_is_never_ready)
{
    struct daemon *first = serve();
    int listener = open_notify_socket();
    run_chunkmap(1, "serve", "--db", "other.db", "--listen", text("127.0.0.1:%d", first->port));
    ck_assert_str_eq(hear(listener, MSG_DONTWAIT), "");
    close(listener);
}
