/* Limits at their default sizes, under a cap on memory. Those on single values are tested with
 * their routes. */
#include "tests/support/api.h"
#include "tests/support/config.h"
#include "tests/support/sockets.h"
#include "tests/support/usage.h"

#include <sqlite3.h>
#include <unistd.h>
#include <zlib.h>

enum {
    RECORD_BYTES = 8 + 512
};

TEST(a_body_past_its_limit_is_refused_before_it_is_sent)
{
    struct daemon *daemon = cap_memory(serve(), 8);
    expect_problem(offer_body(dial(daemon), "/chunks", 32 * MIB + 1), 413, "32 MiB");
    expect_problem(offer_body(dial(daemon), "/chunks", INT64_MAX), 413, "chunk batch");
    expect_problem(offer_body(dial(daemon), "/markers", MIB + 1), 413, "JSON body");
    expect_problem(offer_body(dial(daemon), "/invalidate", MIB), 413, "does not take");
    expect_status(offer_body(dial(daemon), "/markers", MIB), 100);
}

TEST(a_body_of_untold_size_is_not_kept_past_its_limit)
{
    struct request flood = {"POST", "/markers", bytes_repeated(' ', 64 * MIB),
                            .headers = {"Transfer-Encoding: chunked"}};
    expect_problem(ask(cap_memory(serve(), 8)->admin, flood), 413, "1 MiB");
}

/* The library would go on reading it for ever. */
TEST(a_body_without_end_is_cut_off)
{
    struct daemon *daemon = cap_memory(serve(), 8);
    int client = send_head(dial(daemon), "GET", "/info", "Transfer-Encoding: chunked\r\n");
    struct bytes piece = bytes_of(text("10000\r\n%s\r\n", bytes_repeated('x', 0x10000).data));
    for (int i = 0; i < 100; i++)
        send_bytes(client, piece);
    expect_status(get(daemon->guest, "/health"), 200);
    micros patience = clock_now() + CUT_OFF_PATIENCE;
    while (!is_cut(client, 10) && write(client, piece.data, piece.size) > 0)
        expect(clock_now() < patience, "the body is still being read");
}

static const char *repeated(const char *piece, int times)
{
    struct buffer all = {0};
    while (times--)
        buffer_append_text(&all, piece);
    return bytes_from(&all).data;
}

TEST(broken_and_countless_headers_are_refused)
{
    const struct {
        const char *headers;
        int status;
    } cases[] = {
        {repeated("A: 1\r\n", 1000), 431},
        {"Content-Length: many\r\n", 400},
        {"Content-Length: 99999999999999999999999\r\n", http_library_is_0_9() ? 413 : 400},
        {"Transfer-Encoding: chunked\r\n\r\nnot a size\r\n", 400},
    };
    struct daemon *daemon = cap_memory(serve(), 8);
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct reply reply = read_head(send_head(dial(daemon), "GET", "/info", cases[i].headers));
        expect(reply.status == cases[i].status, "%.40s gave %d", cases[i].headers, reply.status);
    }
}

TEST(long_urls_and_headers_are_refused)
{
    struct daemon *daemon = cap_memory(serve(), 8);
    const char *filling = bytes_repeated('x', 20000).data;
    expect_status(read_reply(send_get(dial(daemon), text("/%s", filling))), 414);
    expect_status(read_reply(send_head(dial(daemon), "GET", "/", text("A: %s\r\n", filling))), 431);
    expect_status(get(daemon->guest, text("/info?%.8000s", filling)), 200);
}

/* Side by side they share pages. Scattered, each has its own at most levels. */
TEST_ROWS(a_batch_at_its_limit_fits_in_memory, 2)
{
    size_t count = row ? (size_t)test_size(1500, 32 * MIB / RECORD_BYTES) : 32 * MIB / RECORD_BYTES;
    struct bytes batch = bytes_repeated('x', count * RECORD_BYTES);
    int32_t stride = row ? 8000 : 1;
    for (size_t i = 0; i < count; i++)
        memcpy(batch.data + i * RECORD_BYTES,
               (int32_t[]){(int32_t)(i % 256) * stride, (int32_t)(i / 256) * stride}, 8);
    struct daemon *daemon = row ? serve_config("{'limits':{'batch_pages':1e6}}") : serve();
    expect_json(post(cap_memory(daemon, 128)->admin, "/chunks", batch),
                text("{'changed':%zu}", count));
}

static struct bytes json_list(const char *start, const char *item, const char *end)
{
    struct buffer list = {0};
    buffer_append_text(&list, start);
    for (int i = 0; list.size < MIB - 100; i++) {
        buffer_append_text(&list, i ? "," : "");
        for (const char *c = item; *c; c++)
            *c == '#' ? buffer_printf(&list, "%d", i) : buffer_append(&list, c, 1);
    }
    buffer_append_text(&list, end);
    return json(bytes_from(&list).data);
}

TEST(json_at_its_limit_fits_in_memory)
{
    struct client *admin =
        cap_memory(serve_config("{'limits':{'batch_markers':50000}}"), 128)->admin;
    expect_problem(post(admin, "/markers", json_list("[", "{}", "]")), 422, "batch_markers");
    expect_problem(post(admin, "/markers", bytes_repeated('[', MIB)), 400, "depth");
    expect_problem(put(admin, "/markers/a", json_list("{'x':0,'y':0,'data':{", "'#':{}", "}}")),
                   422, "4096");
    expect_json(post(admin, "/markers", json_list("[", "{'id':'#','x':#,'y':0}", "]")), "{}");
    json_t *page = json_of(get(admin, "/markers?limit=10000&from=0,0"));
    ck_assert_uint_eq(json_array_size(json_object_get(page, "markers")), 10000);
}

TEST(the_largest_pictures_fit_in_memory)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world,a", CHUNKS(speckled(0, 0, 1), speckled(254, 254, 1)));
    cap_memory(daemon, 224);
    /* A slow machine may miss the deadline for drawing. The next request joins the same render. */
    struct reply reply;
    while ((reply = get(daemon->admin, "/overview?max=4096&layers=world,a&fog=soft")).status == 503)
        expect_busy(reply, "not drawn within");
    expect_header(reply, "X-Map-Level", "0");
    expect_status(get(daemon->admin, "/view?x=2000&y=2000&span=2048&width=2048&height=2048"
                                     "&rotation=45&layers=world,a&fog=soft"),
                  200);
}

TEST(the_pool_keeps_to_its_size)
{
    struct daemon *daemon = serve("--pool-mb", "2");
    write_chunks(daemon, "world", speckled_block((struct area){0, 0, 16, 16}, 1));
    cap_memory(daemon, 16);
    for (int i = 0; i < 200; i++)
        expect_status(get(daemon->admin, text("/tiles/0/0/0?layers=world,absent%d", i)), 200);
}

/* A stream that inflates to 128 MiB of zeros. `window` is zlib's, which chooses the framing. */
static void append_bomb(struct buffer *file, int window)
{
    z_stream stream = {0};
    unsigned char *zeros = scratch(MIB);
    ck_assert_int_eq(deflateInit2(&stream, 1, Z_DEFLATED, window, 8, Z_RLE), Z_OK);
    stream.next_out = buffer_reserve(file, MIB);
    stream.avail_out = MIB;
    for (int left = 128; left--;) {
        stream.next_in = zeros;
        stream.avail_in = MIB;
        deflate(&stream, left ? Z_NO_FLUSH : Z_FINISH);
    }
    file->size += stream.total_out;
    deflateEnd(&stream);
}

static const char *import_capped(int status, const char *source)
{
    cap_commands(64);
    return run_chunkmap(status, "import", source, "--db", STORE).log;
}

TEST(a_region_that_inflates_too_far_is_refused)
{
    struct buffer file = {0};
    buffer_append(&file, &(int32_t){1}, sizeof(int32_t));
    append_bomb(&file, 16 + MAX_WBITS);
    write_file("save/Player/7/r.0.0.7rm", bytes_from(&file));
    expect_contains(import_capped(1, "save"), "does not inflate to 524288 bytes");
}

static void append_png_chunk(struct buffer *file, const char *type, const void *data, size_t size)
{
    buffer_append(file, &(uint32_t){htobe32(size)}, 4);
    buffer_append(file, type, 4);
    buffer_append(file, data, size);
    uint32_t crc = crc32(0, file->bytes + file->size - size - 4, size + 4);
    buffer_append(file, &(uint32_t){htobe32(crc)}, 4);
}

/* 8-bit RGBA, whose text and pixels are both bombs. */
static void write_png_bomb(uint32_t width, uint32_t height)
{
    struct buffer file = {0}, bomb = {0};
    buffer_append(&file, "\x89PNG\r\n\x1a\n", 8);
    append_png_chunk(&file, "IHDR", (uint32_t[]){htobe32(width), htobe32(height), 0x0608, 0}, 13);
    buffer_append(&bomb, "k\0\0", 3);
    append_bomb(&bomb, MAX_WBITS);
    append_png_chunk(&file, "zTXt", bomb.bytes, bomb.size);
    append_png_chunk(&file, "IDAT", bomb.bytes + 3, bomb.size - 3);
    append_png_chunk(&file, "IEND", "", 0);
    write_file("level.png", bytes_from(&file));
    buffer_clear(&bomb);
}

TEST_ROWS(a_picture_costs_no_more_than_a_strip_of_it, 3)
{
    static const struct {
        uint32_t side;
        int status;
        const char *log;
    } cases[] = {{16, 0, ""}, {32768, 1, "not a sound PNG"}, {INT32_MAX, 1, "32768"}};
    write_png_bomb(cases[row].side, cases[row].side);
    expect_contains(import_capped(cases[row].status, "level.png"), cases[row].log);
}

TEST(xml_entities_do_not_expand_without_end)
{
    struct buffer xml = {0};
    buffer_append_text(&xml, "<!DOCTYPE p [<!ENTITY e0 'ha'>");
    for (int i = 1; i <= 40; i++)
        buffer_printf(&xml, "<!ENTITY e%d '&e%d;&e%d;'>", i, i - 1, i - 1);
    buffer_append_text(&xml, "]><p><player id='7' playername='&e40;'/></p>");
    write_file("save/players.xml", bytes_from(&xml));
    expect_contains(import_capped(1, "save"), "entities");
}

TEST(xml_does_not_nest_without_end)
{
    struct buffer xml = {0};
    while (xml.size < 15 * MIB)
        buffer_append_text(&xml, "<a>");
    write_file("save/players.xml", bytes_from(&xml));
    expect_contains(import_capped(1, "save"), "nested");
}

TEST(a_view_without_end_is_refused)
{
    sqlite3 *db;
    sqlite3_open("table.db", &db);
    ck_assert_int_eq(sqlite3_exec(db,
                                  "CREATE VIEW chunks AS WITH RECURSIVE n(x) AS"
                                  " (SELECT 0 UNION ALL SELECT x FROM n)"
                                  " SELECT x, x AS y, NULL AS colors FROM n",
                                  NULL, NULL, NULL),
                     SQLITE_OK);
    sqlite3_close(db);
    expect_contains(import_capped(1, "table.db"), "recursive");
}

/* With more parameters than its own memory holds, 0.9 would leak the request unanswered. */
TEST(a_query_of_thousands_of_parameters_is_answered)
{
    struct daemon *daemon = serve();
    struct bytes query = bytes_repeated('&', 7000);
    struct reply empty = get(daemon->guest, text("/info?%s", query.data));
    for (size_t i = 0; i < query.size; i += 2)
        query.data[i] = 'a';
    struct reply named = get(daemon->guest, text("/info?%s", query.data));
    if (http_library_is_0_9()) {
        expect_status(empty, 200);
        expect_problem(named, 422, "48 query parameters");
    } else {
        expect_status(empty, 431);
        expect_status(named, 431);
    }
}
