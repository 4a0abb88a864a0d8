#include "core/base/atomic_file.h"
#include "tests/support/files.h"

#include <sys/stat.h>
#include <unistd.h>

TEST(a_file_that_appears_meanwhile_is_not_replaced)
{
    struct atomic_file file;
    struct fault err;
    ck_assert(atomic_file_begin(&file, "copy.db", 0600, &err));
    const char *temporary_path = text("%s", file.temporary_path);
    write_file(temporary_path, bytes_of("ours"));
    write_file("copy.db", bytes_of("theirs"));

    ck_assert(!atomic_file_end(&file, true, &err));
    expect_contains(err.message, "copy.db is there already");
    ck_assert_str_eq(read_file("copy.db").data, "theirs");
    ck_assert_int_ne(access(temporary_path, F_OK), 0);
}

TEST(a_secret_replaces_the_old_one_and_is_for_its_owner_alone)
{
    struct fault err;
    write_file("link", bytes_of("old"));
    ck_assert_int_eq(chmod("link", 0644), 0);
    ck_assert(atomic_file_write_secret("link", "new", &err));
    ck_assert_str_eq(read_file("link").data, "new\n");
    struct stat status;
    ck_assert_int_eq(stat("link", &status), 0);
    ck_assert_uint_eq(status.st_mode & 0777, 0600);
}
