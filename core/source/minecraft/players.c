#include "core/source/minecraft/players.h"

#include "core/layer/player.h"

#include <math.h>

#define NAMES_FILE "usercache.json"
/* The game keeps 1,000 names, in a tenth of this. Parsed, JSON may take 70 times its size. */
#define NAMES_BYTES_MAX MIB

enum {
    UUID_LENGTH = 36
};

static const struct marker_look position_look = {"players", "player", "#4fc3f7"},
                                bed_look = {"beds", "bed", "#81c784"},
                                death_look = {"deaths", "skull", "#90a4ae"};

struct player {
    const struct part *part;
    struct sink *sink;
    struct name layer;
    char *name;
};

/* The game's backups and half-written files have longer names. */
static bool parse_file_name(const char *name, struct name *id)
{
    bool is_players =
        strspn(name, "0123456789abcdef-") == UUID_LENGTH && text_equal(name + UUID_LENGTH, ".dat");
    *id = (struct name){0};
    if (is_players)
        memcpy(id->text, name, UUID_LENGTH);
    return is_players;
}

static void add_position(const struct player *player, struct nbt_value root)
{
    double position[3], rotation[2];
    if (!marking_is_here(player->part->shared, nbt_member(root, "Dimension")) ||
        !nbt_to_numbers(nbt_member(root, "Pos"), position, 3))
        return;
    json_t *fields = fields_at_position(&position_look, position);
    json_object_set_new(fields, "edge", json_true());
    if (nbt_to_numbers(nbt_member(root, "Rotation"), rotation, 2)) /* A yaw of 0 faces south. */
        json_object_set_new(fields, "heading",
                            json_plain_number(fmod(fmod(round(rotation[0]), 360) + 540, 360)));
    sink_add_marker(player->sink, player->part, fields, player->layer.text, LAST_SEEN_MARKER,
                    player->name);
}

static void add_block(const struct player *player, const struct marker_look *look,
                      const double position[3], const char *id, const char *label)
{
    char *name = text_format("%s: %s", player->name, label);
    sink_add_marker(player->sink, player->part, fields_at_block(look, position), player->layer.text,
                    id, name);
    free(name);
}

static bool find_place(const struct marking *marking, struct nbt_value place, double position[3])
{
    return marking_is_here(marking, nbt_member(place, "dimension")) &&
           nbt_to_numbers(nbt_member(place, "pos"), position, 3);
}

/* The bed has been in "respawn" since 1.21.5. */
static void add_bed_and_death(const struct player *player, struct nbt_value root)
{
    const struct marking *marking = player->part->shared;
    double position[3];
    if (find_place(marking, nbt_member(root, "respawn"), position) ||
        (marking_is_here(marking, nbt_member(root, "SpawnDimension")) &&
         position_read(root, (const char *[]){"SpawnX", "SpawnY", "SpawnZ"}, position)))
        add_block(player, &bed_look, position, "bed", "bed");
    if (find_place(marking, nbt_member(root, "LastDeathLocation"), position))
        add_block(player, &death_look, position, "death", "last death");
}

/* The server forgets a name after a month away, so the part keeps it as its fingerprint. */
static char *find_name(const struct part *part, const char *id, struct nbt_value root,
                       const struct buffer *kept)
{
    const struct marking *marking = part->shared;
    char *name = text_copy(json_string_value(json_object_get(marking->names, id)));
    if (!name)
        name = nbt_to_text(nbt_member(nbt_member(root, "bukkit"), "lastKnownName"));
    if (!name && kept->size)
        name = must(strndup((const char *)kept->bytes, kept->size));
    if (name && !text_is_label(name, PLAYER_TITLE_MAX))
        text_replace(&name, NULL);
    return name;
}

static bool read_player(const struct source *source, const struct part *part, struct sink *sink,
                        struct fault *err)
{
    (void)source;
    struct name id;
    struct buffer plain = {0};
    struct nbt_value root;
    parse_file_name(part->name, &id);
    bool ok = marking_read_file(part, sink, &plain, &root, err);
    char *name = find_name(part, id.text, root, &sink->old_fingerprints);
    struct player player = {part, sink, player_private_layer(id.text), name ? name : id.text};
    add_position(&player, root);
    add_bed_and_death(&player, root);
    if (name)
        buffer_append_text(&sink->fingerprints, name);
    if (name && sink->markers.count)
        *list_add(&sink->titles) = (struct title){player.layer, text_copy(name)};
    *list_add(&sink->players) = (struct known_player){text_copy(id.text), .name = name};
    buffer_clear(&plain);
    return ok;
}

/* A server keeps the names beside the world, and the game's client beside its folder of saves. */
static char *names_path(const char *world)
{
    char *parent = path_parent(world), *grandparent = path_parent(parent);
    char *path =
        path_join(text_equal(path_base(parent), "saves") ? grandparent : parent, NAMES_FILE);
    free(grandparent);
    free(parent);
    return path;
}

static void load_names(struct marking *marking, struct survey *survey)
{
    char *path = names_path(marking->home.main_world);
    struct buffer content = {0};
    struct fault err;
    json_t *entry, *entries = NULL;
    if (marking_may_read(marking, path) &&
        !(file_read(path, NAMES_BYTES_MAX, &content, &err) &&
          (entries = json_parse(content.bytes, content.size, &err))))
        *list_add(&survey->omissions) =
            text_format("%s is passed over, so players may lack names: %s", path, err.message);
    marking->names = json_object();
    size_t index;
    json_array_foreach (entries, index, entry) {
        const char *id = json_string_value(json_object_get(entry, "uuid"));
        if (id && !json_object_get(marking->names, id)) /* The latest entry comes first. */
            json_object_set(marking->names, id, json_object_get(entry, "name"));
    }
    json_decref(entries);
    buffer_clear(&content);
    free(path);
}

static void add_player_file(struct marking *marking, struct survey *survey, const char *folder,
                            const char *file)
{
    struct name id;
    struct part *part = parse_file_name(file, &id)
                            ? marking_add_file(marking, survey, file, path_join(folder, file))
                            : NULL;
    if (!part)
        return;
    if (!marking->names)
        load_names(marking, survey);
    const char *name = json_string_value(json_object_get(marking->names, id.text));
    part->read = read_player;
    if (name)
        part->stamp = stamp_mix(part->stamp, name, strlen(name));
}

/* The files moved in 26.1. */
void player_files_survey(struct marking *marking, struct survey *survey)
{
    char *folder = path_join(marking->home.main_world, "players/data");
    if (!folder_exists(folder)) {
        free(folder);
        folder = path_join(marking->home.main_world, "playerdata");
    }
    text_list files = {0};
    struct fault err;
    if (marking_may_read(marking, folder)) {
        *list_add(&survey->folders) = text_copy(folder);
        if (!folder_list(folder, &files, &err))
            *list_add(&survey->omissions) = text_copy(err.message);
    }
    list_each (file, &files)
        add_player_file(marking, survey, folder, *file);
    text_list_clear(&files);
    free(folder);
}
