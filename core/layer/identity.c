#include "core/layer/identity.h"

#include "core/base/calendar.h"
#include "core/base/text.h"

enum {
    FIRST_MINUTES = 600
};

/* A backup has lost some of the world's time, and a new world nearly all of it. */
static bool has_begun_again(int64_t before, int64_t now)
{
    return (now < DAY_SECONDS && now < before / 10) || (now < FIRST_MINUTES && now < before / 2);
}

enum kinship identity_compare(const struct identity *before, const struct identity *now)
{
    if (before->id[0] && now->id[0] && !text_equal(before->id, now->id))
        return WORLD_IS_OTHER;
    if ((before->id[0] && !now->id[0]) || (before->clock && !now->clock))
        return WORLD_IS_UNIDENTIFIED;
    if (has_begun_again(before->clock, now->clock))
        return WORLD_IS_OTHER;
    return now->clock < before->clock ? WORLD_IS_EARLIER : WORLD_IS_SAME;
}
