/* The manual's curl lines work as they are written. */
#include "tests/support/daemon.h"

#define OPENING "```sh\n"
#define USUAL_ORIGIN "http://127.0.0.1:8190"

static const char *const pages[] = {"README.md", "docs/api.md", "docs/access.md", "docs/clients.md",
                                    "docs/history.md"};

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

TEST_ROWS(every_curl_line_succeeds, sizeof pages / sizeof *pages)
{
    char *script = script_of(read_file(text(SOURCE_FOLDER "/%s", pages[row])).data);
    expect_contains(script, "curl ");
    setenv("CHUNKMAP_TOKEN", "secret", true);
    struct daemon *daemon = await_ready(launch("--db", STORE));
    run_shell(text("curl() { command curl -q --noproxy '*' -sS --fail-with-body \"$@\"; }\n%s",
                   aimed_at(script, daemon->origin)));
}
