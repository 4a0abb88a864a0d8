/* The files of every claim plugin. The first byte of an input chooses the file that it replaces. */
#include "core/source/claims/claims.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/games/plugins.h"

enum {
    AREAS = PLUGIN_FILES
};

static struct plugin_file files[PLUGIN_FILES + 1];

static void seed_file(char choice, struct bytes content)
{
    struct buffer input = {0};
    buffer_append(&input, &choice, 1);
    buffer_append(&input, content.data, content.size);
    seed(bytes_from(&input));
}

void fuzz_begin(void)
{
    memcpy(files, plugin_files(), PLUGIN_FILES * sizeof *files);
    files[AREAS] = (struct plugin_file){"areas.dat", areas_file(false)};
    for (size_t i = 0; i < COUNT(files); i++) {
        write_file(files[i].path, files[i].content);
        seed_file((char)i, files[i].content);
    }
    seed_file(AREAS, areas_file(true));
}

static void read_claims(void)
{
    char *server = path_resolve("."), *world = path_join(server, "world");
    struct source source = {.path = world, .layer = name_of(WORLD_LAYER)};
    struct survey survey = {0};
    claims_survey_minecraft(
        &source, &(struct dimension_home){"minecraft:overworld", world, world, world}, &survey);
    claims_survey_luanti(&source, server, -100, 100, &survey);
    list_each (part, &survey.parts) {
        struct sink sink = {0};
        struct fault err;
        require(part->read(&source, part, &sink, &err));
        sink_clear(&sink);
    }
    survey_clear(&survey);
    free(world);
    free(server);
}

void fuzz(struct bytes input)
{
    if (!input.size)
        return;
    const struct plugin_file *file = &files[(unsigned char)input.data[0] % COUNT(files)];
    put_file(file->path, (struct bytes){input.data + 1, input.size - 1});
    read_claims();
    put_file(file->path, file->content);
}
