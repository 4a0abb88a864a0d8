/* All C tests. CK_RUN_SUITE=core/geo runs one file, and CK_RUN_CASE=NAME one test. */
#include "tests/support/test.h"

#include <curl/curl.h>
#include <jansson.h>
#include <signal.h>

int main(void)
{
    signal(SIGPIPE, SIG_IGN);
    json_object_seed(0);
    curl_global_init(CURL_GLOBAL_DEFAULT);
    return tests_run() ? EXIT_SUCCESS : EXIT_FAILURE;
}
