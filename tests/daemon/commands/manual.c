/* The man page keeps up with --help. */
#include "tests/support/process.h"

#define COMMAND_LINE "  chunkmap "

/* Without the backslashes that roff wants before hyphens. */
static const char *read_manual(void)
{
    char *page = read_file(SOURCE_FOLDER "/deploy/chunkmap.1").data, *end = page;
    for (const char *c = page; *c; c++)
        if (!text_starts_with(c, "\\-"))
            *end++ = *c;
    *end = '\0';
    return page;
}

static void expect_entry(const char *page, const char *start)
{
    const char *name = text("%.*s", (int)strcspn(start, " "), start);
    expect(strstr(page, text(".TP\n.B %s\n", name)) || strstr(page, text(".TP\n.BI %s ", name)),
           "deploy/chunkmap.1 has no entry for %s", name);
}

TEST(every_command_and_flag_has_an_entry)
{
    const char *page = read_manual();
    char *help = text("%s", run_chunkmap(0, "--help").output);
    int commands = 0, flags = 0;
    for (const char *line; (line = strsep(&help, "\n"));)
        if (text_starts_with(line, COMMAND_LINE)) {
            expect_entry(page, line + strlen(COMMAND_LINE));
            commands++;
        } else if (text_starts_with(line, "  --")) {
            expect_entry(page, line + 2);
            flags++;
        }
    expect(commands && flags, "the layout of --help has changed");
}
