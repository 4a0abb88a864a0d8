/* The input is a mod's Lua. If it has form feeds, they also part the states, model and parent model
 * of a block in a jar. */
#include "core/source/textures/gather.h"
#include "core/source/textures/lua_nodes.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/games/jars.h"

static struct bytes png;

void fuzz_begin(void)
{
    png = texture(RED, FOG);
    write_file("a/textures/a_b.png", png);
    seed(bytes_of("--[=[ ]] ]=] core.register_node(':a:b', {drawtype = \"plantlike\", -- c\n"
                  "tiles = {{name = '(a_b.png^c.png)'}}, text = [[\\]] .. '\\''})"));
    seed(bytes_of("{\"variants\":{\"axis=y\":[{\"model\":\"a:b\"}]}}\f"
                  "{\"parent\":\"c\",\"textures\":{\"all\":{\"sprite\":\"a:b\"}}}\f"
                  "{\"elements\":[{\"from\":[0,0,0],\"to\":[1,1,1],"
                  "\"faces\":{\"up\":{\"texture\":\"#all\",\"tintindex\":0}}}]}"));
    seed(bytes_of("{\"multipart\":[{\"apply\":{\"model\":\"c\"}}]}\f\f"
                  "{\"textures\":{\"cross\":\"a:b\"}}"));
}

static struct bytes next_file(char **rest)
{
    char *start = *rest ? strsep(rest, "\f") : "";
    return (struct bytes){start, strlen(start)};
}

void fuzz(struct bytes input)
{
    lua_node_list nodes = {0};
    lua_nodes_find(input.data, &nodes);
    lua_nodes_clear(&nodes);
    if (!strchr(input.data, '\f'))
        return;
    put_file("a/init.lua", input);
    char *rest = input.data;
    struct bytes states = next_file(&rest), model = next_file(&rest), parent = next_file(&rest);
    WRITE_JAR("a/a.jar", {"assets/a/blockstates/b.json", states}, {"assets/a/models/b.json", model},
              {"assets/minecraft/models/c.json", parent}, {"assets/a/textures/b.png", png});
    struct swatches swatches = {0};
    struct fault err;
    require(swatches_gather(&swatches, (char *[]){"a"}, 1, &err));
    char *lines = swatches_text(&swatches);
    struct colors *colors = colors_new();
    text_list warnings = {0};
    colors_add_text(colors, lines, "", &warnings);
    require(!warnings.count);
    colors_free(colors);
    free(lines);
    swatches_clear(&swatches);
}
