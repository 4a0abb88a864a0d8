#include "core/source/7dtd/players.h"

#include "core/source/7dtd/places.h"
#include "core/source/7dtd/save.h"

enum {
    CLAIM_REACH = 20,
    PLAYER_NAME_MAX = 200
};

static const struct place_kind position = {"players", "player", "#4fc3f7"},
                               bedroll = {"bedrolls", "bed", "#81c784"},
                               backpack = {"backpacks", "backpack", "#ffb74d"},
                               quest = {"quests", "quest", "#ffd54f"},
                               claim = {"claims", "claim", "#ba68c8"};

/* This is the player whose XML element is open. */
struct player {
    struct sink *sink;
    struct name layer;
    char *name; /* NULL outside a player */
    int backpacks;
};

static char *player_id(const struct xml_element *element)
{
    const char *platform = xml_attribute(element, "platform");
    const char *user = xml_attribute(element, "userid");
    return platform && user ? text_format("%s_%s", platform, user)
                            : text_copy(xml_attribute(element, "id"));
}

static void open_player(struct player *player, const struct xml_element *element)
{
    char *id = text_equal(element->name, "player") ? player_id(element) : NULL;
    text_replace(&player->name, NULL);
    if (!id)
        return;
    const char *name = xml_attribute(element, "playername");
    bool is_named = name && *name;
    *player = (struct player){player->sink, player_layer(id),
                              .name = text_shorten(is_named ? name : id, PLAYER_NAME_MAX)};
    if (is_named)
        *list_add(&player->sink->titles) = (struct title){player->layer, text_copy(player->name)};
    json_t *fields = place_fields(player->sink, element, "position", &position);
    if (fields) {
        json_object_set_new(fields, "edge", json_true());
        place_add(player->sink, element, fields, player->layer.text, text_copy("position"),
                  player->name);
    }
    free(id);
}

/* A claim is 41 blocks square, with the claim block in the middle. */
static char *shape_claim(json_t *fields)
{
    double x = place_number(fields, "x"), y = place_number(fields, "y");
    json_t *corners = json_array();
    for (int i = 0; i < 4; i++)
        json_array_append_new(
            corners,
            json_pack("[oo]", json_plain_number(x + (i % 3 ? CLAIM_REACH + 1 : -CLAIM_REACH)),
                      json_plain_number(y + (i / 2 ? CLAIM_REACH + 1 : -CLAIM_REACH))));
    json_object_set_new(fields, "shape", json_pack("{s:o}", "polygon", corners));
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
        json_t *fields = text_equal(element->name, it->element)
                             ? place_fields(player->sink, element, "pos", it->kind)
                             : NULL;
        if (!fields)
            continue;
        char *name = text_format("%s: %s", player->name, it->label);
        char *id = it->kind == &claim      ? shape_claim(fields)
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
    if (element->depth == 1)
        open_player(player, element);
    else if (player->name)
        add_belonging(player, element);
}

bool players_read(const struct source *source, const struct part *part, struct sink *sink,
                  struct fault *err)
{
    (void)source;
    struct player player = {.sink = sink};
    bool ok = xml_read(part->path, visit, &player, err);
    free(player.name);
    return ok;
}
