/* A save's .7rm files, with their names. */
#include "tests/fuzz/fuzz.h"
#include "tests/support/games/saves.h"

void fuzz_begin(void)
{
    write_regions("save/Player/7", CHUNKS(plain(0, 0, RED), plain(-2097152, 40, BLUE)));
    seed_folder("save", (const char *[]){"Player/7/r.0.0.7rm", NULL});
    seed_folder("save", (const char *[]){"Player/7/r.-65536.1.7rm", NULL});
}

void fuzz(struct bytes input)
{
    read_folder_source(input);
}
