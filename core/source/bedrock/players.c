#include "core/source/bedrock/players.h"

#include "core/layer/player.h"
#include "core/source/bedrock/little_nbt.h"
#include "core/source/minecraft/markers/marking.h"

#include <md5.h>

#define SERVER_PLAYER "player_server_"
#define LOCAL_PLAYER "~local_player"
#define EYE_HEIGHT 1.62
#define ALLOWLIST_BYTES_MAX MIB

enum {
    UUID_LENGTH = 36
};

/* An account's key has a version 3 UUID that is made from its number. */
static char *key_of_account(const char *xuid)
{
    char *text = text_format("pocket-auth-1-xuid:%s", xuid), hex[MD5_DIGEST_STRING_LENGTH];
    MD5Data((const uint8_t *)text, strlen(text), hex);
    free(text);
    hex[12] = '3';
    hex[16] = "89ab"[(hex[16] <= '9' ? hex[16] - '0' : hex[16] - 'a' + 10) & 3];
    return text_format("player_%.8s-%.4s-%.4s-%.4s-%s", hex, hex + 8, hex + 12, hex + 16, hex + 20);
}

static void add_name(json_t *names, const json_t *entry)
{
    const json_t *xuid = json_object_get(entry, "xuid");
    const char *name = json_string_value(json_object_get(entry, "name"));
    if (!xuid || !name || !text_is_label(name, PLAYER_TITLE_MAX))
        return;
    char *number = json_is_string(xuid) ? text_trim(json_string_value(xuid)) : json_text(xuid);
    char *key = key_of_account(number);
    json_object_set_new(names, key, json_string(name));
    free(key);
    free(number);
}

static void load_allowlist(const char *path, json_t *names, struct survey *survey)
{
    struct buffer content = {0};
    struct fault err;
    json_t *entry, *entries = NULL;
    if (file_exists(path) &&
        !(file_read(path, ALLOWLIST_BYTES_MAX, &content, &err) &&
          (!content.size || (entries = json_parse(content.bytes, content.size, &err)))))
        *list_add(&survey->omissions) =
            text_format("%s is passed over, so players lack names: %s", path, err.message);
    size_t index;
    json_array_foreach (entries, index, entry)
        add_name(names, entry);
    json_decref(entries);
    buffer_clear(&content);
}

/* A server keeps its worlds in the folder "worlds". */
static void load_names(struct bedrock_world *world, struct survey *survey)
{
    static const char *const files[] = {"whitelist.json", "allowlist.json"};
    char *worlds = path_parent(world->folder), *server = path_parent(worlds);
    bool is_servers = text_equal(path_base(worlds), "worlds");
    world->names_by_key = json_object();
    for (size_t i = 0; is_servers && i < COUNT(files); i++) {
        char *path = path_join(server, files[i]);
        load_allowlist(path, world->names_by_key, survey);
        free(path);
    }
    if (is_servers)
        *list_add(&survey->folders) = text_copy(server);
    free(server);
    free(worlds);
}

static struct nbt_value root_of(const struct entry *entry, struct buffer *copy)
{
    struct input in = input_of(entry->value);
    return little_nbt_take(&in, copy);
}

/* An account's record names the key of its player. */
static void link_account(const struct bedrock_world *world, const struct entry *entry,
                         json_t *names, struct buffer *copy)
{
    json_t *name =
        json_object_getn(world->names_by_key, (const char *)entry->key.start, entry->key.size);
    char *key = name ? nbt_to_text(nbt_member(root_of(entry, copy), "ServerId")) : NULL;
    if (key)
        json_object_set_new(names, key, json_string(json_string_value(name)));
    free(key);
}

static bool is_in(struct nbt_value root, const char *member, enum dimension_id dimension)
{
    double number = DIMENSION_OVERWORLD;
    nbt_to_number(nbt_member(root, member), &number);
    return number == dimension;
}

static bool find_place(struct nbt_value root, const char *const names[4],
                       enum dimension_id dimension, double position[3])
{
    return is_in(root, names[3], dimension) && position_read(root, names, position) &&
           position[0] != INT32_MIN && position[1] != -1;
}

static void add_player(const struct part *part, struct sink *sink, struct nbt_value root,
                       struct saved_player player)
{
    enum dimension_id here = ((const struct bedrock_world *)part->shared)->view.dimension;
    double rotation[2] = {0}, has_died = 0;
    if (!root.tag) {
        sink_warn(sink, "%s: the record of player %s is damaged", part->path, player.id);
        return;
    }
    player.has_position = is_in(root, "DimensionId", here) &&
                          nbt_to_numbers(nbt_member(root, "Pos"), player.position, 3);
    player.position[1] -= EYE_HEIGHT;
    player.has_heading = nbt_to_numbers(nbt_member(root, "Rotation"), rotation, 2);
    player.heading = rotation[0] + 180; /* A yaw of 0 faces south. */
    player.has_bed = find_place(
        root, (const char *[]){"SpawnX", "SpawnY", "SpawnZ", "SpawnDimension"}, here, player.bed);
    nbt_to_number(nbt_member(root, "HasDiedBefore"), &has_died);
    player.has_death = has_died && find_place(root,
                                              (const char *[]){"DeathPositionX", "DeathPositionY",
                                                               "DeathPositionZ", "DeathDimension"},
                                              here, player.death);
    sink_add_player(sink, part, &player);
}

static void add_server_player(const struct part *part, struct sink *sink, const struct entry *entry,
                              const json_t *names, struct buffer *copy)
{
    char *key = must(strndup((const char *)entry->key.start, entry->key.size));
    const char *id = key + strlen(SERVER_PLAYER);
    if (strlen(id) == UUID_LENGTH && strspn(id, "0123456789abcdef-") == UUID_LENGTH)
        add_player(
            part, sink, root_of(entry, copy),
            (struct saved_player){id, .name = json_string_value(json_object_get(names, key))});
    free(key);
}

/* The keys of accounts have a hexadecimal digit where those of players have an s, so they are met
 * first. */
static void add_players(const struct part *part, struct sink *sink, struct cursor *cursor)
{
    struct slice start = slice_of_text("player_");
    json_t *names = json_object();
    struct buffer copy = {0};
    const struct entry *entry = cursor_seek(cursor, start);
    for (; entry && slice_starts_with(entry->key, start); entry = cursor_next(cursor))
        if (slice_starts_with(entry->key, slice_of_text(SERVER_PLAYER)))
            add_server_player(part, sink, entry, names, &copy);
        else
            link_account(part->shared, entry, names, &copy);
    entry = cursor_find(cursor, slice_of_text(LOCAL_PLAYER));
    if (entry)
        add_player(part, sink, root_of(entry, &copy),
                   (struct saved_player){"local", .name = "Local player"});
    buffer_clear(&copy);
    json_decref(names);
}

/* If a table goes meanwhile, the part fails as busy, and is soon read again. */
static bool read_players(const struct source *source, const struct part *part, struct sink *sink,
                         struct fault *err)
{
    (void)source;
    struct cursor *cursor = cursor_new(((const struct bedrock_world *)part->shared)->view.snapshot);
    add_players(part, sink, cursor);
    bool ok = cursor_check(cursor, err);
    cursor_free(cursor);
    return ok;
}

void bedrock_players_survey(struct bedrock_world *world, struct survey *survey)
{
    load_names(world, survey);
    char *names = json_text(world->names_by_key);
    *list_add(&survey->parts) =
        (struct part){.name = text_copy("players"),
                      .path = text_copy(world->view.snapshot->folder),
                      .stamp = stamp_mix(world->view.players_stamp, names, strlen(names)),
                      .area = AREA_EVERYWHERE,
                      .shared = world,
                      .read = read_players};
    free(names);
}
