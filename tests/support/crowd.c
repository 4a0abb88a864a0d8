#include "tests/support/crowd.h"

#include "core/base/thread.h"

#include <png.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    WRITERS = 4,
    READERS = 4,
    MEMBERS = WRITERS + READERS + 2,
    WRITES_PER_SWITCH = 24,
    WRITES_PER_INVALIDATION = 16,
    LEVELS = 5, /* those at which a chunk is a pixel or more */
    WRITE_BITS = 22,
};

static const int32_t stripe_columns[] = {-20, -1, 0, 7, 15, 16, 40};
static const char *const layers[] = {"world", "copy"};

/* Switch number n leads to world n % CROWD_WORLDS. Write number 0 is fog. */
struct ledger {
    atomic_int switches;
    atomic_int writes[CROWD_WORLDS][WRITERS];
};

struct member {
    struct crowd *crowd;
    int index;
    uint64_t seed;
    struct client *client;
    pthread_t thread;
};

struct crowd {
    struct daemon *daemon;
    struct ledger sent, acknowledged;
    struct member members[MEMBERS];
    atomic_int write_count, check_count;
    atomic_bool is_stopping, expects_death;
};

const char *crowd_key(int world)
{
    return (const char *[]){"initial", "second", "third"}[world];
}

static int32_t stripe_row(int writer)
{
    return 16 * writer + 8;
}

static pixel color_of(int world, int write)
{
    return write ? RGB(0, 0, 0) | (pixel)world << WRITE_BITS | (pixel)write : FOG;
}

struct ledger *crowd_ledger(struct crowd *crowd)
{
    struct ledger *copy = scratch(sizeof *copy);
    copy->switches = crowd->acknowledged.switches;
    for (int world = 0; world < CROWD_WORLDS; world++)
        for (int writer = 0; writer < WRITERS; writer++)
            copy->writes[world][writer] = crowd->acknowledged.writes[world][writer];
    return copy;
}

/* The world of that key, which must have been current at some time since the ledger. */
static int expect_recent_world(struct crowd *crowd, const struct ledger *since, const char *key)
{
    for (int n = since->switches; key && n <= crowd->sent.switches; n++)
        if (text_equal(key, crowd_key(n % CROWD_WORLDS)))
            return n % CROWD_WORLDS;
    test_fail(__FILE__, __LINE__, "a reply is from world %s, which had been left", key);
}

static void expect_recent_write(struct crowd *crowd, int world, int writer, int oldest, pixel color,
                                const char *request)
{
    int write = (int)(color & ((1 << WRITE_BITS) - 1)), newest = crowd->sent.writes[world][writer];
    expect(color == color_of(world, write), "%s shows another world", request);
    expect(write >= oldest && write <= newest, "%s shows write %d of writer %d, not %d to %d",
           request, write, writer, oldest, newest);
}

/* The one colour of the stripe in a tile at x = 0, border included. Unlike decode_png() this keeps
 * no memory, as it runs without end. */
static pixel stripe_color(struct reply reply, struct tile_id tile, int writer)
{
    struct area area = tile_window(tile, TILE_BORDER).area;
    struct image image = {area, allocate(sizeof(pixel) * 258 * 258), 258};
    png_image png = {.version = PNG_IMAGE_VERSION};
    png_image_begin_read_from_memory(&png, reply.body.data, reply.body.size);
    png.format = PNG_FORMAT_RGBA;
    expect(png.width == 258 && png.height == 258 &&
               png_image_finish_read(&png, NULL, image.pixels, -258 * 4, NULL),
           "%s gave no tile", reply.request);
    pixel color = color_at(image, 0, stripe_row(writer) * 16 >> tile.level);
    for (size_t i = 0; i < COUNT(stripe_columns); i++) {
        struct area chunk = area_of_cell(stripe_columns[i], stripe_row(writer), 4 - tile.level);
        struct area seen = area_intersect(chunk, area);
        expect(area_is_empty(seen) || color_at(image, seen.west, seen.south) == color,
               "%s shows half a batch of writer %d", reply.request, writer);
    }
    free(image.pixels);
    return color;
}

static struct tile_id stripe_tile(int writer, int level)
{
    return (struct tile_id){level, 0, stripe_row(writer) >> (4 + level)};
}

static struct reply ask_for_tile(struct client *client, struct tile_id tile, const char *layer)
{
    return get(client, text("/tiles/%d/%d/%d?layers=%s", tile.level, tile.x, tile.y, layer));
}

static bool is_answered(const struct crowd *crowd, struct reply reply)
{
    if (!reply.status && crowd->expects_death)
        return false;
    expect_status(reply, 200);
    return true;
}

static void look_at_stripe(struct member *member, int writer)
{
    struct crowd *crowd = member->crowd;
    bool is_finest = random_below(&member->seed, 2);
    struct tile_id tile =
        stripe_tile(writer, is_finest ? 0 : (int)random_below(&member->seed, LEVELS));
    const struct ledger *before = crowd_ledger(crowd);
    struct reply reply = ask_for_tile(member->client, tile, layers[0]);
    if (!is_answered(crowd, reply))
        return;
    int world = expect_recent_world(crowd, before, header(reply, "X-Content-Key"));
    bool is_stale = header(reply, "X-Tile-Stale");
    expect_recent_write(crowd, world, writer, is_stale ? 0 : before->writes[world][writer],
                        stripe_color(reply, tile, writer), reply.request);
    crowd->check_count += !is_stale;
}

static void write_stripe(struct member *member)
{
    struct crowd *crowd = member->crowd;
    int writer = member->index, world = crowd->sent.switches % CROWD_WORLDS;
    int write = ++crowd->sent.writes[world][writer];
    struct chunk stripe[COUNT(stripe_columns)];
    for (size_t i = 0; i < COUNT(stripe); i++)
        stripe[i] = plain(stripe_columns[i], stripe_row(writer), color_of(world, write));
    const char *path = text("/chunks?format=rgba&layers=%s,%s&content_key=%s", layers[0], layers[1],
                            crowd_key(world));
    struct reply reply =
        post(member->client, path, records((struct chunks){stripe, COUNT(stripe)}, rgba_body));
    if (reply.status == 409 || !is_answered(crowd, reply))
        return;
    crowd->acknowledged.writes[world][writer] = write;
    crowd->write_count++;
    look_at_stripe(member, writer);
}

void crowd_await_writes(struct crowd *crowd, int count)
{
    for (int goal = crowd->write_count + count; crowd->write_count < goal && !crowd->is_stopping;)
        usleep(POLL_MICROSECONDS);
}

static void switch_on(struct member *member)
{
    struct crowd *crowd = member->crowd;
    crowd_await_writes(crowd, 1 + (int)random_below(&member->seed, WRITES_PER_SWITCH));
    if (crowd->is_stopping)
        return;
    int number = ++crowd->sent.switches;
    struct bytes body = json(text("{'key':'%s'}", crowd_key(number % CROWD_WORLDS)));
    if (is_answered(crowd, put(member->client, "/content-key", body)))
        crowd->acknowledged.switches = number;
}

static void invalidate(struct member *member)
{
    is_answered(member->crowd, post(member->client, "/invalidate", NO_BYTES));
    crowd_await_writes(member->crowd, WRITES_PER_INVALIDATION);
}

static void *take_part(void *argument)
{
    struct member *member = argument;
    while (!member->crowd->is_stopping)
        if (member->index < WRITERS)
            write_stripe(member);
        else if (member->index < WRITERS + READERS)
            look_at_stripe(member, (int)random_below(&member->seed, WRITERS));
        else if (member->index == MEMBERS - 1)
            switch_on(member);
        else
            invalidate(member);
    return NULL;
}

struct crowd *crowd_new(struct daemon *daemon, uint64_t seed)
{
    struct crowd *crowd = scratch(sizeof *crowd);
    for (int i = 0; i < MEMBERS; i++)
        crowd->members[i] = (struct member){crowd, i, .seed = seed * MEMBERS + i};
    for (int world = 1; world < CROWD_WORLDS; world++)
        switch_world(daemon, crowd_key(world));
    crowd->sent.switches = crowd->acknowledged.switches = CROWD_WORLDS - 1;
    return crowd;
}

void crowd_start(struct crowd *crowd, struct daemon *daemon)
{
    crowd->daemon = daemon;
    crowd->is_stopping = crowd->expects_death = false;
    for (struct member *member = crowd->members; member < crowd->members + MEMBERS; member++) {
        member->client = client_new(daemon->origin, ADMIN_TOKEN);
        ck_assert(thread_start(&member->thread, "crowd", take_part, member, &(struct fault){0}));
    }
}

void crowd_stop(struct crowd *crowd)
{
    crowd->is_stopping = true;
    for (int i = 0; i < MEMBERS; i++)
        pthread_join(crowd->members[i].thread, NULL);
}

void crowd_kill_daemon(struct crowd *crowd)
{
    /* Nobody starts anew, since the port may soon be another program's. */
    crowd->expects_death = crowd->is_stopping = true;
    stop_with(crowd->daemon, SIGKILL);
    crowd_stop(crowd);
}

static void expect_stripe_kept(struct crowd *crowd, const struct ledger *ledger,
                               struct client *client, int world, int writer)
{
    pixel first = FOG;
    for (int look = 0; look < LEVELS * (int)COUNT(layers); look++) {
        struct tile_id tile = stripe_tile(writer, look % LEVELS);
        struct reply reply = expect_status(ask_for_tile(client, tile, layers[look / LEVELS]), 200);
        pixel color = stripe_color(reply, tile, writer);
        expect_recent_write(crowd, world, writer, ledger->writes[world][writer], color,
                            reply.request);
        if (!look)
            first = color;
        expect(color == first, "%s disagrees with level 0 of the first layer", reply.request);
    }
}

void expect_kept(struct crowd *crowd, const struct ledger *ledger, struct daemon *daemon)
{
    json_t *info = json_of(expect_status(get(daemon->admin, "/info"), 200));
    expect_recent_world(crowd, ledger, json_string_value(json_object_get(info, "content_key")));
    for (int world = 0; world < CROWD_WORLDS; world++) {
        switch_world(daemon, crowd_key(world));
        for (int writer = 0; writer < WRITERS; writer++)
            expect_stripe_kept(crowd, ledger, daemon->admin, world, writer);
    }
    while (crowd->sent.switches % CROWD_WORLDS != CROWD_WORLDS - 1)
        crowd->sent.switches++;
    crowd->acknowledged.switches = crowd->sent.switches;
}

int crowd_count_checks(const struct crowd *crowd)
{
    return crowd->check_count;
}
