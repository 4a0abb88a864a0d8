/* A date or a time, as `at` and --moment take it. */
#include "core/base/calendar.h"
#include "core/source/backups/backups.h"
#include "tests/fuzz/fuzz.h"

void fuzz_begin(void)
{
    seed(bytes_of("2024-02-29"));
    seed(bytes_of("2030-01-31T18:00:00Z"));
    seed(bytes_of("1969-12-31 23:59:60.25-05:30"));
}

/* Whatever is taken means the same once it is written out in UTC. */
void fuzz(struct bytes input)
{
    int64_t named;
    require(!time_in_name(input.data, &named) || named > 0);
    struct fault err;
    int64_t seconds, again;
    struct tm parts;
    char written[32];
    if (!calendar_parse(input.data, 0, &seconds, &err))
        return;
    require(gmtime_r(&(time_t){seconds}, &parts));
    /* Only a zone's offset leads to a year that has other than four digits. */
    require(parts.tm_year + 1900 >= -1 && parts.tm_year + 1900 <= 10000);
    if (strftime(written, sizeof written, "%Y-%m-%dT%TZ", &parts) == strlen("2030-01-31T18:00:00Z"))
        require(calendar_parse(written, 0, &again, &err) && again == seconds);
}
