#include "core/base/calendar.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

/* A URL's query turns an unescaped + into a space. */
static bool parse_offset(const char *text, long *offset)
{
    struct tm zone = {0};
    char signed_text[sizeof "+00:00"];
    if (strcasecmp(text, "Z") == 0)
        text = "+00:00";
    if (!*text || !strchr("+- ", *text) || strlen(text) >= sizeof signed_text)
        return false;
    snprintf(signed_text, sizeof signed_text, "+%s", text + 1);
    const char *end = strptime(signed_text, "%z", &zone);
    *offset = *text == '-' ? -zone.tm_gmtoff : zone.tm_gmtoff;
    return end && !*end;
}

bool calendar_parse(const char *text, int time_of_day, int64_t *seconds, struct fault *err)
{
    struct tm parts = {0};
    long offset = -time_of_day;
    const char *rest = strspn(text, "0123456789") == 4 ? strptime(text, "%Y-%m-%d", &parts) : NULL;
    if (rest && *rest) {
        rest = strchr("Tt ", *rest) ? strptime(rest + 1, "%H:%M:%S", &parts) : NULL;
        if (rest && *rest == '.')
            rest += 1 + strspn(rest + 1, "0123456789");
        rest = rest && parse_offset(rest, &offset) ? "" : NULL;
    }
    struct tm date = {.tm_year = parts.tm_year, .tm_mon = parts.tm_mon, .tm_mday = parts.tm_mday};
    *seconds = timegm(&date) + parts.tm_hour * 3600 + parts.tm_min * 60 + parts.tm_sec - offset;
    /* timegm() turns 30 February into March. */
    return (rest && date.tm_mday == parts.tm_mday) ||
           fail(err, FAULT_INVALID,
                "\"%.40s\" is not a date like 2030-01-31, or a time with its zone like "
                "2030-01-31T18:00:00Z",
                text);
}
