#include "core/source/blocks/dimension.h"

#include <unistd.h>

static const struct {
    const char *ending, *title, *name;
} dimensions[] = {{"", "Overworld", "minecraft:overworld"},
                  {"#nether", "the Nether", "minecraft:the_nether"},
                  {"#end", "the End", "minecraft:the_end"}};

/* A folder that really has such a name is a world of its own. */
enum dimension_id dimension_of_path(const char *path)
{
    enum dimension_id dimension = DIMENSION_END;
    while (!text_has_ending(path, dimensions[dimension].ending))
        dimension--;
    return dimension && access(path, F_OK) != 0 ? dimension : DIMENSION_OVERWORLD;
}

char *world_of_path(const char *path)
{
    size_t length = strlen(path) - strlen(dimensions[dimension_of_path(path)].ending);
    return must(strndup(path, length));
}

const char *dimension_name(enum dimension_id dimension)
{
    return dimensions[dimension].name;
}

char *dimension_name_of_path(const char *path)
{
    return text_copy(dimension_name(dimension_of_path(path)));
}

void companion_add_dimension(companion_list *companions, const char *world,
                             enum dimension_id dimension)
{
    const char *ending = dimensions[dimension].ending;
    *list_add(companions) =
        (struct companion){name_of(ending + 1), text_copy(dimensions[dimension].title),
                           text_format("%s%s", world, ending)};
}
