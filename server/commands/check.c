#include "server/commands/commands.h"

#include <stdio.h>

/* Loading the settings has done the checking. */
bool check(const struct options *options, struct settings *settings, struct fault *err)
{
    (void)options, (void)err;
    list_each (map, &settings->maps) {
        printf("map %s\n", map->id.text);
        list_each (source, &map->sources)
            printf("  layer %s: %s\n", source->layer.text, source->path);
    }
    puts("no mistakes found");
    return true;
}
