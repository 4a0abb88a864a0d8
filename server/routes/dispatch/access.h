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
/* These do the same for a layer's markers. A map that shows its players opens those of the shared
 * layers to everyone, but not their land. */
bool access_may_read_markers(const struct call *call, const char *layer);
bool access_check_markers(const struct call *call, const char *layer, struct fault *err);
bool access_shows_markers(const struct call *call, const char *layer);
/* In these two, `map` is one of the same game as the call's. The second tells whether the caller
 * would read the layer even if nothing were public. */
bool access_may_read_markers_on(const struct call *call, const struct map_settings *map,
                                const char *layer);
bool access_is_trusted_on(const struct call *call, const struct map_settings *map,
                          const char *layer);
/* Gives when the right to a readable layer began. It is zeroed unless an alliance gives it. */
struct alliance_start access_start(const struct call *call, const char *layer);
/* Checks that the call's layers may also be read at that moment of its season. */
bool access_check_since(const struct call *call, int64_t moment, struct fault *err);
/* Gives patterns that match at least the layers that may be read. The caller clears the list. */
text_list access_list_patterns(const struct call *call);
enum role access_role(const struct call *call);
bool access_is_ally(const struct call *call, const char *player);
bool access_is_admin(const struct call *call);
