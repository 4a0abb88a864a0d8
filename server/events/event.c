#include "server/events/event.h"

#include "core/geo/extent_json.h"

#include <inttypes.h>

static struct event *event_take(char *text, int64_t id)
{
    size_t size = strlen(text);
    struct event *event = allocate(sizeof *event + size);
    *event = (struct event){.references = 1, .id = id, .size = size};
    memcpy(event->text, text, size);
    free(text);
    return event;
}

/* JSON has no raw line breaks, so no text in it can forge an event. */
static struct event *event_new(const char *name, const char *json, int64_t id)
{
    return event_take(text_format("id: %" PRId64 "\nevent: %s\ndata: %s\n\n", id, name, json), id);
}

static struct event *event_of_json_take(const char *name, json_t *data, int64_t id)
{
    char *json = json_text(data);
    struct event *event = event_new(name, json, id);
    free(json);
    json_decref(data);
    return event;
}

struct event *event_reset(const struct season *season, int64_t id)
{
    struct event *event =
        event_of_json_take("reset", json_pack("{s:s}", "content_key", season->content_key), id);
    event->map = season->map;
    return event;
}

struct event *event_of_change(const struct change *change, int64_t id)
{
    if (change->kind == CHANGE_SEASON)
        return event_reset(&change->season, id);
    const char *layer = change->layer.text;
    struct event *event;
    if (change->kind == CHANGE_PIXELS) {
        json_t *area =
            json_extent(area_to_extent(change_reach(change, true), change->season.scale));
        event =
            event_of_json_take("tiles", json_pack("{s:s, s:o}", "layer", layer, "area", area), id);
    } else if (change->kind == CHANGE_LAYER)
        event = event_of_json_take("layer", json_pack("{s:s}", "layer", layer), id);
    else if (change->kind == CHANGE_HISTORY)
        event = event_new("history", "{}", id);
    else if (change->kind == CHANGE_MARKER)
        event = event_new("marker", change->marker->json, id);
    else
        event = event_of_json_take("marker-removed",
                                   json_pack("{s:s, s:s}", "layer", change->marker->facts.layer,
                                             "id", change->marker->facts.id),
                                   id);
    event->map = change->season.map;
    event->layer = change->layer;
    event->audience = change->audience;
    event->published = change->published;
    if (change->kind == CHANGE_HISTORY)
        event->subject = SUBJECT_HISTORY;
    else if (change->marker && text_equal(change->marker->facts.layer, layer))
        event->subject = SUBJECT_MARKERS;
    return event;
}

struct event *event_control(const char *lines, int64_t id)
{
    return event_take(text_format("%s\nid: %" PRId64 "\n\n", lines, id), id);
}

struct event *event_retain(struct event *event)
{
    event->references++;
    return event;
}

void event_release(struct event *event)
{
    if (event && --event->references == 0)
        free(event);
}
