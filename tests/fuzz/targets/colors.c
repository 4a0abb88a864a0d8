/* A file of block colours. */
#include "core/source/colors.h"
#include "tests/fuzz/fuzz.h"

void fuzz_begin(void)
{
    seed(bytes_of(BYTE_ORDER_MARK "a:stone 128 128 128 # grey\r\nore #707070\nglass none\n"));
    seed(bytes_of("water 0 0 255 128 9\rleaf 00ff00 foliage\r"));
}

void fuzz(struct bytes input)
{
    struct colors *colors = colors_new();
    text_list errors = {0};
    colors_add_text(colors, input.data, "the input", &errors);
    text_list_clear(&errors);
    colors_free(colors);
}
