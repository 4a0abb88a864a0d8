/* Real Bedrock worlds, against the answers of a separate reader. */
#include "core/source/backups/archive.h"
#include "core/source/bedrock/world.h"
#include "core/source/leveldb/cursor.h"
#include "tests/support/games/game_worlds.h"
#include "tests/support/store/stores.h"

#include <unistd.h>
#include <zlib.h>

static const struct sample {
    const char *name, *world;
} samples[] = {{"1.2-legacy", ""},
               {"1.12-flat", ".mcworld"},
               {"1.16-coast", ""},
               {"1.21-server", "/worlds/Bedrock level"},
               {"26.0-forest", ".mcworld"}};

enum {
    FIELDS_MAX = 10
};

static const char *world_of(const struct sample *sample)
{
    return real_data(text("bedrock/%s%s", sample->name, sample->world));
}

static char *answers_of(const struct sample *sample)
{
    return text("%s", run_shell(text("gzip -dc '%s'",
                                     real_data(text("bedrock/%s.answers.tsv.gz", sample->name))))
                          .output);
}

/* Finds the next row of a kind. */
static bool next_row(char **rest, const char *kind, char *fields[FIELDS_MAX])
{
    for (char *line; (line = strsep(rest, "\n"));) {
        for (int i = 0; i < FIELDS_MAX; i++)
            fields[i] = strsep(&line, "\t");
        if (text_equal(fields[0], kind))
            return true;
    }
    return false;
}

static int number(const char *field)
{
    return (int)strtol(field, NULL, 10);
}

static struct source open_source(const struct sample *sample, const char *ending)
{
    struct source source = {0};
    source_set_path(&source, text("%s%s", world_of(sample), ending));
    return source;
}

TEST_ROWS(every_key_and_value_is_read, COUNT(samples))
{
    struct source source = open_source(&samples[row], "");
    struct fault err;
    struct snapshot *snapshot = snapshot_new(text("%s/db", source.path), &err);
    expect(snapshot, "%s", err.message);
    struct cursor *cursor = cursor_new(snapshot);
    uLong count = 0, crc = 0;
    for (const struct entry *entry = cursor_seek(cursor, (struct slice){0}); entry;
         entry = cursor_next(cursor), count++)
        crc = crc32(crc32(crc, entry->key.start, entry->key.size), entry->value.start,
                    entry->value.size);
    expect_contains(answers_of(&samples[row]), text("\nkeys\t%lu\t%08lx\n", count, crc));
    cursor_free(cursor);
    snapshot_release(snapshot);
    source_clear(&source);
    archives_discard();
}

static const char *java_biome(const char *table, const char *id)
{
    char *rest = text("%s", table), *fields[FIELDS_MAX];
    return next_row(&rest, id, fields) ? fields[2] : "";
}

TEST_ROWS(every_column_agrees, COUNT(samples))
{
    struct source sources[] = {open_source(&samples[row], ""),
                               open_source(&samples[row], "#nether"),
                               open_source(&samples[row], "#end")};
    const char *biomes = read_file(real_data("bedrock/biomes.tsv")).data;
    char *rest = answers_of(&samples[row]), *fields[FIELDS_MAX];
    int count = 0;
    while (next_row(&rest, "column", fields)) {
        if (count++ % test_size(23, 1))
            continue;
        struct top_block top = {0};
        struct fault err;
        expect(bedrock_world.read_column(&sources[number(fields[1])], number(fields[2]),
                                         -number(fields[3]) - 1, &top, &err),
               "%s", err.message);
        const char *block = text_equal(fields[6], "?")     ? fields[5]
                            : text_equal(fields[6], "air") ? "item_frame"
                                                           : fields[6];
        expect(top.has_block && top.height == number(fields[4]) && text_equal(top.block, block) &&
                   text_equal(top.biome, java_biome(biomes, fields[7])),
               "%s,%s in %s is %s at %d in %s, not %s at %s in %s", fields[2], fields[3], fields[1],
               top.block, top.height, top.biome, block, fields[4], fields[7]);
    }
    ck_assert_int_gt(count, 4000);
    for (size_t i = 0; i < COUNT(sources); i++)
        source_clear(&sources[i]);
    archives_discard();
}

/* Many chunks of the skyblock map are empty. */
TEST_ROWS(every_finished_chunk_is_drawn, COUNT(samples))
{
    struct daemon *daemon = serve(world_of(&samples[row]), "--flat");
    char *rest = answers_of(&samples[row]), *fields[FIELDS_MAX];
    if (text_equal(samples[row].name, "1.21-server"))
        expect_json(get(daemon->admin, "/players"),
                    "{'players':[{'name':'player 1'},{'name':'player 2'}]}");
    else
        while (next_row(&rest, "chunks", fields)) {
            struct reply info =
                get(daemon->admin, text("/maps/%s/info", number(fields[1]) ? "end" : "main"));
            expect_contains(info.body.data,
                            text("\"chunks\":%d,", number(fields[3]) + number(fields[4])));
        }
}

/* The log is cut back, and then grows again as it did in real play. */
TEST(replayed_play_ends_as_the_whole_world_does)
{
    const struct sample *sample = &samples[COUNT(samples) - 1];
    struct source source = open_source(sample, "");
    run_shell(text("cp -r '%s' world", source.path));
    source_clear(&source);
    archives_discard();
    struct daemon *daemon = serve("world", "--flat", "--unfinished");
    struct image whole = overview_of(get(daemon->admin, "/overview"));
    stop(daemon);
    remove_store(STORE);

    const char *path = "world/db/000004.log";
    struct bytes log = read_file(path);
    char *rest = answers_of(sample), *fields[FIELDS_MAX];
    write_file(path, bytes_of(""));
    daemon = serve("world", "--flat", "--unfinished");
    size_t written = 0;
    for (int batch = 0; next_row(&rest, "batch", fields); batch++) {
        size_t end = number(fields[2]);
        if (batch % test_size(9, 1) && end < log.size)
            continue;
        FILE *file = must(fopen(path, "ae"));
        written += fwrite(log.data + written, 1, end - written, file);
        fclose(file);
        while (!json_matches(layer_info(daemon->admin, "world"), text("{'chunks':%s}", fields[4])))
            usleep(10 * POLL_MICROSECONDS);
    }
    let_daemon_look(daemon);
    expect_same_image(overview_of(get(daemon->admin, "/overview")), whole, "the followed map");
}
