#include "core/base/json.h"
#include "tests/support/test.h"

#include <sys/wait.h>
#include <unistd.h>

TEST(a_value_that_cannot_be_made_fails_its_container)
{
    json_t *array = json_array(), *object = json_object();
    json_append_take(&array, json_string("good"));
    ck_assert_uint_eq(json_array_size(array), 1);
    json_append_take(&array, json_string("\xff"));
    json_append_take(&array, json_string("good"));
    ck_assert_ptr_null(array);
    json_set_take(&object, "list", array);
    ck_assert_ptr_null(object);
}

TEST(jansson_does_not_carry_on_without_memory)
{
    pid_t child = fork();
    if (child == 0) {
        close(STDERR_FILENO);
        json_init();
        json_decref(json_stringn_nocheck("", SIZE_MAX / 4));
        _exit(0);
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_ne(status, 0);
}
