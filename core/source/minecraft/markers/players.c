#include "core/source/minecraft/markers/players.h"

#include "core/layer/player.h"

#include <ctype.h>
#include <math.h>

#define NAMES_FILE "usercache.json"

enum {
    UUID_LENGTH = 36,
    SIBLINGS_MAX = 256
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

/* Bukkit names a player's world by an id of two longs, which that world's uid.dat has too. Older
 * servers give only the kind of world as the dimension. */
static bool is_here(const struct marking *marking, struct nbt_value root)
{
    struct nbt_value halves[] = {nbt_member(root, "WorldUUIDMost"),
                                 nbt_member(root, "WorldUUIDLeast")};
    if (!marking->has_world_id || halves[0].tag != NBT_LONG || halves[1].tag != NBT_LONG)
        return dimension_is(nbt_member(root, "Dimension"), marking->players_name);
    return memcmp(halves[0].at.at, marking->world_id, sizeof(int64_t)) == 0 &&
           memcmp(halves[1].at.at, marking->world_id + sizeof(int64_t), sizeof(int64_t)) == 0;
}

static bool find_place(const struct marking *marking, struct nbt_value place, double position[3])
{
    return dimension_is(nbt_member(place, "dimension"), marking->players_name) &&
           nbt_to_numbers(nbt_member(place, "pos"), position, 3);
}

/* The bed has been in "respawn" since 1.21.5. */
static void find_places(const struct marking *marking, struct nbt_value root,
                        struct saved_player *player)
{
    double rotation[2] = {0};
    player->has_position =
        is_here(marking, root) && nbt_to_numbers(nbt_member(root, "Pos"), player->position, 3);
    player->has_heading = nbt_to_numbers(nbt_member(root, "Rotation"), rotation, 2);
    player->heading = round(rotation[0]) + 180; /* A yaw of 0 faces south. */
    player->has_bed =
        find_place(marking, nbt_member(root, "respawn"), player->bed) ||
        (dimension_is(nbt_member(root, "SpawnDimension"), marking->players_name) &&
         position_read(root, (const char *[]){"SpawnX", "SpawnY", "SpawnZ"}, player->bed));
    player->has_death = find_place(marking, nbt_member(root, "LastDeathLocation"), player->death);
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
    struct saved_player player = {id.text, .name = name};
    find_places(part->shared, root, &player);
    /* Another world's players may have nothing to do with this one. */
    if (!part->role || player.has_position || player.has_bed || player.has_death)
        sink_add_player(sink, part, &player);
    if (name)
        buffer_append_text(&sink->fingerprints, name);
    free(name);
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
        !(file_read(path, USER_CACHE_BYTES_MAX, &content, &err) &&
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
    part->role = !text_equal(marking->players_name, marking->home.id);
    part->stamp = stamp_mix(part->stamp, marking->world_id, sizeof marking->world_id);
    if (name)
        part->stamp = stamp_mix(part->stamp, name, strlen(name));
}

/* The files moved in 26.1. */
static char *players_folder_of(const char *world)
{
    char *folder = path_join(world, "players/data");
    if (folder_exists(folder))
        return folder;
    free(folder);
    return path_join(world, "playerdata");
}

/* Gives the folder of players that was last written among those of the worlds beside this one. */
static char *find_servers_players(const char *world)
{
    char *server = path_parent(world), *found = NULL;
    text_list names = {0};
    struct fault ignored;
    struct stat status;
    time_t latest = 0;
    folder_list(server, &names, &ignored);
    for (size_t i = 0; i < names.count && i < SIBLINGS_MAX; i++) {
        char *sibling = path_join(server, names.items[i]), *folder = players_folder_of(sibling);
        if (stat(folder, &status) == 0 && status.st_mtime >= latest &&
            folder_holds(folder, ".dat")) {
            latest = status.st_mtime;
            text_replace(&found, folder);
        }
        free(folder);
        free(sibling);
    }
    text_list_clear(&names);
    free(server);
    return found;
}

/* A plugin's world has no players of its own. The server's main world keeps them, and calls the
 * dimension after the folder of the plugin's. */
static char *find_players(struct marking *marking)
{
    const struct dimension_home *home = &marking->home;
    char *own = players_folder_of(home->main_world);
    bool is_worlds_only_land =
        text_equal(home->folder, home->world) || !holds_overworld(home->world);
    char *servers = is_worlds_only_land && !folder_holds(own, ".dat")
                        ? find_servers_players(home->world)
                        : NULL;
    if (!servers)
        return own;
    free(own);
    free(marking->players_name);
    marking->players_name = text_format(NAMESPACE "%s", path_base(home->world));
    for (char *c = marking->players_name; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return servers;
}

static void load_world_id(struct marking *marking)
{
    const struct dimension_home *home = &marking->home;
    char *path = path_join(holds_overworld(home->world) ? home->folder : home->world, "uid.dat");
    struct buffer content = {0};
    struct fault ignored;
    marking->has_world_id = file_read(path, sizeof marking->world_id, &content, &ignored) &&
                            content.size == sizeof marking->world_id;
    if (marking->has_world_id)
        memcpy(marking->world_id, content.bytes, content.size);
    buffer_clear(&content);
    free(path);
}

void player_files_survey(struct marking *marking, struct survey *survey)
{
    char *folder = find_players(marking);
    load_world_id(marking);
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
