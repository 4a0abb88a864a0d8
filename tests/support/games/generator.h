/* A generator that the test plays itself, so that it decides when each request is answered. */
#pragma once

#include "tests/support/pictures.h"
#include "tests/support/sockets.h"

struct mock {
    int listener;
    const char *origin;
    const char *template; /* Its path is /{level}/{x}/{y}. */
    int edition;          /* Each edition of the land has other colours. */
    int requests;
};

struct asked {
    int socket;
    struct tile_id tile;
    const char *target, *head;
};

struct mock *mock_new(void);
struct asked mock_next(struct mock *mock);
/* Expects the next request to be for this tile. */
struct asked mock_expect(struct mock *mock, int level, int32_t x, int32_t y);
/* Expects that no request has come. */
void mock_expect_rest(const struct mock *mock);

/* `headers` are whole lines, or "". */
void answer_with(struct asked asked, int status, const char *headers, struct bytes body);
/* Answers with the land and its border. */
void answer(const struct mock *mock, struct asked asked);
/* Answers every request with land until the descriptor can be read. */
void answer_until(struct mock *mock, int descriptor);
/* Makes a request as the admin, and answers all that it needs. */
struct reply mock_serve(struct mock *mock, const struct daemon *daemon, const char *method,
                        const char *path);

/* Every pixel of the land tells its place, its level and its edition. */
struct image mock_land(int edition, struct window window);
struct bytes png_of(struct image image);
/* Expects the tile of that edition, with its border. */
struct reply expect_land(struct reply reply, int edition, struct tile_id tile);
