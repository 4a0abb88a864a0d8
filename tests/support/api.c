#include "tests/support/api.h"

#include <unistd.h>

struct bytes records(struct chunks chunks, struct bytes (*body)(struct chunk))
{
    struct buffer all = {0};
    for (const struct chunk *chunk = chunks.items; chunk < chunks.items + chunks.count; chunk++) {
        struct bytes colors = body(*chunk);
        buffer_append(&all, (int32_t[]){chunk->x, chunk->y}, 2 * sizeof(int32_t));
        buffer_append(&all, colors.data, colors.size);
    }
    return bytes_from(&all);
}

struct reply write_chunks(struct daemon *daemon, const char *layers, struct chunks chunks)
{
    const char *path = text("/chunks?format=rgba&layers=%s", layers);
    return expect_status(post(daemon->admin, path, records(chunks, rgba_body)), 200);
}

void switch_world(struct daemon *daemon, const char *content_key)
{
    expect_status(put(daemon->admin, "/content-key", json(text("{'key':'%s'}", content_key))), 200);
    await_ready(daemon);
}

struct client *grant(struct daemon *daemon, const char *fields)
{
    struct reply reply = post(daemon->admin, "/tokens", json(text("{%s}", fields)));
    json_t *token = json_object_get(json_of(expect_status(reply, 201)), "token");
    return client_new(daemon->origin, json_string_value(token));
}

json_t *await_source(struct daemon *daemon, const char *state, const char *cause)
{
    for (;; usleep(POLL_MICROSECONDS)) {
        json_t *info = json_of(expect_status(get(daemon->admin, "/info"), 200));
        json_t *source = json_array_get(json_object_get(info, "sources"), 0);
        expect(source, "/info lists no source");
        const char *error = json_string_value(json_object_get(source, "error"));
        if (json_matches(source, text("{'state':'%s'}", state)) &&
            (cause ? error && strstr(error, cause) : !error))
            return source;
    }
}

static struct image picture_of(struct reply reply, struct area area)
{
    expect_status(reply, 200);
    expect_header(reply, "Content-Type", "image/png");
    expect(!header(reply, "X-Tile-Stale"), "%s gave a stale picture", reply.request);
    struct image image = decode_png(reply.body, area.west, area.south);
    expect_area(image.area, area);
    return image;
}

struct image get_tile(struct client *client, struct tile_id tile, const char *query)
{
    struct reply reply = get(client, text("/tiles/%d/%d/%d?%s", tile.level, tile.x, tile.y, query));
    return picture_of(reply, (struct area){256 * tile.x - 1, 256 * tile.y - 1, 256 * tile.x + 257,
                                           256 * tile.y + 257});
}

struct window overview_window(struct reply reply)
{
    const char *level_text = header(expect_status(reply, 200), "X-Map-Level");
    const char *bounds_text = header(reply, "X-Map-Bounds");
    int64_t level;
    double bounds[4];
    expect(level_text && text_to_integer(level_text, &level) && bounds_text &&
               text_to_numbers(bounds_text, bounds, 4),
           "%s does not say where it lies:\n%s", reply.request, reply.headers.data);
    int32_t edges[4];
    for (int i = 0; i < 4; i++) {
        edges[i] = (int32_t)(bounds[i] / (1 << level));
        expect((double)edges[i] * (1 << level) == bounds[i], "%s is not whole pixels", bounds_text);
    }
    return (struct window){(int)level, {edges[0], edges[1], edges[2], edges[3]}};
}

struct image overview_of(struct reply reply)
{
    return picture_of(reply, overview_window(reply).area);
}

json_t *layer_info(struct client *client, const char *layer)
{
    json_t *info = json_of(expect_status(get(client, "/info"), 200)), *entry;
    size_t index;
    json_array_foreach (json_object_get(info, "layers"), index, entry)
        if (text_equal(json_string_value(json_object_get(entry, "name")), layer))
            return entry;
    return NULL;
}

void expect_layer(struct client *client, const char *layer, size_t chunks, struct area bounds)
{
    json_t *entry = layer_info(client, layer);
    if (!entry && !chunks)
        return;
    expect(entry, "/info does not list %s", layer);
    size_t count = json_integer_value(json_object_get(entry, "chunks"));
    expect(count == chunks, "%s has %zu chunks, not %zu", layer, count, chunks);
    json_t *listed = json_object_get(entry, "bounds");
    expect(chunks ? json_array_size(listed) == 4 : json_is_null(listed), "%s has odd bounds",
           layer);
    int32_t edges[4];
    for (int i = 0; i < 4; i++)
        edges[i] = (int32_t)json_number_value(json_array_get(listed, i));
    expect_area((struct area){edges[0], edges[1], edges[2], edges[3]}, bounds);
}

void expect_chunk(struct client *client, const char *layer, struct chunk chunk)
{
    const char *path = text("/chunks/%d/%d?format=rgba&layer=%s", chunk.x, chunk.y, layer);
    struct bytes body = expect_status(get(client, path), 200).body;
    struct chunk stored = chunk;
    expect(body.size == sizeof stored.pixels, "%s gave %zu bytes", path, body.size);
    memcpy(stored.pixels, body.data, body.size);
    expect_same_image(chunk_image(&stored), chunk_image(&chunk), path);
}

void expect_no_chunk(struct client *client, const char *layer, int32_t x, int32_t y)
{
    expect_problem(get(client, text("/chunks/%d/%d?layer=%s", x, y, layer)), 404, "chunk");
}

void expect_only(struct client *client, const char *layer, struct chunks chunks)
{
    expect_layer(client, layer, chunks.count, model_bounds(model_of(chunks)));
    for (size_t i = 0; i < chunks.count; i++)
        expect_chunk(client, layer, chunks.items[i]);
}

struct bytes numbered_markers(const char *prefix, int count, const char *fields)
{
    struct buffer list = {0};
    for (int i = 0; i < count; i++)
        buffer_printf(&list, "%c{'id':'%s%d','x':%d,'y':0%s}", i ? ',' : '[', prefix, i, i, fields);
    buffer_append_text(&list, "]");
    return json(bytes_from(&list).data);
}
