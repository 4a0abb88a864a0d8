#include "tests/support/metrics.h"

double metric(struct daemon *daemon, const char *series)
{
    const char *page = expect_status(get(daemon->admin, "/metrics"), 200).body.data;
    const char *start = text("\nchunkmap_%s ", series), *line = strstr(page, start);
    expect(line, "there is no series %s", series);
    return strtod(line + strlen(start), NULL);
}
