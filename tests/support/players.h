/* Players, as a game pushes them and as they sign in. */
#pragma once

#include "tests/support/api.h"

/* As the admin. `fields` are the members of the body of PUT /players/<id>. */
void push_player(struct daemon *daemon, const char *id, const char *fields);
/* Goes through all of signing in, with the admin vouching. */
struct client *sign_in_as(struct daemon *daemon, const char *id);
/* PATCH /players/<id>, whose body has these members. */
struct reply choose(struct client *client, const char *id, const char *fields);
/* The two name each other in pushes. */
void push_alliance(struct daemon *daemon, const char *id, const char *other);
