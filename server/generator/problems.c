#include "server/generator/problems.h"

#include "core/base/log.h"
#include "core/base/text.h"

#define MEMORY (600 * SECOND)

enum {
    MISSING_TILES_MAX = 16
};

static bool is_recent(const struct problem *problem)
{
    return problem->last_seen && clock_now() - problem->last_seen < MEMORY;
}

void problems_note(struct problems *problems, enum problem_kind kind, struct tile_id tile,
                   const char *message)
{
    struct problem *problem = &problems->kinds[kind];
    free(problem->message);
    problem->message = text_format("tile %d/%d/%d: %s", tile.level, tile.x, tile.y, message);
    problem->tile = tile;
    if (!is_recent(problem))
        log_warning("%s: %s", problems->subject, problem->message);
    problem->last_seen = clock_now();
}

void problems_note_success(struct problems *problems, struct tile_id tile, long status)
{
    problems->has_seen_picture |= status == 200;
    for (enum problem_kind kind = 0; kind < PROBLEM_KINDS; kind++) {
        struct problem *problem = &problems->kinds[kind];
        bool is_same_tile = memcmp(&problem->tile, &tile, sizeof tile) == 0;
        if (kind == PROBLEM_ALL_MISSING ? status == 200 : kind <= PROBLEM_BUSY || is_same_tile)
            text_replace(&problem->message, NULL);
    }
    if (status == 404 && !problems->has_seen_picture &&
        problems->missing_tiles++ >= MISSING_TILES_MAX - 1)
        problems_note(problems, PROBLEM_ALL_MISSING, tile,
                      "it has answered 404 for this and many more, and has drawn none; check the "
                      "URL's path");
}

char *problems_describe(const struct problems *problems)
{
    text_list messages = {0};
    for (const struct problem *problem = problems->kinds; problem < problems->kinds + PROBLEM_KINDS;
         problem++)
        if (problem->message && is_recent(problem))
            *list_add(&messages) = problem->message;
    char *text = messages.count ? text_list_join(&messages, ". ") : NULL;
    free(messages.items);
    return text;
}

void problems_clear(struct problems *problems)
{
    for (enum problem_kind kind = 0; kind < PROBLEM_KINDS; kind++)
        free(problems->kinds[kind].message);
}
