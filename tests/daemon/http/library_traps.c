/* Where SQLite, libpng and jansson do something else than one expects. Their traps in syncing,
 * checkpoints, locks and file names are in crashes.c, storage_faults.c and backup.c. */
#include "tests/support/api.h"
#include "tests/support/config.h"
#include "tests/support/games/png_files.h"
#include "tests/support/store/stores.h"

#include <endian.h>
#include <zlib.h>

/* Out there, the R*Tree's 32-bit floats are 2 apart. */
TEST(an_area_is_exact_where_the_index_of_markers_is_not)
{
    struct daemon *daemon = serve();
    expect_status(post(daemon->admin, "/markers",
                       json("[{'id':'a','x':30000000.25,'y':-30000000.25},"
                            " {'id':'b','x':30000000.75,'y':-30000000.25}]")),
                  200);
    expect_json(get(daemon->guest, "/markers?area=30000000.2,-30000000.3,30000000.3,-30000000.2"),
                "{'markers':[{'id':'a'}]}");
    expect_json(get(daemon->guest, "/markers?area=30000000.3,-30000000.3,30000000.7,-30000000.2"),
                "{'markers':[]}");
}

/* A table without row ids would give each of these a 16 KiB overflow page. */
TEST(a_page_takes_little_more_room_than_its_bytes)
{
    stop(serve());
    size_t empty_store = file_size(STORE);
    struct daemon *daemon = serve();
    enum {
        PAGES = 1024
    };
    struct chunk *chunks = scratch(PAGES * sizeof *chunks);
    for (int i = 0; i < PAGES; i++)
        chunks[i] = speckled(i % 32 * 4, i / 32 * 4, 1);
    write_chunks(daemon, "world", (struct chunks){chunks, PAGES});
    stop(daemon);
    size_t bytes = sql_run_on(STORE, "SELECT sum(length(data)) FROM contents");
    ck_assert_uint_le(file_size(STORE) - empty_store, bytes * 3 / 2);
}

/* An I/O error in a mapped file is a signal. */
TEST(the_store_is_not_mapped_into_memory)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
    expect_chunk(daemon->guest, "world", plain(0, 0, RED));
    FILE *maps = must(fopen(text("/proc/%d/maps", daemon->process.pid), "r"));
    bool has_index = false;
    for (char line[4096]; fgets(line, sizeof line, maps);) {
        expect(!strstr(line, STORE "\n"), "the store is mapped: %s", line);
        has_index |= strstr(line, STORE "-shm") != NULL;
    }
    fclose(maps);
    ck_assert(has_index);
}

static const uint32_t claimed_sides[] = {32768, 65536, 0x7fffffff};

/* 32768 x 32768 x 4 is 0 in 32 bits. */
TEST_ROWS(a_tiny_png_that_claims_to_be_huge_is_refused, COUNT(claimed_sides))
{
    enum {
        HEADER_TYPE = 12,
        HEADER_SIDES = 16,
        HEADER_CRC = 29
    };
    write_picture("huge.png", (struct area){0, 0, 4, 4}, 1);
    struct bytes png = read_file("huge.png");
    uint32_t sides[] = {htobe32(claimed_sides[row]), htobe32(claimed_sides[row])};
    memcpy(png.data + HEADER_SIDES, sides, sizeof sides);
    uint32_t crc = htobe32(crc32(0, (Bytef *)png.data + HEADER_TYPE, HEADER_CRC - HEADER_TYPE));
    memcpy(png.data + HEADER_CRC, &crc, sizeof crc);
    write_file("huge.png", png);

    expect_contains(run_chunkmap(1, "import", "huge.png", "--db", STORE).log,
                    row ? "limit for a side is 32768" : "not a sound PNG");
    expect_only(serve()->guest, "world", NO_CHUNKS);
}

/* Decoders forgive a missing end, so look. */
TEST(a_picture_ends_with_its_closing_chunk)
{
    static const char end[] = "\0\0\0\0IEND\xae\x42\x60\x82";
    struct bytes png = expect_status(get(serve()->guest, "/tiles/0/0/0"), 200).body;
    ck_assert_mem_eq(png.data + png.size - (sizeof end - 1), end, sizeof end - 1);
}

TEST(a_number_is_the_same_with_or_without_a_decimal_point)
{
    struct daemon *daemon = serve_config("{'workers':2.0,'maps':[{'id':'main','scale':2}]}");
    expect_json(get(daemon->guest, "/info"), "{'scale':2}");
    expect_status(put(daemon->admin, "/markers/a", json("{'x':5,'y':5.0,'shape':{'circle':2e0}}")),
                  201);
    expect_json(get(daemon->guest, "/markers?area=6,5,7,6"), "{'markers':[{'x':5,'y':5}]}");
    expect_status(get(grant(daemon, "'role':'read','layers':['a'],'expires_in':600.0"),
                      "/tiles/0/0/0?layers=a"),
                  200);
}

TEST(a_whole_number_is_not_made_by_truncating)
{
    static const char *const counts[] = {"2.5", "4294967298"};
    for (size_t i = 0; i < COUNT(counts); i++) {
        write_config(text("{'workers':%s}", counts[i]));
        expect_contains(run_chunkmap(1, "check", "--config", CONFIG).log, "workers");
    }
}

/* jansson makes no value of either, which would leave the reply without a body. */
TEST(bad_utf_8_and_non_numbers_get_a_proper_error)
{
    static const char *const paths[] = {
        "/%ff",
        "/maps/%ff/info",
        "/markers/%ff",
        "/tiles/%ff/0/0",
        "/tiles/0/0/0?layers=%c3",
        "/tiles/0/0/0?fog=%ff",
        "/markers?from=nan,0",
        "/markers?from=1e999,0",
        "/overview?area=-inf,0,inf,1",
        "/cover?x=nan&y=0&span=1&width=1&height=1",
    };
    struct daemon *daemon = serve();
    for (size_t i = 0; i < COUNT(paths); i++) {
        struct reply reply = get(daemon->admin, paths[i]);
        expect_problem(reply, reply.status == 404 ? 404 : 400, "");
    }
    expect_status(put(daemon->admin, "/markers/a", json("{'x':0,'y':0}")), 201);
    struct reply far = get(daemon->guest, "/markers?from=1.7e308,1.7e308");
    if (far.status == 200)
        expect_contains(far.body.data, "\"distance\"");
    else
        expect_problem(far, far.status == 422 ? 422 : 400, "from");
}
