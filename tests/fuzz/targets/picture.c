#include "tests/fuzz/fuzz.h"
#include "tests/support/games/lossy_files.h"
#include "tests/support/games/png_files.h"

#include <png.h>

void fuzz_begin(void)
{
    static const struct png_form forms[] = {
        {PNG_COLOR_TYPE_RGB, 8, false, true},
        {PNG_COLOR_TYPE_RGB_ALPHA, 16, true, false},
        {PNG_COLOR_TYPE_PALETTE, 4, false, true},
        {PNG_COLOR_TYPE_GRAY, 1, true, false},
    };
    for (size_t i = 0; i < COUNT(forms); i++) {
        write_png("level.png", (struct area){0, 0, 9, 5}, forms[i], i);
        seed(read_file("level.png"));
    }
    for (int kind = 0; kind < LOSSY_KINDS; kind++)
        seed(quartered_picture(9, 5, (struct lossy_form){kind, kind + 1}));
}

void fuzz(struct bytes input)
{
    mend_png(input);
    put_file("level.png", input);
    read_source("level.png");
}
