#include "server/games/sighting.h"

#include <ctype.h>
#include <stdio.h>

void sighting_set_name(struct sighting *sighting, const char *name, size_t size)
{
    char *mended = must(strndup(name, size));
    text_mend_utf8(mended);
    for (char *c = mended; *c; c++)
        if (iscntrl((unsigned char)*c))
            *c = ' ';
    char *shortened = text_shorten(mended, PLAYER_TITLE_MAX);
    snprintf(sighting->name, sizeof sighting->name, "%s", shortened);
    free(shortened);
    free(mended);
}
