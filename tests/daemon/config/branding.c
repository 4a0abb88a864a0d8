/* Branding in /settings, on the viewer's page and on static sites, and the preview picture. */
#include "tests/support/api.h"
#include "tests/support/config.h"
#include "tests/support/games/png_files.h"

static struct reply brand(struct daemon *daemon, const char *fields)
{
    return ask(daemon->admin, (struct request){"PATCH", "/maps/main/settings",
                                               .body = json(text("{'branding':%s}", fields))});
}

static const char *data_url(const char *path)
{
    return text("'data:image/png;base64,%s'", run_shell(text("base64 -w0 %s", path)).output);
}

static struct image preview(struct client *client, const char *query)
{
    return decode_png(expect_status(get(client, text("/preview.png%s", query)), 200).body, 0, 0);
}

static size_t count_color(struct image image, pixel color)
{
    size_t count = 0;
    for (int32_t y = image.area.south; y < image.area.north; y++)
        for (int32_t x = image.area.west; x < image.area.east; x++)
            count += *image_at(image, x, y) == color;
    return count;
}

TEST(branding_is_merged_outlasts_a_restart_and_shows_on_a_private_map)
{
    struct daemon *daemon = serve("--private");
    brand(daemon, "{'accent':'#f80','description':'Ours'}");
    expect_json(
        brand(daemon, "{'links':[{'title':'Rules','url':'https://a.test/r'}],'description':null}"),
        "{'branding':{'accent':'#f80','description':null}}");
    stop(daemon);
    daemon = serve("--private");
    expect_json(get(daemon->guest, "/info"),
                "{'branding':{'accent':'#f80','links':[{'title':'Rules'}],'logo':null}}");
    expect_json(brand(daemon, "null"), "{'branding':{'accent':null,'links':[]}}");
}

TEST(a_picture_is_served_as_its_pixels_alone)
{
    struct daemon *daemon = serve();
    struct image logo = write_picture("logo.png", (struct area){0, 0, 40, 30}, 1);
    run_shell("printf '<script>hidden</script>' >> logo.png");
    json_t *branding = json_object_get(
        json_of(brand(daemon, text("{'logo':%s}", data_url("logo.png")))), "branding");
    const char *address = json_string_value(json_object_get(branding, "logo"));
    expect_status(brand(daemon, text("{'logo':'%s'}", address)), 200);

    struct reply served = get(daemon->guest, text("/%s", address));
    expect_header(served, "Content-Type", "image/png");
    expect_same_image(decode_png(served.body, 0, 0), logo, "the logo");
    ck_assert_ptr_null(memmem(served.body.data, served.body.size, "script", strlen("script")));
    expect_status(get(daemon->guest, "/favicon.png"), 404);
    brand(daemon, "{'logo':null}");
    expect_status(get(daemon->guest, "/logo.png"), 404);
}

TEST(bad_branding_is_refused_whole)
{
    write_picture("large.png", (struct area){0, 0, 513, 1}, 1);
    write_file("drawing.svg", bytes_of("<svg onload='alert(1)'/>"));
    write_picture("small.png", (struct area){0, 0, 32, 32}, 1);
    run_shell("head -c 100 small.png > cut.png");
    const char *const cases[][2] = {
        {"'links':[{'title':'A','url':'javascript:alert(1)'}]", "https://"},
        {"'links':[{'title':'A','url':' https://a.test'}]", "https://"},
        {"'links':[{'url':'https://a.test'}]", "title"},
        {"'site_url':'a.test'", "https://"},
        {"'accent':'red;x'", "#rrggbb"},
        {"'logo':'https://a.test/logo.png'", "data:image/png"},
        {text("'logo':%s", data_url("drawing.svg")), "logo"},
        {text("'favicon':%s", data_url("cut.png")), "favicon"},
        {"'colour':'#fff'", "colour"},
    };
    struct daemon *daemon = serve();
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_problem(brand(daemon, text("{'description':'Ours',%s}", cases[i][0])), 400,
                       cases[i][1]);
    expect_problem(brand(daemon, text("{'logo':%s}", data_url("large.png"))), 422, "512x512");
    expect_json(get(daemon->guest, "/info"), "{'branding':{'description':null}}");
}

TEST(the_page_names_its_preview_and_text_stays_text)
{
    struct daemon *daemon = serve_config("{'maps':[{'id':'main','name':'A & </title>'}]}");
    brand(daemon, "{'description':'\\\"><script>'}");
    const char *page =
        ask(daemon->guest, (struct request){"GET", "/?token=a-link",
                                            .headers = {"Host: a.test", "X-Forwarded-Proto: https",
                                                        "X-Forwarded-Prefix: /map"}})
            .body.data;
    expect_contains(page, "og:title\" content=\"A &#38; &#60;/title&#62;\">");
    expect_contains(page, "og:description\" content=\"&#34;&#62;&#60;script&#62;\">");
    expect_contains(page, "og:image\" content=\"https://a.test/map/maps/main/preview.png\">");
    ck_assert_ptr_null(strstr(page, "a-link"));
}

TEST(the_preview_has_only_public_land_whoever_asks)
{
    struct daemon *daemon = serve_config("{'maps':[{'id':'main','public_layers':['town']}]}");
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED), plain(1, 0, RED)));
    expect_size(preview(daemon->admin, ""), 1200, 630);
    ck_assert_uint_eq(count_color(preview(daemon->admin, "?layers=world"), RED), 0);
    write_chunks(daemon, "town", CHUNKS(plain(0, 0, GREEN), plain(1, 0, BLUE)));
    ck_assert_uint_eq(count_color(preview(daemon->guest, ""), BLUE), 8 * 8 * CHUNK_PIXELS);
    put(daemon->admin, "/masks/base", json("{'area':[16,0,32,16]}"));
    ck_assert_uint_eq(count_color(preview(daemon->guest, ""), BLUE), 0);
    ck_assert_uint_eq(count_color(preview(daemon->guest, ""), GREEN), 8 * 8 * CHUNK_PIXELS);
}

TEST(a_static_site_carries_the_branding_and_a_preview_of_its_own_land)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED), plain(1, 0, BLUE)));
    struct image logo = write_picture("logo.png", (struct area){0, 0, 8, 8}, 1);
    brand(daemon, text("{'logo':%s,'site_url':'https://a.test/map'}", data_url("logo.png")));
    run_chunkmap(0, "export", "--db", STORE, "--site", "site", "--area", "0,0,16,16");
    expect_contains(read_file("site/index.html").data, "https://a.test/map/map-main/preview.png");
    expect_contains(read_file("site/map-main/info.json").data, "\"logo\":\"map-main/logo.png?v=");
    expect_same_image(decode_png(read_file("site/map-main/logo.png"), 0, 0), logo, "the logo");
    struct image card = decode_png(read_file("site/map-main/preview.png"), 0, 0);
    ck_assert(count_color(card, RED) && !count_color(card, BLUE));
}
