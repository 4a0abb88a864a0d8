/* These functions find out who is calling, and what they may do. */
#pragma once

#include "server/routes/dispatch/routes.h"

/* Tells whether the call shows a token, valid or not. */
bool access_has_token(const struct call *call);
/* Gives the secret in the Authorization header, or NULL. */
const char *access_bearer(const struct call *call);
/* Sets call->token. Fails if a token is shown that is not valid here. */
bool access_identify(struct call *call, struct fault *err);
/* These two are the whole check of a route: before its body is read, and after. */
bool access_check_role(const struct call *call, struct fault *err);
bool access_check_layers(const struct call *call, struct fault *err);

/* Any thread may call these. */
bool access_check_past(const struct call *call, struct fault *err);
bool access_may_read(const struct call *call, const char *layer);
bool access_check_reading(const struct call *call, const char *layer, struct fault *err);
/* If the call names any layers, the layer must also be among them. */
bool access_shows(const struct call *call, const char *layer);
/* `map` is one of the same game as the call's. */
bool access_may_read_on(const struct call *call, const struct map_settings *map, const char *layer);
enum role access_role(const struct call *call);
bool access_is_ally(const struct call *call, const char *player);
bool access_is_admin(const struct call *call);
