/* A protocol follows one game for a link, and calls the functions below to say what it finds. */
#pragma once

#include "server/games/connection.h"
#include "server/games/link.h"
#include "server/games/sighting.h"

#define POLL_INTERVAL SECOND

/* Each runs until the game is lost or the link stops, and says why in `err`. FAULT_FORBIDDEN means
 * that the password is refused. The link closes the connection. */
typedef void protocol_follow(struct link *link, struct connection *connection, struct fault *err);
protocol_follow telnet_follow, rcon_follow, luanti_follow;

/* `players` are all who are in the game, so any others have left. */
void link_see(struct link *link, const sighting_list *players);
/* Says why there is no list of players, though the connection stands. */
__attribute__((format(printf, 2, 3))) void link_note_waiting(struct link *link, const char *format,
                                                             ...);
/* Logs a warning, unless this link has done so before. */
__attribute__((format(printf, 2, 3))) void link_warn_once(struct link *link, const char *format,
                                                          ...);
/* Gives a literal that says why no code can be heard, or NULL once they can. */
void link_bar_sign_ins(struct link *link, const char *reason);
void link_vouch(struct link *link, const struct sighting *player, const char *code);
