#include "tests/fuzz/fuzz.h"
#include "tests/support/games/saves.h"

void fuzz_begin(void)
{
    for (int version = 1; version <= 3; version++) {
        write_map_file("7.map", version,
                       version < 3 ? NO_CHUNKS : CHUNKS(plain(0, 0, RED), plain(-3, 40, BLUE)));
        struct bytes file = read_file("7.map");
        seed(version < 3 ? (struct bytes){file.data, 64} : file);
    }
    /* Two slots, so that mutations are not lost in an empty table of keys. */
    struct buffer small = {0};
    buffer_append(&small, "map\0\3\0\0\0", 8);
    buffer_append(&small, (uint32_t[]){2, 2, 0x00010002, 0xffff8000}, 16);
    buffer_append(&small, bytes_repeated('x', 1024).data, 1024);
    seed(bytes_from(&small));
}

void fuzz(struct bytes input)
{
    put_file("7.map", input);
    read_source("7.map");
}
