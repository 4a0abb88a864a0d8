#include "server/routes/access.h"

#define SCHEME "Bearer "

bool access_identify(struct call *call, struct fault *err)
{
    const char *header = request_header(&call->request, MHD_HTTP_HEADER_AUTHORIZATION);
    /* Other schemes are for a proxy in front of us. */
    bool in_header = header && strncasecmp(header, SCHEME, strlen(SCHEME)) == 0;
    const char *shown =
        in_header ? header + strlen(SCHEME) : target_parameter(&call->request.target, "token");
    token_release(call->token);
    call->token = NULL;
    if (!shown)
        return true;
    char *secret = text_trim(shown);
    struct token *token = keyring_find(call->site->keyring, secret);
    free(secret);
    if (!token)
        return fail(err, FAULT_UNIDENTIFIED, "the token is unknown, expired or revoked");
    if (!in_header && token->role != ROLE_READ)
        return fail(err, FAULT_UNIDENTIFIED,
                    "only read tokens work as `token=`; send this one as `Authorization: Bearer`");
    call->token = token_retain(token);
    return true;
}

static enum role role_of(const struct call *call)
{
    return call->token ? call->token->role : ROLE_NONE;
}

static enum fault_kind refusal(const struct call *call)
{
    return call->token ? FAULT_FORBIDDEN : FAULT_UNIDENTIFIED;
}

bool access_is_admin(const struct call *call)
{
    return role_of(call) == ROLE_ADMIN;
}

static bool token_covers(const struct call *call, const char *layer)
{
    return call->token && name_matches_any(layer, &call->token->layers);
}

bool access_may_read(const struct call *call, const char *layer)
{
    return name_matches_any(layer, &call->map->public_layers) || token_covers(call, layer);
}

bool access_check_role(const struct call *call, struct fault *err)
{
    switch (call->route->access) {
    case ACCESS_OPEN:
        return true;
    case ACCESS_READ:
        return call->token || call->map->public_layers.count ||
               fail(err, FAULT_UNIDENTIFIED, "this map is private: reading it needs a token");
    case ACCESS_WRITE:
        return role_of(call) >= ROLE_WRITE ||
               fail(err, refusal(call), "this needs a write token or the admin token");
    default:
        return access_is_admin(call) || fail(err, refusal(call), "this needs the admin token");
    }
}

/* The answer never depends on whether the layer exists. */
bool access_check_layers(const struct call *call, struct fault *err)
{
    bool writes = call->route->access == ACCESS_WRITE;
    for (int i = 0; i < call->layers.count; i++) {
        const char *layer = call->layers.names[i].text;
        if (!(writes ? token_covers(call, layer) : access_may_read(call, layer)))
            return fail(err, refusal(call),
                        "%s a layer that was named needs a token for that layer",
                        writes ? "writing" : "reading");
    }
    return true;
}
