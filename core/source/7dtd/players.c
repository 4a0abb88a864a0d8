#include "core/source/7dtd/players.h"

#include "core/layer/player.h"
#include "core/source/7dtd/places.h"
#include "core/source/7dtd/save.h"
#include "core/source/claims/claim.h"

const struct source_option claim_size_option = {
    .key = "claim_size",
    .flag = "claim-size",
    .type = OPTION_COUNT,
    .most = 1000,
    .help = "the LandClaimSize of a 7 Days to Die server",
    .purpose = "land claims are in a 7 Days to Die save",
};

enum {
    BELONGINGS_MAX = 1000, /* of one player */
    PLACES_MAX = 100000,   /* in the file */
};

static const struct place_kind position = {"players", "player", "#4fc3f7"},
                               bedroll = {"bedrolls", "bed", "#81c784"},
                               backpack = {"backpacks", "backpack", "#ffb74d"},
                               quest = {"quests", "quest", "#ffd54f"},
                               claim = {"claims", "claim", "#ba68c8"};

/* This is the player whose XML element is open. */
struct player {
    struct sink *sink;
    int claim_size;
    struct name layer;
    char *name; /* NULL outside a player */
    int backpacks, belongings;
    bool lists_quests; /* Vending machines have `position` elements too. */
    json_t *indices;   /* of the sink's players, by id */
};

static char *id_in(const struct xml_element *element, const char *platform_key,
                   const char *user_key)
{
    const char *platform = xml_attribute(element, platform_key);
    const char *user = xml_attribute(element, user_key);
    return platform && user ? text_format("%s_%s", platform, user) : NULL;
}

static char *player_id(const struct xml_element *element)
{
    char *id = id_in(element, "platform", "userid");
    return id ? id : text_copy(xml_attribute(element, "id"));
}

/* Gives the id as it stands in the name of the player's layer. */
static char *mended_id(const char *id)
{
    return text_copy(player_of_layer(player_layer(id).text, PRIVATE_PREFIX));
}

static void add_ally(struct sink *sink, const struct xml_element *element,
                     struct known_player *player, const char *id)
{
    if (player->allies.count < ALLIES_MAX)
        *list_add(&player->allies) = mended_id(id);
    else
        sink_warn(sink, "%s, line %lu, is passed over: a player has at most %d allies",
                  element->path, element->line, ALLIES_MAX);
}

/* Older versions name an ally inside the element of each player. */
static void read_acl(struct sink *sink, const struct xml_element *element)
{
    char *id = player_id(element);
    if (id)
        add_ally(sink, element, &sink->players.items[sink->players.count - 1], id);
    free(id);
}

/* Newer versions list each pair once, after the players. An invitation has another status. */
static void read_pair(struct sink *sink, const json_t *indices, const struct xml_element *element)
{
    const char *status = xml_attribute(element, "status");
    char *ids[] = {id_in(element, "aplatform", "auserid"), id_in(element, "bplatform", "buserid")};
    for (int i = 0; i < 2 && ids[0] && ids[1] && status && text_equal(status, "allies"); i++) {
        char *own = mended_id(ids[i]);
        const json_t *index = json_object_get(indices, own);
        if (index)
            add_ally(sink, element, &sink->players.items[json_integer_value(index)], ids[1 - i]);
        free(own);
    }
    free(ids[0]);
    free(ids[1]);
}

static void open_player(struct player *player, const struct xml_element *element)
{
    char *id = text_equal(element->name, "player") ? player_id(element) : NULL;
    text_replace(&player->name, NULL);
    if (!id)
        return;
    const char *name = xml_attribute(element, "playername");
    bool is_named = name && *name;
    *player = (struct player){player->sink, player->claim_size, player_layer(id),
                              .name = text_shorten(is_named ? name : id, PLAYER_TITLE_MAX),
                              .indices = player->indices};
    char *mended = mended_id(id);
    json_object_set_new(player->indices, mended,
                        json_integer((json_int_t)player->sink->players.count));
    *list_add(&player->sink->players) =
        (struct known_player){mended, .name = is_named ? text_copy(player->name) : NULL};
    if (is_named)
        *list_add(&player->sink->titles) = (struct title){player->layer, text_copy(player->name)};
    json_t *fields = place_fields(player->sink, element, "position", &position);
    if (fields) {
        json_object_set_new(fields, "edge", json_true());
        place_add(player->sink, element, fields, player->layer.text, text_copy(LAST_SEEN_MARKER),
                  player->name);
    }
    free(id);
}

/* A claim is a square with the claim block in the middle. */
static char *shape_claim(json_t *fields, const struct player *owner)
{
    int size = owner->claim_size, before = size / 2, after = size - before;
    double x = place_number(fields, "x"), y = place_number(fields, "y");
    json_t *corners = json_array();
    for (int i = 0; i < 4; i++)
        json_array_append_new(corners,
                              json_pack("[oo]", json_plain_number(x + (i % 3 ? after : -before)),
                                        json_plain_number(y + (i / 2 ? after : -before))));
    json_object_update_new(fields, json_pack("{s:{s:o}, s:s, s:{s:[s], s:i}}", "shape", "polygon",
                                             corners, "color", claim_color_of(owner->layer.text),
                                             "data", "owners", owner->name, "area", size * size));
    return text_format("claim-%.0f-%.0f-%.0f", x, place_number(fields, "height"), y);
}

static char *quest_id(const struct xml_element *element)
{
    const char *id = xml_attribute(element, "id"),
               *type = xml_attribute(element, "positiondatatype");
    return text_format("quest-%s-%s", id ? id : "", type ? type : "");
}

static void add_belonging(struct player *player, const struct xml_element *element)
{
    static const struct belonging {
        const char *element, *label;
        const struct place_kind *kind;
    } belongings[] = {{"bedroll", "bedroll", &bedroll},
                      {"backpack", "backpack", &backpack},
                      {"position", "quest", &quest},
                      {"lpblock", "land claim", &claim}};
    for (const struct belonging *it = belongings; it < belongings + COUNT(belongings); it++) {
        if (!text_equal(element->name, it->element) ||
            (it->kind == &quest && !player->lists_quests))
            continue;
        if (++player->belongings == BELONGINGS_MAX + 1)
            sink_warn(player->sink, "%s, line %lu: only the first %d places of %s are shown",
                      element->path, element->line, BELONGINGS_MAX, player->name);
        json_t *fields = player->belongings <= BELONGINGS_MAX
                             ? place_fields(player->sink, element, "pos", it->kind)
                             : NULL;
        if (!fields)
            continue;
        char *name = text_format("%s: %s", player->name, it->label);
        char *id = it->kind == &claim      ? shape_claim(fields, player)
                   : it->kind == &quest    ? quest_id(element)
                   : it->kind == &backpack ? text_format("backpack-%d", ++player->backpacks)
                                           : text_copy(it->element);
        place_add(player->sink, element, fields, player->layer.text, id, name);
        free(name);
    }
}

static void visit(void *context, const struct xml_element *element)
{
    struct player *player = context;
    if (element->depth == 2)
        player->lists_quests = text_equal(element->name, "questpositions");
    if (element->depth == 1)
        open_player(player, element);
    else if (player->name && text_equal(element->name, "acl"))
        read_acl(player->sink, element);
    else if (text_equal(element->name, "ally"))
        read_pair(player->sink, player->indices, element);
    else if (player->name)
        add_belonging(player, element);
}

static void count_place(void *count, const struct xml_element *element)
{
    *(size_t *)count += xml_attribute(element, "pos") || text_equal(element->name, "player");
}

/* Counting costs a small share of what making and storing the markers would. */
static bool check_size(const char *path, struct fault *err)
{
    size_t count = 0;
    return xml_read(path, count_place, &count, err) &&
           (count <= PLACES_MAX ||
            fail(err, FAULT_PAST_LIMIT,
                 "%s lists %zu players and places, past the limit of %d, so its markers stay as "
                 "they were; remove the players who have long left from it",
                 path, count, PLACES_MAX));
}

bool players_read(const struct source *source, const struct part *part, struct sink *sink,
                  struct fault *err)
{
    (void)source;
    struct player player = {sink, .claim_size = part->role, .indices = json_object()};
    bool ok = check_size(part->path, err) && xml_read(part->path, visit, &player, err);
    json_decref(player.indices);
    free(player.name);
    return ok;
}
