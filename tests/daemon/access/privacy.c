/* Nothing of player B reaches those who may not read it, and nothing under a mask reaches anyone.
 * Two daemons run side by side, alike but that B never existed in one of them and that its mask
 * covers nothing, and every route must answer the same in both. */
#include "tests/support/config.h"
#include "tests/support/events.h"
#include "tests/support/games/png_files.h"
#include "tests/support/games/saves.h"
#include "tests/support/players.h"
#include "tests/support/store/rig.h"

#define A "player.EOS_a"
#define B "player.EOS_b"
#define SHARED_B "shared.EOS_b"

enum {
    WITH_B,
    WITHOUT_B,
    TWINS
};

struct twin {
    struct daemon *daemon;
    struct client *caller;
};

/* A is the caller, or the one whose layer the caller's token is for. */
static const struct caller {
    const char *role; /* NULL for a guest */
    bool is_private;
    enum {
        STRANGER,
        FORMER_ALLY,
        ALLY
    } relation;
} callers[] = {
    {NULL, false, STRANGER}, {"read", false, STRANGER},     {"write", false, STRANGER},
    {NULL, true, STRANGER},  {"write", true, STRANGER},     {"player", false, STRANGER},
    {"player", true, ALLY},  {"player", true, FORMER_ALLY}, {"game", true, STRANGER},
};

/* What the walk puts in a path. A route with another capture fails the test until it is here. */
static const struct {
    const char *name, *values;
} captures[] = {
    {"{level}", "0 1 3 4 17"},
    {"{z}", "1 4"},
    {"{x}", "0 1"},
    {"{y}", "0"},
    {"{id}", "bedroll hoard live 1"},
    {"{key}", "initial"},
    {"{code}", "1"},
    {"{ticket}", "1"},
    {"{file}", "bundle.js"},
    {"{name}", "flag " A " " B},
};

#define LEVELS_IN_SOAK "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17"

/* A write gets only the parameters that it takes, since it refuses any other. */
static const char *const queries[] = {
    "",
    "layers=" A "&layer=" A "&fog=soft&from=world&area=-4096,-4096,4096,4096",
    "layers=" A "&layer=" A "&q=hoard&limit=1",
    "layers=" A "&layer=" A "&from=" B "&overwrite=1",
    "layers=" A "&from=" A,
    "layers=" B "&layer=" B "&area=-4096,-4096,4096,4096",
    "layers=" A "," B "&from=0,0",
    "layers=player.*&layer=player.*",
    "layers=" SHARED_B "&layer=" SHARED_B "&follow=" SHARED_B "/live&markers=1",
    "layers=" A "&layer=" A "&layers=" B "&layer=" B,
    "layers=" A "&markers=1",
    "layers=" A "&follow=EOS_b&rotation=heading",
    "from=0,0&limit=2",
    "layer=places",
    "layers=" A "&area=all&history=1",
    "layers=player.*&area=all&dry_run=1&forget=1",
    "since=2",
    "since=2&who=1",
    "since=2&layers=" A,
    NULL,
};

/* This is for the dear routes that take no parameters. */
static const char *const one_query[] = {"layers=" B, NULL};

/* Moment 1 ended the season "initial", and moment 2 is of the current one. */
static const char *const past_queries[] = {
    "at=2&since=2&markers=1",
    "at=9999-01-01&since=2&layers=" A "&layer=" A "&q=hoard",
    "at=2&since=2&layers=world," B "&layer=" B,
    "season=initial&since=1&layer=places",
    "season=initial&at=1&since=1&layers=" B "&layer=" B,
    NULL,
};

/* For the reads that need a view. The others ignore it. */
#define VIEW "&x=0&y=0&span=128&width=64&height=64&places=0,0,1,0"

static const char *const json_bodies[] = {
    "{'x':1,'y':1}",
    "{'x':2,'y':2,'layer':'" B "'}",
    "[{'id':'hoard','x':3,'y':3}]",
    "[{'id':'hoard','x':4,'y':4,'layer':'" A "'},{'id':'hoard','x':4,'y':4,'layer':'" B "'}]",
    "{'key':'next'}",
    "{'player':'EOS_a'}",
    "{'hidden':false}",
    "{'title':'Mine','reduce':'mean'}",
    "{'role':'read','layers':['*']}",
};

static void write_save(const char *folder, bool has_b)
{
    static const char player[] = "<player platform='EOS' userid='%s' playername='%s' "
                                 "position='%d,60,9'><bedroll pos='%d,60,5'/></player>";
    write_regions(text("%s/Player/EOS_a", folder), CHUNKS(speckled(0, 0, 1), speckled(0, 1, 1)));
    if (has_b)
        write_regions(text("%s/Player/EOS_b", folder),
                      CHUNKS(speckled(0, 0, 2), speckled(1, 0, 2), speckled(17, 3, 2)));
    write_file(
        text("%s/players.xml", folder),
        json(text("<persistentplayerdata>%s%s</persistentplayerdata>",
                  text(player, "a", "Ann", 1, 2), has_b ? text(player, "b", "Bea", 20, 21) : "")));
}

static void let_b_play(struct daemon *daemon)
{
    write_chunks(daemon, B, CHUNKS(speckled(2, 2, 3)));
    expect_status(post(daemon->admin, "/markers?layer=" B,
                       json("[{'id':'hoard','x':7,'y':7},{'id':'walker','x':8,'y':8,'ttl':600},"
                            "{'id':'gone','x':9,'y':9}]")),
                  200);
    expect_status(del(daemon->admin, "/markers/gone?layer=" B), 204);
    expect_json(get(daemon->admin, "/markers?from=16,7&limit=1&layers=" B),
                "{'markers':[{'layer':'places'}]}");
}

/* What an ally may know of B. For an ally it is therefore in both twins. */
static void let_b_share(struct daemon *daemon)
{
    push_player(daemon, "EOS_b", "'name':'Bea','x':30,'y':30,'allies':['EOS_a'],'ttl':600");
    expect_status(put(daemon->admin, "/markers/hoard?layer=" SHARED_B, json("{'x':6,'y':6}")), 201);
}

/* B always names A, which is not enough. */
static void make_allies(struct daemon *daemon, bool has_b, const struct caller *caller)
{
    if (caller->relation != STRANGER)
        push_player(daemon, "EOS_a", "'allies':['EOS_b']");
    if (has_b || caller->relation == ALLY)
        let_b_share(daemon);
    push_player(daemon, "EOS_a", caller->relation == ALLY ? "" : "'allies':[]");
}

static void fill_public_layer(struct daemon *daemon)
{
    write_chunks(daemon, "world", CHUNKS(speckled(0, 0, 4), speckled(-1, -1, 4)));
    expect_status(put(daemon->admin, "/markers/bedroll", json("{'x':0,'y':0}")), 201);
    /* Only B has been to this place, which is in the chunk beside one of A's. */
    put(daemon->admin, "/markers/hoard?layer=places", json("{'x':16,'y':7,'discoverable':true}"));
}

static bool has_role(const struct caller *caller, const char *role)
{
    return caller->role && text_equal(caller->role, role);
}

/* Writes go on beneath a mask and count what they change, so a writer's twins hide nothing. */
static void mask_a_base(struct daemon *daemon, bool has_b, const struct caller *caller, int seed)
{
    expect_json(put(daemon->admin, "/masks/base", json("{'area':[32,48,80,96]}")), "{}");
    if (!has_b || has_role(caller, "write"))
        return;
    write_chunks(daemon, "world," A, CHUNKS(speckled(2, 3, seed), speckled(4, 5, seed)));
    expect_status(post(daemon->admin, "/markers",
                       json("[{'id':'hoard','x':40,'y':50},{'id':'live','x':41,'y':50,'ttl':600},"
                            "{'id':'1','x':25,'y':60,'shape':{'circle':10}}]")),
                  200);
}

/* B plays in an earlier season, before a moment of this one, and after it. */
static void make_history(struct daemon *daemon, bool has_b, const struct caller *caller)
{
    if (has_b)
        let_b_play(daemon);
    mask_a_base(daemon, has_b, caller, 6);
    switch_world(daemon, "second");
    mask_a_base(daemon, has_b, caller, 7);
    fill_public_layer(daemon);
    if (has_b)
        let_b_play(daemon);
    make_allies(daemon, has_b, caller);
    expect_json(post(daemon->admin, "/moments", bytes_of("")), "{'id':2}");
    if (has_b)
        write_chunks(daemon, B, CHUNKS(speckled(2, 2, 5)));
    mask_a_base(daemon, has_b, caller, 8);
}

static struct client *new_caller(struct daemon *daemon, const struct caller *caller)
{
    if (has_role(caller, "player"))
        return sign_in_as(daemon, "EOS_a");
    if (has_role(caller, "game"))
        return grant(daemon, "'role':'game'");
    return caller->role ? grant(daemon, text("'role':'%s','layers':['" A "']", caller->role))
                        : daemon->guest;
}

/* The save's main layer holds what B explored too, so it is not the public one here. */
static struct twin start_twin(int which, const struct caller *caller)
{
    const char *save = text("%d/save", which);
    write_save(save, which == WITH_B);
    write_picture("icons/flag.png", (struct area){0, 0, 8, 8}, 1);
    write_config("{'maps':[{'id':'main','icons':'icons'}]}");
    struct daemon *daemon = serve(save, "--config", CONFIG, "--db", text("%s.db", save), "--layer",
                                  "merged", caller->is_private ? "--private" : "--public-history");
    fill_public_layer(daemon);
    return (struct twin){daemon, new_caller(daemon, caller)};
}

static const char *headers_without_date(struct reply reply)
{
    const char *date = strstr(reply.headers.data, "\r\nDate: ");
    expect(date, "%s has no date: %s", reply.request, reply.body.data);
    return text("%.*s%s", (int)(date - reply.headers.data), reply.headers.data,
                strstr(date + 2, "\r\n"));
}

/* The twins answer, take moments and begin seasons at different times, and codes are random. */
static struct bytes without_chance(struct reply reply)
{
    json_t *listing = json_of(reply), *item;
    size_t index;
    json_array_foreach (json_object_get(listing, "moments"), index, item)
        json_object_del(item, "time");
    json_array_foreach (json_object_get(listing, "seasons"), index, item)
        json_object_del(item, "created");
    json_object_del(json_object_get(listing, "meta"), "serverTime");
    json_object_del(listing, "code");
    json_object_del(listing, "secret");
    json_object_del(listing, "say");
    return bytes_of(at_end(free, json_dumps(listing, 0)));
}

static struct reply ask_anything(struct client *client, struct request request)
{
    request.headers[request.headers[0] != NULL] = "Host: twin.test"; /* TileJSON repeats it */
    if (!text_equal(request.method, "GET") || !strstr(request.path, "/events?"))
        return ask(client, request);
    struct stream *stream = stream_open(client, request.path, request.headers[0]);
    hang_up(stream);
    return stream->reply;
}

/* Returns the status. */
static int expect_alike(const struct twin *twins, struct request request)
{
    struct reply with = ask_anything(twins[WITH_B].caller, request);
    struct reply without = ask_anything(twins[WITHOUT_B].caller, request);
    bool tells_time = strstr(request.path, "/moments?") || strstr(request.path, "/api/map/config?");
    bool has_chance = (tells_time && with.status == 200 && with.body.size) ||
                      (strstr(request.path, "/sign-in?") && with.status == 201);
    expect(has_chance ? bytes_equal(without_chance(with), without_chance(without))
                      : text_equal(headers_without_date(with), headers_without_date(without)) &&
                            bytes_equal(with.body, without.body),
           "%s tells of B:\n%s%.500s\nbut without B:\n%s%.500s", with.request, with.headers.data,
           with.body.data, without.headers.data, without.body.data);
    expect(with.status < 500 || strstr(with.body.data, "too many codes"), "%s gave %d",
           with.request, with.status);
    return with.status;
}

/* The admin asks first, so that the picture is in the pool and its ETag is known. */
static bool try_read(const struct twin *twins, const char *path)
{
    struct request request = {.method = "GET", .path = path};
    ask_anything(twins[WITHOUT_B].daemon->admin, request);
    const char *etag = header(ask_anything(twins[WITH_B].daemon->admin, request), "ETag");
    int status = expect_alike(twins, request);
    if (etag)
        expect_alike(twins,
                     (struct request){"HEAD", path, .headers = {text("If-None-Match: %s", etag)}});
    return status == 200;
}

/* A write could copy something of B to where the caller may read it. */
static bool try_write(const struct twin *twins, struct request request)
{
    int status = expect_alike(twins, request);
    static const char *const looks[] = {"/overview?layers=" A, "/markers"};
    for (size_t i = 0; status < 300 && i < COUNT(looks); i++)
        expect_alike(twins, (struct request){.method = "GET", .path = looks[i]});
    return status < 300;
}

static const char *fact(json_t *route, const char *name)
{
    return json_string_value(json_object_get(route, name));
}

static const char *narrow_query(const char *query, const char *parameters)
{
    struct buffer kept = {0};
    const char *known = text(", %s,", parameters);
    for (char *rest = text("%s", query), *pair; (pair = strsep(&rest, "&"));)
        if (*pair && strstr(known, text(" %.*s,", (int)strcspn(pair, "="), pair)))
            buffer_printf(&kept, "%s%s", kept.size ? "&" : "", pair);
    return bytes_from(&kept).data;
}

/* These return how many requests succeeded. */
static int try_bodies(const struct twin *twins, json_t *route, const char *path)
{
    struct request request = {fact(route, "method"), path, .body = bytes_of("")};
    struct bytes bodies[COUNT(json_bodies)] = {request.body};
    if (text_equal(fact(route, "body"), "chunks")) {
        bodies[0] = rgb555_body(speckled(0, 0, 2));
        bodies[1] = records(CHUNKS(speckled(1, 0, 2)), rgb555_body);
    }
    for (size_t i = 0; text_equal(fact(route, "body"), "json") && i < COUNT(bodies); i++)
        bodies[i] = json(json_bodies[i]);
    int successes = 0;
    for (size_t i = 0; i < COUNT(bodies) && (request.body = bodies[i]).data; i++)
        successes += try_write(twins, request);
    return successes;
}

static int try_queries(const struct twin *twins, json_t *route, const char *path,
                       const char *const *tried)
{
    int successes = 0;
    for (; *tried; tried++)
        if (text_equal(fact(route, "method"), "GET"))
            successes += try_read(twins, text("%s?%s" VIEW, path, *tried));
        else
            successes += try_bodies(
                twins, route, text("%s?%s", path, narrow_query(*tried, fact(route, "parameters"))));
    return successes;
}

static int try_captures(const struct twin *twins, json_t *route, const char *path,
                        const char *const *tried)
{
    const char *capture = strchr(path, '{');
    if (!capture)
        return try_queries(twins, route, path, tried);
    size_t i = 0;
    while (i < COUNT(captures) && !text_starts_with(capture, captures[i].name))
        i++;
    expect(i < COUNT(captures), "`captures` has no values for %s", capture);
    int successes = 0;
    bool takes_all = text_equal(captures[i].name, "{level}") && test_size(false, true);
    for (char *rest = text("%s", takes_all ? LEVELS_IN_SOAK : captures[i].values), *value;
         (value = strsep(&rest, " "));)
        successes += try_captures(twins, route,
                                  text("%.*s%s%s", (int)(capture - path), path, value,
                                       capture + strlen(captures[i].name)),
                                  tried);
    return successes;
}

static json_t *list_routes(void)
{
    struct process process = process_start_program("list-routes", ARGUMENTS());
    struct bytes listing = bytes_of(process_wait(&process).output);
    return json_of((struct reply){.request = "list-routes", .body = listing});
}

static bool reads_land(const struct caller *caller)
{
    return !caller->is_private || (caller->role && !has_role(caller, "game"));
}

static bool is_allowed(const struct caller *caller, json_t *route)
{
    const char *access = fact(route, "access");
    return text_equal(access, "open") || (text_equal(access, "read") && reads_land(caller)) ||
           has_role(caller, access) ||
           (has_role(caller, "player") && json_is_true(json_object_get(route, "waypoints")));
}

/* A walk that is only ever refused would show nothing, so each route must also succeed. Signing in
 * needs a code, a backup a ticket and a logo an upload, which the walk lacks; and a game token may
 * ask, but has no layer to be shown. */
static void walk_route(const struct twin *twins, const struct caller *caller, json_t *route)
{
    const char *path = fact(route, "path"), *access = fact(route, "access");
    if (caller->is_private)
        path = text("/maps/main%s", path);
    if (text_equal(access, "player") && has_role(caller, "player"))
        return; /* That would sign the caller out. */
    bool is_dear = strstr(path, "/preview.png") || strstr(path, "/backup");
    int successes = try_captures(twins, route, path, is_dear ? one_query : queries);
    bool may_fail =
        strstr(path, "/sign-in") || strstr(path, "/logo") || strstr(path, "/favicon") ||
        strstr(path, "{ticket}") ||
        (has_role(caller, "game") && (text_equal(access, "read") || strstr(path, "main/tokens")));
    expect(may_fail || (successes > 0) == is_allowed(caller, route), "%s %s succeeded %d times",
           fact(route, "method"), path, successes);
    if (!json_is_true(json_object_get(route, "past")))
        return;
    successes = try_captures(twins, route, path, past_queries);
    expect((successes > 0) == (reads_land(caller) && !text_equal(access, "admin")),
           "the past of %s was shown %d times", path, successes);
}

static struct bytes all_of_b(struct daemon *daemon)
{
    const char *etag = header(get(daemon->admin, "/overview?layers=" B), "ETag");
    return bytes_of(text("%s %s", etag, get(daemon->admin, "/markers?layers=" B).body.data));
}

TEST_ROWS(every_route_answers_as_if_player_b_did_not_exist, COUNT(callers))
{
    struct twin twins[TWINS];
    for (int i = 0; i < TWINS; i++) {
        twins[i] = start_twin(i, &callers[row]);
        make_history(twins[i].daemon, i == WITH_B, &callers[row]);
    }
    struct daemon *daemon = twins[WITH_B].daemon;
    ck_assert(json_matches(layer_info(daemon->admin, B), "{'title':'Bea','chunks':4}"));
    struct bytes before = all_of_b(daemon);

    size_t index;
    json_t *route, *routes = list_routes();
    ck_assert_uint_gt(json_array_size(routes), 20);
    for (int writes = 0; writes <= 1; writes++)
        json_array_foreach (routes, index, route)
            if (text_equal(fact(route, "method"), "GET") != writes)
                walk_route(twins, &callers[row], route);
    ck_assert_str_eq(all_of_b(daemon).data, before.data);
}

TEST_ROWS(no_event_tells_of_player_b_live_or_replayed, 4)
{
    struct twin twin = start_twin(WITH_B, &callers[row < 3 ? row : 5]);
    struct daemon *daemon = twin.daemon;
    struct stream *live = listen_to(twin.caller, ""), *admin = listen_to(daemon->admin, "");
    int64_t start = live->last_id;

    let_b_play(daemon);
    let_b_share(daemon);
    expect_status(post(daemon->admin, "/invalidate?layers=" B, bytes_of("")), 200);
    expect_status(post(daemon->admin, "/reveal?layers=" B, bytes_of("")), 200);
    write_regions(text("%d/save/Player/EOS_b", WITH_B), CHUNKS(speckled(100, 0, 2)));
    await_event(admin, "tiles", "{'layer':'" B "','area':[1584,-16,1632,32]}");

    ck_assert_str_eq(events_so_far(live, daemon, "world"), "");
    ck_assert_str_eq(events_so_far(listen_from(twin.caller, start), daemon, "world"), "");
    expect_contains(events_so_far(listen_from(daemon->admin, start), daemon, "world"), "hoard");
}

/* Only the rig can make a render fail, which is when a stale picture is sent. */
TEST(a_picture_with_player_b_in_it_never_stands_in_for_one_without)
{
    struct rig *rig = rig_start((struct rig_options){0});
    struct picture_spec of_a = tile_spec(0, 0, 0), of_both = of_a;
    of_a.scene.layers = (struct layer_list){.count = 1, .names = {name_of(A)}};
    of_both.scene.layers = (struct layer_list){.count = 2, .names = {name_of(A), name_of(B)}};
    rig_write(rig, B, CHUNKS(plain(0, 0, BLUE)));
    expect_color(await_image(ask_for(rig, of_both)), 0, 0, BLUE);
    rig_write(rig, A, CHUNKS(plain(1, 0, RED)));

    fail_renders(true);
    expect_color(await_image(ask_for(rig, of_both)), 16, 0, FOG);
    ck_assert_ptr_null(await_answer(ask_for(rig, of_a))->ask.picture);
}
