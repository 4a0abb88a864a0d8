#include "tests/support/http.h"

#include <curl/curl.h>
#include <strings.h>

struct client *client_new(const char *origin, const char *token)
{
    struct client *client = scratch(sizeof *client);
    *client = (struct client){origin, token, at_end(curl_easy_cleanup, curl_easy_init())};
    return client;
}

static size_t collect(char *bytes, size_t size, size_t count, void *buffer)
{
    buffer_append(buffer, bytes, size * count);
    return size * count;
}

static struct curl_slist *list_headers(const struct client *client, const struct request *request)
{
    struct curl_slist *list = NULL;
    if (client->token)
        list = curl_slist_append(list, text("Authorization: Bearer %s", client->token));
    for (size_t i = 0; i < COUNT(request->headers) && request->headers[i]; i++)
        list = curl_slist_append(list, request->headers[i]);
    return list;
}

static void describe(CURL *curl, const char *origin, const struct request *request)
{
    curl_easy_reset(curl);
    curl_easy_setopt(curl, CURLOPT_URL, text("%s%s", origin, request->path));
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(curl, CURLOPT_NOBODY, (long)text_equal(request->method, "HEAD"));
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, collect);
    if (request->body.data) {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request->body.data);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE, (long)request->body.size);
    }
}

struct reply ask(struct client *client, struct request request)
{
    CURL *curl = client->curl;
    struct buffer headers = {0}, body = {0};
    struct curl_slist *sent_headers = list_headers(client, &request);
    describe(curl, client->origin, &request);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, sent_headers);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, &headers);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &body);
    CURLcode result = curl_easy_perform(curl);
    curl_slist_free_all(sent_headers);

    long status = 0;
    if (result == CURLE_OK)
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    else
        buffer_append_text(&body, curl_easy_strerror(result));
    return (struct reply){text("%s %.200s", request.method, request.path), (int)status,
                          bytes_from(&headers), bytes_from(&body)};
}

struct reply get(struct client *client, const char *path)
{
    return ask(client, (struct request){.method = "GET", .path = path});
}

struct reply put(struct client *client, const char *path, struct bytes body)
{
    return ask(client, (struct request){.method = "PUT", .path = path, .body = body});
}

struct reply post(struct client *client, const char *path, struct bytes body)
{
    return ask(client, (struct request){.method = "POST", .path = path, .body = body});
}

struct reply del(struct client *client, const char *path)
{
    return ask(client, (struct request){.method = "DELETE", .path = path});
}

struct bytes json(const char *source)
{
    struct bytes bytes = bytes_of(source);
    for (char *quote = bytes.data; (quote = strchr(quote, '\''));)
        *quote = '"';
    return bytes;
}

const char *header(struct reply reply, const char *name)
{
    const char *start = text("\r\n%s: ", name);
    const char *line = strcasestr(reply.headers.data, start);
    if (!line)
        return NULL;
    const char *value = line + strlen(start);
    return text("%.*s", (int)strcspn(value, "\r"), value);
}

static void release_json(void *value)
{
    json_decref(value);
}

static json_t *parse(struct bytes source, const char *what)
{
    json_error_t error;
    json_t *value = json_loadb(source.data, source.size, JSON_REJECT_DUPLICATES, &error);
    expect(value, "%s is no JSON (%s): %s", what, error.text, source.data);
    return at_end(release_json, value);
}

json_t *json_of(struct reply reply)
{
    return parse(reply.body, text("the reply to %s", reply.request));
}

struct reply expect_status(struct reply reply, int status)
{
    expect(reply.status == status, "%s gave %d, not %d: %s", reply.request, reply.status, status,
           text_is_utf8(reply.body.data) ? reply.body.data : "(binary)");
    return reply;
}

void expect_header(struct reply reply, const char *name, const char *value)
{
    const char *actual = header(reply, name);
    expect(actual && text_equal(actual, value), "%s lacks \"%s: %s\":\n%s", reply.request, name,
           value, reply.headers.data);
}

static bool matches(json_t *value, json_t *pattern)
{
    const char *key;
    size_t index;
    json_t *part;
    if (json_is_number(pattern))
        return json_is_number(value) && json_number_value(value) == json_number_value(pattern);
    if (json_is_object(pattern)) {
        json_object_foreach (pattern, key, part)
            if (!matches(json_object_get(value, key), part))
                return false;
        return json_is_object(value);
    }
    if (json_is_array(pattern)) {
        json_array_foreach (pattern, index, part)
            if (!matches(json_array_get(value, index), part))
                return false;
        return json_is_array(value) && json_array_size(value) == json_array_size(pattern);
    }
    return json_equal(value, pattern);
}

bool json_matches(json_t *value, const char *pattern)
{
    return matches(value, parse(json(pattern), "the pattern"));
}

struct reply expect_json(struct reply reply, const char *pattern)
{
    expect_status(reply, reply.status == 201 ? 201 : 200);
    expect_contains(header(reply, "Content-Type"), "application/json");
    expect(json_matches(json_of(reply), pattern), "%s gave %s, not %s", reply.request,
           reply.body.data, pattern);
    return reply;
}

struct reply expect_problem(struct reply reply, int status, const char *cause)
{
    expect_status(reply, status);
    expect_contains(header(reply, "Content-Type"), "application/problem+json");
    const char *detail = json_string_value(json_object_get(json_of(reply), "detail"));
    expect(detail && *detail && strcasestr(detail, cause), "%s does not name \"%s\": %s",
           reply.request, cause, reply.body.data);
    return reply;
}
