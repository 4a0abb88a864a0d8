#include "tests/support/players.h"

void push_player(struct daemon *daemon, const char *id, const char *fields)
{
    expect_status(put(daemon->admin, text("/players/%s", id), json(text("{%s}", fields))), 200);
}

static const char *member(json_t *object, const char *name)
{
    return json_string_value(json_object_get(object, name));
}

struct client *sign_in_as(struct daemon *daemon, const char *id)
{
    json_t *begun = json_of(expect_status(post(daemon->guest, "/sign-in", bytes_of("")), 201));
    expect_status(post(daemon->admin, text("/sign-in/%s", member(begun, "code")),
                       json(text("{'player':'%s'}", id))),
                  200);
    struct reply done = get(client_new(daemon->origin, member(begun, "secret")), "/sign-in");
    return client_new(daemon->origin, member(json_of(expect_status(done, 200)), "token"));
}

struct reply choose(struct client *client, const char *id, const char *fields)
{
    return ask(client, (struct request){"PATCH", text("/players/%s", id),
                                        .body = json(text("{%s}", fields))});
}

void push_alliance(struct daemon *daemon, const char *id, const char *other)
{
    push_player(daemon, id, text("'allies':['%s']", other));
    push_player(daemon, other, text("'allies':['%s']", id));
}
