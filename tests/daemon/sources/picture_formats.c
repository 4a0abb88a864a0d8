/* JPEG and WebP pictures as sources. */
#include "tests/support/api.h"
#include "tests/support/games/lossy_files.h"

#define PLAN "plan.img"

enum {
    WIDTH = 96,
    HEIGHT = 64,
    LOSS_MAX = 8
};

/* Gives the first letter of the colour in each corner, from the north-west in reading order. */
static const char *corners_of(struct image image)
{
    static const pixel colors[] = {RED, GREEN, BLUE, WHITE};
    char *letters = text("....");
    for (int corner = 0; corner < 4; corner++) {
        pixel seen = color_at(image, corner % 2 ? 24 : -24, corner / 2 ? -24 : 24);
        for (size_t i = 0; i < COUNT(colors); i++) {
            bool is_near = true;
            for (int channel = 0; channel < 4; channel++)
                is_near &= abs((int)pixel_channel(seen, channel) -
                               (int)pixel_channel(colors[i], channel)) <= LOSS_MAX;
            if (is_near)
                letters[corner] = "RGBW"[i];
        }
    }
    return letters;
}

static void expect_served(struct lossy_form form, const char *corners)
{
    write_file(PLAN, quartered_picture(WIDTH, HEIGHT, form));
    struct daemon *daemon = serve(PLAN);
    expect_layer(daemon->guest, "world", 24,
                 form.orientation > 4 ? (struct area){-32, -48, 32, 48}
                                      : (struct area){-48, -32, 48, 32});
    ck_assert_str_eq(corners_of(overview_of(get(daemon->guest, "/overview"))), corners);
}

TEST_ROWS(each_kind_of_file_gives_its_colours, LOSSY_KINDS)
{
    expect_served((struct lossy_form){.kind = row}, "RGBW");
}

TEST_ROWS(exif_turns_a_picture_upright, 9)
{
    static const char *const corners[] = {"RGBW", "GRWB", "WBGR", "BWRG", "RBGW",
                                          "BRWG", "WGBR", "GWRB", "RGBW"};
    expect_served((struct lossy_form){row == 5 ? WEBP : BASELINE, row == 8 ? 0 : row + 1},
                  corners[row]);
}

TEST_ROWS(a_file_that_is_cut_short_says_so_and_replaces_nothing, LOSSY_KINDS)
{
    struct bytes file = quartered_picture(WIDTH, HEIGHT, (struct lossy_form){.kind = row});
    write_file(PLAN, file);
    struct daemon *daemon = serve(PLAN);
    struct bytes before = get(daemon->guest, "/overview").body;
    stop(daemon);
    file = quartered_picture(WIDTH, 2 * HEIGHT, (struct lossy_form){.kind = row});
    write_file(PLAN, (struct bytes){file.data, file.size - 12});
    expect_contains(run_chunkmap(1, "import", PLAN, "--db", STORE).log, PLAN " is cut short");
    ck_assert(bytes_equal(get(serve()->guest, "/overview").body, before));
}

TEST(a_jpeg_past_a_limit_is_refused_before_it_is_decoded)
{
    struct bytes file = quartered_picture(WIDTH, HEIGHT, (struct lossy_form){.kind = PROGRESSIVE});
    char *size = memmem(file.data, file.size, (char[]){0, HEIGHT, 0, WIDTH}, 4);
    size[0] = size[2] = 0x20;
    write_file(PLAN, file);
    expect_contains(run_chunkmap(1, "import", PLAN, "--db", STORE).log,
                    "8288x8256, and a progressive JPEG may have");
    size[2] = (char)0x80;
    write_file(PLAN, file);
    expect_contains(run_chunkmap(1, "import", PLAN, "--db", STORE).log, "a side is 32768");
}

TEST(a_real_jpeg_gives_its_chunks)
{
    struct daemon *daemon = serve(real_data("cases/picture.jpg"));
    ck_assert(json_matches(layer_info(daemon->guest, "world"), "{'chunks':140}"));
}
