#include "tests/support/games/stand_in.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <sys/param.h>
#include <unistd.h>

#define LOOK_MICROSECONDS 20000

static void *serve_clients(void *argument)
{
    struct stand_in *game = argument;
    for (int client; (client = accept4(game->listener, NULL, NULL, SOCK_CLOEXEC)) >= 0;) {
        setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
        pthread_mutex_lock(&game->lock);
        game->client = client;
        pthread_mutex_unlock(&game->lock);
        game->connections++;
        game->converse(game);
        pthread_mutex_lock(&game->lock);
        close(client);
        game->client = -1;
        game->is_logged_in = false;
        pthread_mutex_unlock(&game->lock);
    }
    return NULL;
}

static void finish(void *argument)
{
    struct stand_in *game = argument;
    shutdown(game->listener, SHUT_RDWR);
    stand_in_hang_up(game);
    pthread_join(game->thread, NULL);
    close(game->listener);
    free(game->actors.items);
}

struct stand_in *stand_in_start(const char *scheme, void (*converse)(struct stand_in *game))
{
    struct stand_in *game = scratch(sizeof *game);
    struct sockaddr_in address = {AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    game->listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    expect(bind(game->listener, (struct sockaddr *)&address, sizeof address) == 0 &&
               listen(game->listener, 8) == 0 &&
               getsockname(game->listener, (struct sockaddr *)&address,
                           &(socklen_t){sizeof address}) == 0,
           "cannot listen");
    game->url = text("%s://127.0.0.1:%d", scheme, ntohs(address.sin_port));
    game->converse = converse;
    game->password = GAME_PASSWORD;
    game->separator = game->stray_reply = "";
    game->objective_title = "map";
    game->client = -1;
    setenv("CHUNKMAP_GAME_PASSWORD", GAME_PASSWORD, true);
    pthread_mutex_init(&game->lock, NULL);
    pthread_create(&game->thread, NULL, serve_clients, game);
    return at_end(finish, game);
}

void stand_in_put(struct stand_in *game, struct actor actor)
{
    /* A test's own texts are freed before the stand-in stops. */
    static text_list names;
    if (actor.name)
        actor.name = *list_add(&names) = text_copy(actor.name);
    pthread_mutex_lock(&game->lock);
    struct actor *slot = NULL;
    list_each (other, &game->actors)
        if (other->number == actor.number)
            slot = other;
    *(slot ? slot : list_add(&game->actors)) = actor;
    pthread_mutex_unlock(&game->lock);
}

void stand_in_remove(struct stand_in *game, int number)
{
    pthread_mutex_lock(&game->lock);
    size_t kept = 0;
    list_each (actor, &game->actors)
        if (actor->number != number)
            game->actors.items[kept++] = *actor;
    game->actors.count = kept;
    pthread_mutex_unlock(&game->lock);
}

void stand_in_hang_up(struct stand_in *game)
{
    pthread_mutex_lock(&game->lock);
    if (game->client >= 0)
        shutdown(game->client, SHUT_RDWR);
    pthread_mutex_unlock(&game->lock);
}

void stand_in_await_polls(struct stand_in *game)
{
    for (int enough = game->polls + 3; game->polls < enough;)
        usleep(LOOK_MICROSECONDS);
}

void stand_in_send(struct stand_in *game, const void *bytes, size_t size)
{
    for (size_t sent = 0, piece = 1; sent < size; sent += piece, piece = piece * 3 % 1021) {
        send(game->client, (const char *)bytes + sent, MIN(piece, size - sent), MSG_NOSIGNAL);
        sched_yield();
    }
}

void await_link(struct daemon *daemon, const char *pattern)
{
    while (!json_matches(json_object_get(json_of(get(daemon->admin, "/info")), "game"), pattern))
        usleep(LOOK_MICROSECONDS);
}

void await_players(struct client *client, const char *list)
{
    while (!json_matches(json_of(get(client, "/players")), text("{'players':[%s]}", list)))
        usleep(LOOK_MICROSECONDS);
}

struct pending_sign_in begin_sign_in(struct daemon *daemon)
{
    json_t *reply = json_of(expect_status(post(daemon->guest, "/sign-in", bytes_of("")), 201));
    return (struct pending_sign_in){
        json_string_value(json_object_get(reply, "code")),
        json_string_value(json_object_get(reply, "say")),
        client_new(daemon->origin, json_string_value(json_object_get(reply, "secret")))};
}

void expect_still_waiting(struct pending_sign_in sign_in)
{
    expect_status(get(sign_in.browser, "/sign-in"), 202);
}

void await_signed_in(struct pending_sign_in sign_in, const char *player)
{
    struct reply reply;
    while ((reply = get(sign_in.browser, "/sign-in")).status == 202)
        usleep(LOOK_MICROSECONDS);
    expect_json(reply, text("{'player':'%s'}", player));
}
