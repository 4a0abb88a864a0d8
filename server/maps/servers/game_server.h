/* A game server's own settings file says where its worlds are and how to reach it. It is only read.
 * It holds passwords, so no message here repeats a line or the value of a password. */
#pragma once

#include "core/base/file.h"
#include "server/config/link_settings.h"

/* chunkmap-pull leaves this file in its copy of a server that runs elsewhere. */
#define PULLED_MARK ".chunkmap-pull"

struct game_server {
    char *file, *folder;
    char *name;             /* NULL if it has none */
    char *world;            /* where its first world is, or else should be */
    bool has_world;         /* If it has none, `notes` lists the places tried. */
    char *backdrop;         /* a second source for the first map, or NULL */
    text_list extra_worlds; /* the folders of a plugin's worlds */
    int claim_size;         /* 0 if it is not known */
    /* The password is set even where the protocol is not, for a link that a flag gives. */
    struct link_settings link;
    enum link_protocol speaks;
    char *link_advice; /* the line to change, if it has no link */
    text_list notes;
};

/* Gives the settings file that the path is or holds, or NULL if it is no server. */
char *game_server_file(const char *path);
/* The server is to be cleared even if this fails. */
bool game_server_read(struct game_server *server, const char *file, struct fault *err);
/* The stamp changes with all that the maps take from the server. */
int64_t game_server_stamp(const struct game_server *server);
void game_server_clear(struct game_server *server);
