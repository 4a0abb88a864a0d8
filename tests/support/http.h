/* Requests, and what to expect of their replies. */
#pragma once

#include "tests/support/files.h"

#include <jansson.h>

/* Keeps its connection open. For one thread at a time. */
struct client {
    const char *origin; /* http://HOST:PORT */
    const char *token;  /* or NULL */
    void *curl;
};

struct request {
    const char *method, *path;
    struct bytes body;
    const char *headers[4]; /* as "Name: value" */
};

struct reply {
    const char *request; /* for messages */
    int status;          /* 0 if none came, and then `body` says why */
    struct bytes headers, body;
};

struct client *client_new(const char *origin, const char *token);
struct reply ask(struct client *client, struct request request);

struct reply get(struct client *client, const char *path);
struct reply put(struct client *client, const char *path, struct bytes body);
struct reply post(struct client *client, const char *path, struct bytes body);
struct reply del(struct client *client, const char *path);

/* JSON that is written with ' for ". */
struct bytes json(const char *source);

/* NULL if there is none. */
const char *header(struct reply reply, const char *name);
json_t *json_of(struct reply reply);
/* Whether the value has all that `pattern` has. Objects may have more members. */
bool json_matches(json_t *value, const char *pattern);

/* Those that return the reply can be chained. */
struct reply expect_status(struct reply reply, int status);
void expect_header(struct reply reply, const char *name, const char *value);
/* A success whose body has all that `pattern` has. Objects may have more members. */
struct reply expect_json(struct reply reply, const char *pattern);
/* A problem+json whose detail mentions `cause`, in any letter case. */
struct reply expect_problem(struct reply reply, int status, const char *cause);
