/* The manual's curl lines work as they are written. */
#include "tests/support/config.h"
#include "tests/support/pictures.h"

#define OPENING "```sh\n"
#define USUAL_ORIGIN "http://127.0.0.1:8190"

/* A page's lines leave this picture, and this answer to a read. */
static const struct {
    const char *path, *picture, *read, *answer;
} pages[] = {
    {"README.md", "overview.png", "/markers", "{'markers':[{'id':'live'},{'name':'Our base'}]}"},
    {"docs/api.md", "finished.png", "/markers/mill", "{'name':'Mill; old','x':120.5}"},
    {"docs/access.md", NULL, "/tokens", "{'tokens':[{'role':'read'}]}"},
    {"docs/clients.md", NULL, NULL, NULL},
    {"docs/history.md", "then.png", "/moments", "{'moments':[{'name':'Before the raid'}]}"},
};

/* The blocks that call curl, and those that set variables for them. */
static char *script_of(const char *page)
{
    char *script = text("%s", "");
    for (const char *end; (page = strstr(page, OPENING)); page = end) {
        page += strlen(OPENING);
        end = strstr(page, "```");
        expect(end, "a block has no end");
        const char *block = text("%.*s", (int)(end - page), page);
        if (strstr(block, "curl ") || text_starts_with(block, "map="))
            script = text("%s%s", script, block);
    }
    return script;
}

static char *aimed_at(char *script, const char *origin)
{
    const char *found = strstr(script, USUAL_ORIGIN);
    return found ? text("%.*s%s%s", (int)(found - script), script, origin,
                        aimed_at(text("%s", found + strlen(USUAL_ORIGIN)), origin))
                 : script;
}

static void run_script(char *script, const struct daemon *daemon)
{
    run_shell(
        text("set -e; curl() { command curl -q --noproxy '*' -sS --fail-with-body \"$@\"; }\n%s",
             aimed_at(script, daemon->origin)));
}

/* A second map, as any world with a Nether has, makes a write name its own. */
TEST_ROWS(every_curl_line_does_what_it_says, COUNT(pages))
{
    char *script = script_of(read_file(text(SOURCE_FOLDER "/%s", pages[row].path)).data);
    expect_contains(script, "curl ");
    setenv("CHUNKMAP_TOKEN", "secret", true);
    write_config("{'maps':[{'id':'main'},{'id':'nether'}]}");
    struct daemon *daemon = await_ready(launch("--db", STORE, "--config", CONFIG));
    struct client *admin = client_new(daemon->origin, "secret");
    expect_status(put(admin, "/maps/main/chunks/0/0", rgb555_body(plain(0, 0, RED))), 200);
    run_script(script, daemon);
    if (pages[row].picture)
        ck_assert_uint_gt(count_visible(decode_png(read_file(pages[row].picture), 0, 0)), 0);
    if (pages[row].read)
        expect_json(get(admin, pages[row].read), pages[row].answer);
}

TEST(the_walkthrough_ends_in_a_fogged_minimap)
{
    need_program("jq");
    setenv("CHUNKMAP_TOKEN", ADMIN_TOKEN, true);
    struct daemon *daemon = serve("--private");
    run_script(script_of(read_file(SOURCE_FOLDER "/docs/own-game.md").data), daemon);

    /* Ann is in the middle, at 40, 8, and a unit is two pixels. */
    struct image shown = decode_png(read_file("minimap.png"), -128, -128);
    pixel grass = RGB(40, 140, 60);
    expect_color(shown, 2 * (1 - 40), 0, grass);
    expect_color(shown, 2 * (63 - 40), 12, grass);
    expect_color(shown, 2 * (65 - 40), 12, 0);
    expect_color(shown, 2 * (56 - 40) + 6, 0, RGB(255, 0, 0));
    expect_color(shown, 2 * (80 - 40) + 6, 0, 0);
    expect_status(get(daemon->admin, "/maps/match-1/info"), 404);
}
