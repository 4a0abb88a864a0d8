/* A stand-in plays a running game on a free port of the loopback interface, with the quirks of the
 * game's console. It has a thread of its own, and serves one client at a time. */
#pragma once

#include "tests/support/daemon.h"

#include <pthread.h>
#include <stdatomic.h>

#define GAME_PASSWORD "sésame of the game"
#define PLAYER_ADDRESS "203.0.113.77"

/* In 7 Days to Die, number N has the entity id N and the ids Steam_N and EOS_N. In Minecraft, N is
 * the end of the UUID. */
struct actor {
    int number;
    const char *name;
    double x, height, z, yaw;
    const char *dimension; /* NULL for the overworld */
    int score;
    bool may_trigger, is_spectator, has_hidden_tag;
    bool is_local; /* On a LAN, 7 Days to Die has only an id made of the name. */
};

struct stand_in {
    const char *url;
    void (*converse)(struct stand_in *game);
    int listener;
    pthread_t thread;
    atomic_int connections, wrong_passwords, polls, serialisations;
    /* Set these before the daemon connects. */
    const char *password;  /* NULL for none */
    const char *separator; /* This stands between RCON's entries. */
    atomic_bool is_booting, is_mute, is_folia;
    atomic_int failures; /* This many of the next lists fail after their first row. */

    pthread_mutex_t lock; /* guards everything below */
    int client;           /* -1 without one */
    bool is_logged_in, has_objective;
    const char *objective_title;
    const char *stray_reply; /* Another tool's, which RCON puts before each list of positions. */
    void (*after_command)(struct stand_in *game, const char *command); /* It may be NULL. */
    LIST(struct actor) actors;
};

struct stand_in *stand_in_telnet(void);
struct stand_in *stand_in_rcon(void);
struct stand_in *stand_in_start(const char *scheme, void (*converse)(struct stand_in *game));

/* Replaces the actor of that number, or lets a new one join. */
void stand_in_put(struct stand_in *game, struct actor actor);
void stand_in_remove(struct stand_in *game, int number);
void stand_in_hang_up(struct stand_in *game);
/* Returns once the daemon has dealt with all that has happened so far. */
void stand_in_await_polls(struct stand_in *game);

/* Sends a line of 7 Days to Die's log, after its date, uptime and level. */
void stand_in_log(struct stand_in *game, const char *line);
/* Types `/trigger map set CODE` in Minecraft, as soon as the player may. */
void stand_in_trigger(struct stand_in *game, int number, const char *code);

/* For the protocols: sends in small pieces, so that lines and packets arrive split. */
void stand_in_send(struct stand_in *game, const void *bytes, size_t size);

/* Waits until the link in /info has all that `pattern` has. */
void await_link(struct daemon *daemon, const char *pattern);
/* Waits until GET /players has that list. */
void await_players(struct client *client, const char *list);

struct pending_sign_in {
    const char *code, *say;
    struct client *browser;
};

struct pending_sign_in begin_sign_in(struct daemon *daemon);
void expect_still_waiting(struct pending_sign_in sign_in);
void await_signed_in(struct pending_sign_in sign_in, const char *player);
