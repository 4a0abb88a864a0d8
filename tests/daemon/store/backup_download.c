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
