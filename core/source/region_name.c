#include "core/source/region_name.h"

#include "core/base/text.h"

bool region_name_parse(const char *name, const char *start, const char *ending, int32_t limit,
                       int32_t place[2])
{
    char *copy = text_copy(name), *rest = copy, *fields[4];
    for (size_t i = 0; i < COUNT(fields); i++)
        fields[i] = strsep(&rest, ".");
    bool ok = fields[3] && !rest && strcasecmp(fields[0], start) == 0 &&
              strcasecmp(fields[3], ending) == 0;
    for (int i = 0; ok && i < 2; i++) {
        int64_t number;
        ok = text_to_integer(fields[1 + i], &number) && number >= -limit && number < limit;
        place[i] = (int32_t)number;
    }
    free(copy);
    return ok;
}
