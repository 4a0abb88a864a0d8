#include "tests/support/crowd.h"
#include "tests/support/store/stores.h"

static const char *const worker_counts[] = {"1", "4"};

TEST_ROWS(no_reply_is_older_than_an_acknowledged_write_or_from_another_world, test_size(2, 4))
{
    int writes = test_size(120, 3000);
    struct daemon *daemon = serve("--workers", worker_counts[row % COUNT(worker_counts)]);
    struct crowd *crowd = crowd_new(daemon, row);
    crowd_start(crowd, daemon);
    crowd_await_writes(crowd, writes);
    crowd_stop(crowd);

    ck_assert_int_ge(crowd_count_checks(crowd), writes);
    expect_kept(crowd, crowd_ledger(crowd), daemon);
    expect_sound(STORE);
}
