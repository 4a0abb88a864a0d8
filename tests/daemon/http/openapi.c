/* schema/openapi.json says what the route table says, and what the daemon answers. */
#include "tests/support/api.h"

#include <ctype.h>

static json_t *description;

static json_t *resolved(json_t *value)
{
    const char *reference = json_string_value(json_object_get(value, "$ref"));
    if (!reference)
        return value;
    json_t *found = description;
    for (char *rest = text("%s", reference + strlen("#/")); rest;)
        found = json_object_get(found, strsep(&rest, "/"));
    expect(found, "there is no %s", reference);
    return found;
}

static json_t *member(json_t *object, const char *name)
{
    return resolved(json_object_get(object, name));
}

static const char *string_at(json_t *object, const char *name)
{
    return json_string_value(member(object, name));
}

static json_t *operation_at(const char *method, const char *path)
{
    char *lower = text("%s", method);
    for (char *letter = lower; *letter; letter++)
        *letter = (char)tolower(*letter);
    json_t *operation = member(member(member(description, "paths"), path), lower);
    expect(operation, "%s %s is not described", method, path);
    return operation;
}

static const char *query_names(json_t *operation)
{
    const char *names = "";
    size_t index;
    json_t *entry;
    json_array_foreach (member(operation, "parameters"), index, entry)
        if (text_equal(string_at(resolved(entry), "in"), "query"))
            names = text("%s%s%s", names, *names ? ", " : "", string_at(resolved(entry), "name"));
    return names;
}

static const char *body_kind(json_t *operation)
{
    json_t *content = member(member(operation, "requestBody"), "content");
    if (!content)
        return "none";
    return member(content, "application/json") ? "json" : "chunks";
}

static bool needs_token(json_t *operation)
{
    return json_object_size(json_array_get(member(operation, "security"), 0));
}

static void expect_described(json_t *route)
{
    const char *method = string_at(route, "method"), *path = string_at(route, "path");
    const char *access = string_at(route, "access");
    json_t *operation = operation_at(method, path);
    expect(text_equal(body_kind(operation), string_at(route, "body")), "%s %s has another body",
           method, path);
    expect(needs_token(operation) == !strstr("open read monitor", access),
           "%s %s has other security", method, path);
    expect(text_equal(method, "GET") ||
               text_equal(query_names(operation), string_at(route, "parameters")),
           "%s %s takes %s", method, path, string_at(route, "parameters"));
    expect(!text_equal(method, "GET") ||
               !strstr(query_names(operation), "season") == !json_is_true(member(route, "past")),
           "GET %s is wrong about showing the past", path);
}

static struct daemon *serve_description(void)
{
    struct daemon *daemon = serve();
    description = json_of(expect_status(get(daemon->guest, "/openapi.json"), 200));
    return daemon;
}

TEST(the_file_is_served_to_anyone)
{
    struct reply reply = get(serve("--private")->guest, "/openapi.json");
    expect_header(expect_status(reply, 200), "Content-Type", "application/json");
    expect(bytes_equal(reply.body, read_file(SOURCE_FOLDER "/schema/openapi.json")), "it differs");
}

TEST(it_has_the_routes_of_the_table_and_no_others)
{
    serve_description();
    struct process lister = process_start_program("list-routes", ARGUMENTS());
    json_t *routes = json_of((struct reply){.body = bytes_of(process_wait(&lister).output)});
    size_t index, described = 0;
    json_t *route, *methods;
    json_array_foreach (routes, index, route)
        expect_described(route);
    const char *path;
    json_object_foreach (member(description, "paths"), path, methods)
        described += json_object_size(methods);
    ck_assert_uint_eq(described, json_array_size(routes));
}

/* Every member is described, and every required one is there. */
static void expect_members(json_t *value, json_t *schema, const char *where)
{
    size_t index;
    const char *key;
    json_t *item, *properties = member(schema, "properties");
    json_array_foreach (value, index, item)
        expect_members(item, member(schema, "items"), where);
    json_array_foreach (member(schema, "required"), index, item)
        expect(json_object_get(value, json_string_value(item)), "%s lacks %s", where,
               json_string_value(item));
    json_object_foreach (properties ? value : NULL, key, item) {
        expect(member(properties, key), "%s has %s, which is not described", where, key);
        expect_members(item, member(properties, key), where);
    }
}

TEST(replies_have_the_described_members)
{
    static const struct {
        const char *method, *route, *path, *body;
    } calls[] = {
        {"PUT", "/markers/{id}", "/markers/a", "{'x':1,'y':2,'shape':{'circle':3}}"},
        {"POST", "/markers", NULL, "[{'x':1,'y':2}]"},
        {"GET", "/markers", "/markers?from=0,0", ""},
        {"POST", "/chunks", NULL, ""},
        {"POST", "/reveal", "/reveal?layers=a", ""},
        {"POST", "/invalidate", NULL, ""},
        {"GET", "/cover", "/cover?x=0&y=0", ""},
        {"PATCH", "/layers/{name}", "/layers/a", "{'title':'A','floor':[0,9]}"},
        {"POST", "/moments", NULL, ""},
        {"GET", "/moments", NULL, ""},
        {"GET", "/changes", "/changes?since=1", ""},
        {"GET", "/info", "/info?at=1", ""},
        {"GET", "/maps", NULL, ""},
        {"POST", "/tokens", NULL, "{'role':'read','layers':['a']}"},
        {"GET", "/tokens", NULL, ""},
        {"PUT", "/players/{id}", "/players/ann", "{'x':1,'y':2}"},
        {"GET", "/players", NULL, ""},
        {"POST", "/sign-in", NULL, ""},
        {"GET", "/tilejson.json", NULL, ""},
        {"GET", "/map/mapinfo.json", NULL, ""},
        {"GET", "/api/map/config", NULL, ""},
        {"PUT", "/content-key", NULL, "{'key':'next'}"},
        {"PUT", "/content-key", NULL, "{'key':'next','restart':true}"},
        {"GET", "/content-keys", NULL, ""},
    };
    struct daemon *daemon = serve_description();
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        struct reply reply = ask(
            daemon->admin, (struct request){.method = calls[i].method,
                                            .path = calls[i].path ? calls[i].path : calls[i].route,
                                            .body = json(calls[i].body)});
        json_t *responses = member(operation_at(calls[i].method, calls[i].route), "responses");
        json_t *content = member(member(responses, text("%d", reply.status)), "content");
        expect(content, "%s gave %d: %s", reply.request, reply.status, reply.body.data);
        expect_members(json_of(reply), member(member(content, "application/json"), "schema"),
                       reply.request);
    }
}
