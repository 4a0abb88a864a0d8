#include "tests/fuzz/fuzz.h"

#include <fcntl.h>
#include <jansson.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

void fuzz_fail(const char *file, int line, const char *condition)
{
    fprintf(stderr, "%s:%d: not true: %s\n", file, line, condition);
    abort();
}

void put_file(const char *path, struct bytes content)
{
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    require(file >= 0 && write(file, content.data, content.size) == (ssize_t)content.size);
    close(file);
}

void seed(struct bytes input)
{
    static int count;
    put_file(text("seeds/%d", ++count), input);
}

/* Readers wait for a fresh file to settle, and every input is fresh. */
int nanosleep(const struct timespec *requested_time, struct timespec *remaining)
{
    (void)requested_time, (void)remaining;
    return 0;
}

int LLVMFuzzerInitialize(const int *count, char ***arguments)
{
    (void)count, (void)arguments;
    if (access("seeds", W_OK) != 0) {
        fputs("Start fuzz targets through tests/fuzz/run.\n", stderr);
        exit(2);
    }
    json_object_seed(1);
    fuzz_begin();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct bytes input = {allocate_zeroed(1, size + 1), size};
    memcpy(input.data, data, size);
    fuzz(input);
    free(input.data);
    return 0;
}
