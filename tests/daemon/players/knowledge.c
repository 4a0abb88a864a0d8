/* A player learns only what they saw or were shown. Every version of a chunk, a marker and a
 * position is a numbered fact. A plain model follows a random story and notes which facts each
 * viewer was ever in a position to know; whatever they can fetch must lie within those. */
#include "tests/support/events.h"
#include "tests/support/players.h"
#include "tests/support/store/stores.h"

#include <math.h>

enum {
    SIDE = 5, /* in chunks */
    CELLS = SIDE * SIDE,
    RADIUS = 20,
    PLAYERS = 3,
    STRANGER = PLAYERS,
    VIEWERS,
    WAYPOINTS = 2, /* the private one, and the shared one */
    FACTS_MAX = 1 << 15,
    TIMES_KEPT = 6
};

/* Each int is a fact, or 0. */
struct cell {
    int land, sign;
};

struct player_model {
    bool is_hidden, shares_land;
    int position; /* 0 while they are offline */
    int x, y;
    bool names[2][PLAYERS]; /* in a push, and on the page */
    bool awaits[CELLS];
    struct cell seen[CELLS];
    int waypoints[WAYPOINTS];
};

struct story {
    uint64_t seed;
    bool shows_players;
    struct daemon *daemon;
    const char *tokens[VIEWERS];
    struct client *clients[VIEWERS];
    int facts, seasons;
    struct cell world[CELLS];
    struct player_model players[PLAYERS];
    bool knows[VIEWERS][FACTS_MAX];
    const char *times[TIMES_KEPT]; /* queries for moments and ended seasons */
    int64_t event_ids[TIMES_KEPT];
};

static int pick(struct story *story, int limit)
{
    return (int)random_below(&story->seed, limit);
}

static const char *id_of(int player)
{
    return text("p%d", player);
}

static pixel color_of(int fact)
{
#define WIDENED(bits) (((bits)&31) << 3 | ((bits)&31) >> 2)
    return RGB(WIDENED(fact), WIDENED(fact >> 5), WIDENED(fact >> 10));
}

static int fact_of(pixel color)
{
    return (int)((color >> 3 & 31) | (color >> 11 & 31) << 5 | (color >> 19 & 31) << 10);
}

static bool sees(const struct player_model *player, int cell)
{
    int column = cell % SIDE, row = cell / SIDE;
    return player->position &&
           hypot(column * 16 + 8 - player->x, row * 16 + 8 - player->y) <= RADIUS;
}

static bool are_allies(const struct story *story, int a, int b)
{
    const struct player_model *players = story->players;
    return a != STRANGER && (players[a].names[0][b] || players[a].names[1][b]) &&
           (players[b].names[0][a] || players[b].names[1][a]);
}

static void show(struct story *story, int viewer, int owner)
{
    const struct player_model *player = &story->players[owner];
    bool *knows = story->knows[viewer];
    bool is_self = viewer == owner, is_ally = are_allies(story, viewer, owner);
    bool reads_shared = is_self || is_ally || story->shows_players;
    knows[player->position] |= is_self || (reads_shared && !player->is_hidden);
    knows[player->waypoints[0]] |= is_self;
    knows[player->waypoints[1]] |= reads_shared;
    for (int cell = 0; cell < CELLS && (is_self || (is_ally && player->shares_land)); cell++)
        knows[player->seen[cell].land] = knows[player->seen[cell].sign] = true;
}

static void let_everyone_look(struct story *story)
{
    for (struct player_model *player = story->players; player < story->players + PLAYERS; player++)
        for (int cell = 0; cell < CELLS; cell++) {
            player->awaits[cell] |= sees(player, cell);
            if (player->awaits[cell] && story->world[cell].land) {
                player->seen[cell] = story->world[cell];
                player->awaits[cell] = false;
            }
        }
    for (int viewer = 0; viewer < VIEWERS; viewer++)
        for (int owner = 0; owner < PLAYERS; owner++)
            show(story, viewer, owner);
}

static void walk(struct story *story, int who)
{
    struct player_model *player = &story->players[who], before = *player;
    player->position = ++story->facts;
    player->x = pick(story, SIDE * 16);
    player->y = pick(story, SIDE * 16);
    push_player(
        story->daemon, id_of(who),
        text("'x':%d,'y':%d,'ttl':600,'heading':0.%05d1", player->x, player->y, player->position));
    for (int cell = 0; cell < CELLS; cell++)
        for (int other = 0; other < PLAYERS; other++)
            if (sees(player, cell) && !sees(&before, cell) && !story->players[other].position)
                story->players[other].awaits[cell] = false;
}

static void leave(struct story *story, int who)
{
    story->players[who].position = 0;
    expect_status(del(story->daemon->admin, text("/players/%s", id_of(who))), 204);
}

static void build(struct story *story, int who)
{
    (void)who;
    for (int i = 0; i < 3; i++) {
        int cell = pick(story, CELLS), fact = story->world[cell].land = ++story->facts;
        write_chunks(story->daemon, "world",
                     CHUNKS(plain(cell % SIDE, cell / SIDE, color_of(fact))));
        let_everyone_look(story);
    }
}

/* Writes the marker anew, or deletes it. */
static void change_marker(struct story *story, struct client *client, const char *path, int *fact,
                          const char *fields)
{
    *fact = *fact && pick(story, 3) == 0 ? 0 : ++story->facts;
    struct reply reply =
        *fact ? put(client, path, json(text("{'heading':0.%05d1,%s}", *fact, fields)))
              : del(client, path);
    expect(reply.status < 300, "%s gave %d", path, reply.status);
}

static void change_sign(struct story *story, int who)
{
    (void)who;
    int cell = pick(story, CELLS);
    change_marker(
        story, story->daemon->admin, text("/markers/sign-%02d", cell), &story->world[cell].sign,
        text("'x':%d,'y':%d,'discoverable':true", cell % SIDE * 16 + 3, cell / SIDE * 16 + 3));
}

static void change_waypoint(struct story *story, int who)
{
    int which = pick(story, WAYPOINTS);
    change_marker(story, story->clients[who],
                  text("/markers/w?layer=%s.%s", which ? "shared" : "player", id_of(who)),
                  &story->players[who].waypoints[which], "'x':0,'y':0");
}

static void name_allies(struct story *story, int who)
{
    int list = pick(story, 2);
    const char *ids = "";
    for (int other = 0; other < PLAYERS; other++) {
        bool names = story->players[who].names[list][other] = other != who && pick(story, 2);
        ids = names ? text("%s%s'%s'", ids, *ids ? "," : "", id_of(other)) : ids;
    }
    if (list)
        expect_status(choose(story->clients[who], id_of(who), text("'allies':[%s]", ids)), 200);
    else
        push_player(story->daemon, id_of(who), text("'allies':[%s]", ids));
}

static void change_mind(struct story *story, int who)
{
    struct player_model *player = &story->players[who];
    player->is_hidden = pick(story, 3) == 0;
    player->shares_land = pick(story, 3);
    expect_status(choose(story->clients[who], id_of(who),
                         text("'hidden':%s,'share_land':%s", player->is_hidden ? "true" : "false",
                              player->shares_land ? "true" : "false")),
                  200);
}

static const char *season_key(const struct story *story)
{
    return story->seasons ? text("s%d", story->seasons) : "initial";
}

static void take_moment(struct story *story, int who)
{
    (void)who;
    json_t *moment =
        json_of(expect_status(post(story->daemon->admin, "/moments", bytes_of("")), 201));
    int slot = 1 + pick(story, TIMES_KEPT - 1);
    story->times[slot] = text("season=%s&at=%lld", season_key(story),
                              json_integer_value(json_object_get(moment, "id")));
    story->event_ids[slot] =
        strtoll(header(get(story->daemon->admin, "/info?event_id=1"), "X-Event-ID"), NULL, 10);
}

static void wipe(struct story *story)
{
    for (int who = 0; who < PLAYERS; who++)
        leave(story, who);
    story->times[1 + pick(story, TIMES_KEPT - 1)] = text("season=%s", season_key(story));
    story->seasons++;
    switch_world(story->daemon, season_key(story));
    memset(story->world, 0, sizeof story->world);
    for (struct player_model *player = story->players; player < story->players + PLAYERS; player++)
        *player = (struct player_model){player->is_hidden, .shares_land = player->shares_land};
}

static void start(struct story *story)
{
    struct daemon *daemon = story->daemon =
        story->shows_players
            ? serve("--private", "--public-history", "--explore-radius", "20", "--show-players")
            : serve("--private", "--public-history", "--explore-radius", "20");
    for (int who = 0; who < PLAYERS; who++) {
        story->players[who].position = 0;
        if (!story->tokens[who])
            story->tokens[who] = sign_in_as(daemon, id_of(who))->token;
    }
    for (int viewer = 0; viewer < VIEWERS; viewer++)
        story->clients[viewer] = client_new(daemon->origin, story->tokens[viewer]);
}

static void expect_known(const struct story *story, int viewer, int fact, const char *source)
{
    expect(!fact || story->knows[viewer][fact], "viewer %d learns fact %d from %s", viewer, fact,
           source);
}

/* A marker's fact is in its heading, which the list of players has too. */
static void expect_text_known(const struct story *story, int viewer, const char *told,
                              const char *source)
{
    const char *key = "\"heading\":";
    for (const char *at = told; (at = strstr(at, key)); at++)
        expect_known(story, viewer, (int)(strtod(at + strlen(key), NULL) * 1e5), source);
}

static void expect_picture_known(const struct story *story, int viewer, const char *path)
{
    struct reply reply = get(story->clients[viewer], path);
    if (reply.status != 200)
        return;
    struct image image = decode_png(reply.body, 0, 0);
    for (int y = 0; y < area_height(image.area); y += 4)
        for (int x = 0; x < area_width(image.area); x += 4)
            expect_known(story, viewer, fact_of(color_at(image, x, y)), path);
}

static void fetch_time(const struct story *story, int viewer, const char *time)
{
    struct client *client = story->clients[viewer];
    static const char *const lists[] = {"/markers?", "/markers?area=0,0,80,80&from=0,0&",
                                        "/markers/sign-12?"};
    for (size_t i = 0; i < COUNT(lists); i++) {
        const char *path = text("%s%s", lists[i], time);
        expect_text_known(story, viewer, get(client, path).body.data, path);
    }
    expect_picture_known(story, viewer,
                         text("/view?x=40&y=40&span=80&width=40&height=40&%s", time));
    expect_picture_known(story, viewer, text("/tiles/1/0/0?%s", time));
    for (int i = 0; i < 2 * PLAYERS; i++) {
        const char *layer = text("%s.%s", i % 2 ? "shared" : "player", id_of(i / 2));
        const char *path = text("/markers/w?layer=%s&%s", layer, time);
        expect_text_known(story, viewer, get(client, path).body.data, path);
        path = text("/chunks/2/2?format=rgba&layer=%s&%s", layer, time);
        struct reply chunk = get(client, path);
        pixel first = FOG;
        if (chunk.status == 200)
            memcpy(&first, chunk.body.data, sizeof first);
        expect_known(story, viewer, fact_of(first), path);
        expect_picture_known(story, viewer,
                             text("/overview?area=0,0,80,80&layers=%s&%s", layer, time));
    }
}

static void fetch_everything(struct story *story, int viewer)
{
    struct client *client = story->clients[viewer];
    expect_text_known(story, viewer, get(client, "/players").body.data, "/players");
    for (int slot = 0; slot < TIMES_KEPT; slot++) {
        if (story->times[slot])
            fetch_time(story, viewer, story->times[slot]);
        if (!story->event_ids[slot] || (viewer == STRANGER && !story->shows_players))
            continue;
        struct stream *stream = listen_from(client, story->event_ids[slot]);
        expect_text_known(
            story, viewer,
            events_so_far(stream, story->daemon, viewer == STRANGER ? "shared.end" : "all-players"),
            "a replay");
        hang_up(stream);
    }
}

/* A map that showed nothing would pass all of the above. */
static void expect_own_map_whole(const struct story *story, int who)
{
    const struct cell *seen = story->players[who].seen;
    const char *layers = text("layers=player.%s", id_of(who)), *signs = "";
    struct image tile = get_tile(story->clients[who], (struct tile_id){0, 0, 0}, layers);
    for (int cell = 0; cell < CELLS; cell++) {
        ck_assert_int_eq(fact_of(color_at(tile, cell % SIDE * 16, cell / SIDE * 16)),
                         seen[cell].land);
        if (seen[cell].sign)
            signs = text("%s%s{'heading':0.%05d1}", signs, *signs ? "," : "", seen[cell].sign);
    }
    expect_json(get(story->clients[who], text("/markers?q=sign&%s", layers)),
                text("{'markers':[%s]}", signs));
}

TEST_ROWS(nobody_can_fetch_what_they_neither_saw_nor_were_shown, 2)
{
    static void (*const actions[])(struct story *, int) = {
        walk,        walk,        walk,        leave,       build,
        build,       change_sign, change_sign, change_sign, change_waypoint,
        name_allies, name_allies, change_mind, take_moment};
    struct story *story = scratch(sizeof *story);
    story->seed = 22 + row;
    story->shows_players = row;
    story->times[0] = "";
    start(story);
    for (int step = 1; step <= test_size(300, 5000); step++) {
        actions[pick(story, COUNT(actions))](story, pick(story, PLAYERS));
        let_everyone_look(story);
        expect_own_map_whole(story, step % PLAYERS);
        for (int viewer = 0; viewer < VIEWERS && step % 25 == 0; viewer++)
            fetch_everything(story, viewer);
        if (step % 130 == 0)
            wipe(story);
        if (step % 170 == 0) {
            stop(story->daemon);
            start(story);
        }
    }
    expect_sound(STORE);
}
