#include "tests/support/api.h"

#define RED_BODY rgb555_body(plain(0, 0, RED))

TEST(a_chunk_comes_back_in_either_format)
{
    struct daemon *daemon = serve();
    struct chunk chunk = speckled(-3, 7, 1);
    expect_json(put(daemon->admin, "/chunks/-3/7", rgb555_body(chunk)),
                "{'written':1,'changed':1}");

    expect_only(daemon->guest, "world", CHUNKS(chunk));
    ck_assert(bytes_equal(get(daemon->guest, "/chunks/-3/7").body, rgb555_body(chunk)));
    ck_assert(
        bytes_equal(get(daemon->guest, "/chunks/-3/7?format=rgb555").body, rgb555_body(chunk)));
    expect_no_chunk(daemon->guest, "world", -3, 8);
}

TEST(writing_equal_colours_changes_nothing)
{
    struct daemon *daemon = serve();
    expect_json(put(daemon->admin, "/chunks/0/0", RED_BODY), "{'written':1,'changed':1}");
    expect_json(put(daemon->admin, "/chunks/0/0?format=rgba", rgba_body(plain(0, 0, RED))),
                "{'written':1,'changed':0}");
}

TEST(a_pushed_chunk_of_zeros_is_black)
{
    struct daemon *daemon = serve();
    expect_status(put(daemon->admin, "/chunks/0/0", bytes_repeated(0, 512)), 200);
    expect_only(daemon->guest, "world", CHUNKS(plain(0, 0, BLACK)));
}

TEST(a_transparent_pixel_loses_its_colour_and_a_transparent_chunk_is_absent)
{
    struct daemon *daemon = serve();
    struct chunk sent = plain(0, 0, RGBA(9, 9, 9, 0)), stored = plain(0, 0, FOG);
    sent.pixels[17] = stored.pixels[17] = RGBA(1, 2, 3, 4);
    write_chunks(daemon, "world", CHUNKS(sent));
    expect_only(daemon->guest, "world", CHUNKS(stored));

    expect_json(write_chunks(daemon, "world", CHUNKS(plain(0, 0, RGBA(9, 9, 9, 0)))),
                "{'changed':1}");
    expect_no_chunk(daemon->guest, "world", 0, 0);
    expect_only(daemon->guest, "world", NO_CHUNKS);
}

TEST(a_batch_goes_to_every_layer_named)
{
    struct daemon *daemon = serve();
    struct chunks both = CHUNKS(plain(0, 0, RED), plain(-2097152, 2097151, BLUE));
    write_chunks(daemon, "a", CHUNKS(plain(0, 0, RED)));
    expect_json(post(daemon->admin, "/chunks?layers=a,b", records(both, rgb555_body)),
                "{'written':2,'changed':3}");
    expect_only(daemon->admin, "a", both);
    expect_only(daemon->admin, "b", both);
    expect_only(daemon->admin, "world", NO_CHUNKS);
}

TEST(the_last_record_for_a_chunk_wins)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED), plain(0, 0, BLUE)));
    expect_only(daemon->guest, "world", CHUNKS(plain(0, 0, BLUE)));
}

TEST(a_batch_with_a_bad_record_writes_nothing)
{
    struct daemon *daemon = serve();
    struct bytes stray = records(CHUNKS(plain(0, 0, RED), plain(2097152, 0, RED)), rgb555_body);
    expect_problem(post(daemon->admin, "/chunks", stray), 422, "2097152");

    struct bytes cut = records(CHUNKS(plain(0, 0, RED), plain(1, 0, RED)), rgb555_body);
    cut.size--;
    expect_problem(post(daemon->admin, "/chunks", cut), 400, "520");
    expect_only(daemon->guest, "world", NO_CHUNKS);
}

TEST(a_batch_may_have_32_mib)
{
    struct daemon *daemon = serve();
    size_t most = 32 * MIB / 1032;
    expect_json(post(daemon->admin, "/chunks?format=rgba", bytes_repeated(0, most * 1032)),
                text("{'written':%zu,'changed':0}", most));
    expect_problem(post(daemon->admin, "/chunks?format=rgba", bytes_repeated(0, (most + 1) * 1032)),
                   413, "limit");
}

TEST(a_body_of_unknown_length_is_read_and_limited_too)
{
    struct daemon *daemon = serve();
    struct request request = {"POST", "/chunks", records(CHUNKS(plain(1, 2, RED)), rgb555_body),
                              .headers = {"Transfer-Encoding: chunked"}};
    expect_json(ask(daemon->admin, request), "{'written':1}");
    request.body = bytes_repeated(0, (32 * MIB / 520 + 1) * 520);
    expect_problem(ask(daemon->admin, request), 413, "limit");
    expect_only(daemon->guest, "world", CHUNKS(plain(1, 2, RED)));
}

TEST(a_bad_chunk_write_is_told_why)
{
    struct daemon *daemon = serve();
    struct client *admin = daemon->admin;
    expect_problem(put(admin, "/chunks/0/0", bytes_repeated(1, 511)), 400, "512");
    expect_problem(put(admin, "/chunks/0/0", bytes_of("")), 400, "512");
    expect_problem(put(admin, "/chunks/0/0", bytes_repeated(1, 1024)), 400, "rgba");
    expect_problem(put(admin, "/chunks/0/0?format=rgba", RED_BODY), 400, "1024");
    expect_problem(put(admin, "/chunks/0/0?format=bgr", RED_BODY), 400, "format");
    expect_problem(put(admin, "/chunks/0/east", RED_BODY), 400, "east");
    expect_problem(put(admin, "/chunks/0/0?layers=a/b", RED_BODY), 400, "layer");
    expect_problem(put(admin, "/chunks/0/0?layres=a", RED_BODY), 400, "layres");
    const char *long_name = bytes_repeated('a', 65).data;
    expect_problem(put(admin, text("/chunks/0/0?layers=%s", long_name), RED_BODY), 400, "64");
    expect_only(daemon->guest, "world", NO_CHUNKS);
}

TEST(a_bad_chunk_read_is_told_why)
{
    struct daemon *daemon = serve();
    expect_problem(get(daemon->guest, "/chunks/0/east"), 400, "east");
    expect_problem(get(daemon->guest, "/chunks/0/0?format=bgr"), 400, "format");
    expect_problem(get(daemon->guest, "/chunks/2097152/0"), 404, "");
}

TEST(deleting_forgets_every_chunk_that_the_area_touches)
{
    struct daemon *daemon = serve();
    struct chunks strip =
        CHUNKS(plain(-2, 0, RED), plain(-1, 0, RED), plain(0, 0, RED), plain(1, 0, RED));
    write_chunks(daemon, "world,other", strip);

    expect_json(del(daemon->admin, "/chunks?area=-0.5,15,16,16"), "{'changed':2}");
    expect_json(del(daemon->admin, "/chunks?area=-0.5,15,16,16"), "{'changed':0}");
    expect_only(daemon->admin, "world", CHUNKS(plain(-2, 0, RED), plain(1, 0, RED)));
    expect_only(daemon->admin, "other", strip);

    expect_json(del(daemon->admin, "/chunks?area=all&layers=world,other"), "{'changed':6}");
    expect_only(daemon->admin, "world", NO_CHUNKS);
    expect_only(daemon->admin, "other", NO_CHUNKS);
}

TEST(a_mistyped_deletion_deletes_nothing)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
    expect_problem(del(daemon->admin, "/chunks"), 400, "area");
    expect_problem(del(daemon->admin, "/chunks?area="), 400, "area");
    expect_problem(del(daemon->admin, "/chunks?area=16,16,0,0"), 400, "area");
    expect_problem(del(daemon->admin, "/chunks?aera=0,0,1,1"), 400, "aera");
    expect_problem(del(daemon->admin, "/chunks?area=all&layres=other"), 400, "layres");
    expect_only(daemon->guest, "world", CHUNKS(plain(0, 0, RED)));
}

TEST(an_acknowledged_write_survives_a_kill)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", CHUNKS(plain(5, 5, RED)));
    stop_with(daemon, SIGKILL);

    daemon = serve();
    expect_only(daemon->guest, "world", CHUNKS(plain(5, 5, RED)));
    expect_color(get_tile(daemon->guest, (struct tile_id){17, 0, 0}, ""), 0, 0, RED);
}
