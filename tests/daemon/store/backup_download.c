/* GET /backup gives a store that opens, and leaves no file behind. */
#include "tests/support/api.h"

TEST(a_downloaded_backup_serves_the_same_land)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", CHUNKS(speckled(3, 4, 1)));
    expect_status(get(grant(daemon, "'role':'read','layers':['*']"), "/backup"), 403);
    struct reply backup = expect_status(get(daemon->admin, "/backup"), 200);
    expect_contains(header(backup, "Cache-Control"), "no-store");
    ck_assert_ptr_null(strstr(run_shell("ls -a").output, "download"));
    write_file("copy.db", backup.body);
    expect_only(serve("--db", "copy.db")->admin, "world", CHUNKS(speckled(3, 4, 1)));
}

static const char *new_ticket_path(struct daemon *daemon)
{
    json_t *made = json_of(expect_status(post(daemon->admin, "/backup", bytes_of("")), 201));
    return text("/backup/%s", json_string_value(json_object_get(made, "ticket")));
}

TEST(only_the_newest_ticket_gives_a_backup_and_only_once)
{
    struct daemon *daemon = serve("--private");
    expect_status(post(grant(daemon, "'role':'write','layers':['*']"), "/backup", bytes_of("")),
                  403);
    expect_problem(get(daemon->guest, "/backup/guess"), 404, "unknown, used or expired");
    const char *replaced = new_ticket_path(daemon), *path = new_ticket_path(daemon);
    expect_status(get(daemon->guest, replaced), 404);
    struct reply backup = expect_status(get(daemon->guest, path), 200);
    expect_contains(backup.body.data, "SQLite format 3");
    expect_contains(header(backup, "Cache-Control"), "no-store");
    expect_contains(header(backup, "Content-Disposition"), "attachment; filename=\"chunkmap-20");
    expect_status(get(daemon->guest, path), 404);
}
