#include "server/maps/from_server.h"

#include "server/config/generators.h"

#define CLAIM_SIZE_KEY "claim_size"

static void take_sources(struct map_settings *map, const struct game_server *server)
{
    source_set_path(map->sources.items, server->world);
    if (!server->backdrop || map->sources.count > 1)
        return;
    struct source backdrop = {.origin = text_copy(map->sources.items->origin)};
    source_set_path(&backdrop, server->backdrop);
    *list_add(&map->sources) = backdrop;
    *list_add(&map->server_notes) = text_format("preview of the whole world: %s", backdrop.path);
}

static void take_claim_size(struct map_settings *map, int size)
{
    json_t **options = &map->sources.items->options;
    if (!size || json_object_get(*options, CLAIM_SIZE_KEY))
        return;
    *options = *options ? *options : json_object();
    json_set_take(options, CLAIM_SIZE_KEY, json_integer(size));
    *list_add(&map->server_notes) = text_format("claim size: %d blocks", size);
}

static void take_link(struct map_settings *map, const struct game_server *server, bool is_left_out)
{
    struct link_settings *link = &map->link;
    if (is_left_out) {
        *list_add(&map->server_notes) = text_copy("no live players or sign-in: --no-game");
        return;
    }
    if (!link->protocol && name_is(&map->game, map->id.text)) {
        link->protocol = server->link.protocol;
        link->address = server->link.address;
    }
    if (link->protocol == server->speaks)
        link->password = text_copy(server->link.password);
    char *place = link->protocol ? link_place(link) : NULL;
    if (place)
        *list_add(&map->server_notes) = text_format("live players and sign-in: %s", place);
    else if (server->link_advice)
        *list_add(&map->server_notes) =
            text_format("no live players or sign-in: %s", server->link_advice);
    free(place);
}

static void take(struct map_settings *map, const struct game_server *server,
                 const struct options *options)
{
    map->server = text_copy(server->folder);
    map->server_file = text_copy(server->file);
    map->server_stamp = game_server_stamp(server);
    map->has_companions = true;
    if (!map->fixed_by[CHOICE_NAME])
        text_replace(&map->name, server->name ? server->name : path_base(server->folder));
    take_sources(map, server);
    take_claim_size(map, server->claim_size);
    take_link(map, server, options->no_game);
    list_each (note, &server->notes)
        *list_add(&map->server_notes) = text_copy(*note);
}

static char *server_file_of(const struct source *source)
{
    return source_is_generator(source) ? NULL : game_server_file(source->path);
}

void map_take_server(struct map_settings *map, const struct options *options,
                     text_list *extra_worlds, struct diagnostics *diagnostics)
{
    for (size_t i = 1; i < map->sources.count; i++) {
        char *file = server_file_of(&map->sources.items[i]);
        if (file)
            *list_add(&diagnostics->errors) = text_format(
                "%s: a server must be the first source of its map; a config gives each its own",
                file);
        free(file);
    }
    char *file = map->sources.count ? server_file_of(map->sources.items) : NULL;
    if (!file)
        return;
    struct game_server server;
    struct fault err;
    if (game_server_read(&server, file, &err)) {
        take(map, &server, options);
        *extra_worlds = text_list_copy(&server.extra_worlds);
    } else {
        *list_add(&diagnostics->errors) = text_copy(err.message);
        source_list_clear(&map->sources);
    }
    game_server_clear(&server);
    free(file);
}

void maps_note_server_worlds(struct settings *settings)
{
    list_each (first, &settings->maps) {
        if (!first->server_file)
            continue;
        text_list notes = {0};
        *list_add(&notes) =
            text_format("server \"%s\", by %s", map_name(first), first->server_file);
        list_each (map, &settings->maps)
            if (texts_equal_or_absent(map->server, first->server) &&
                name_is(&map->game, first->game.text) &&
                (map != first || folder_exists(map->sources.items->path)))
                *list_add(&notes) =
                    text_format("map %s: %s", map->id.text, map->sources.items->path);
        list_each (note, &first->server_notes)
            *list_add(&notes) = *note;
        free(first->server_notes.items);
        first->server_notes = notes;
    }
}
