#include "server/routes/branding/preview.h"

#include "core/layer/player.h"
#include "core/store/masks/masked_land.h"
#include "core/tiles/clusters.h"
#include "server/routes/branding/branding_body.h"

#include <math.h>

#define DEFAULT_ACCENT "#7cc0ff"

enum {
    WIDTH = 1200,
    HEIGHT = 630,
    STRIPE_HEIGHT = 14,
    MAGNIFICATION_SHIFT_MAX = 3,
    MARK_SIDE = 120,
    MARK_GAP = 9
};

static pixel opaque_color(const char *text)
{
    int digits = strlen(text) == strlen("#rgb") ? 1 : 2;
    unsigned channels[3];
    for (size_t i = 0; i < COUNT(channels); i++) {
        const char *start = text + 1 + i * digits;
        channels[i] = strtoul((char[]){start[0], start[digits - 1], '\0'}, NULL, 16);
    }
    return pixel_rgb(channels[0], channels[1], channels[2]);
}

static void fill(struct image image, struct area area, pixel color)
{
    for (int32_t y = area.south; y < area.north; y++)
        for (int32_t x = area.west; x < area.east; x++)
            *image_at(image, x, y) = color;
}

/* Gives `world` if it is public and has land that shows, or else the fullest layer that does. */
static struct layer choose_layer(struct db *db, const struct season *season,
                                 const text_list *public_layers, struct area area)
{
    struct masking masking = masks_load(db, season);
    masking_hide_outside(&masking, area);
    layer_rows layers = {0};
    layers_list(db, season, &layers);
    struct layer chosen = {0};
    list_each (layer, &layers) {
        const char *name = layer->name.text;
        if (!name_matches_any(name, public_layers) || is_players_layer(name) ||
            name_is(&chosen.name, WORLD_LAYER))
            continue;
        masked_measure(db, &masking, layer);
        if (layer->chunks > (text_equal(name, WORLD_LAYER) ? 0 : chosen.chunks))
            chosen = *layer;
    }
    free(layers.items);
    masking_clear(&masking);
    return chosen;
}

static void draw_land(struct painter *painter, const struct season *season,
                      const struct layer *layer, struct area area, struct image card)
{
    struct scene scene = {.layers = {.count = 1, .names = {layer->name}}};
    struct clusters clusters = clusters_find(painter, season, &scene, layer->bounds, layer->chunks);
    struct area land = clusters.count ? clusters.areas[0] : layer->bounds;
    /* A pixel of the card is 2^shift blocks. The land fills the card rather than fits into it. */
    double blocks = fmin((double)area_width(land) / WIDTH, (double)area_height(land) / HEIGHT);
    int shift = (int)fmax(round(log2(blocks)), -MAGNIFICATION_SHIFT_MAX);
    int level = shift > 0 ? shift : 0, zoom = shift < 0 ? -shift : 0;
    int32_t west = ((land.west + area_width(land) / 2) >> level) - (WIDTH >> zoom) / 2;
    int32_t south = ((land.south + area_height(land) / 2) >> level) - (HEIGHT >> zoom) / 2;
    struct area shown = {west, south, west + (WIDTH >> zoom) + 1, south + (HEIGHT >> zoom) + 1};
    struct image image = paint(painter, season, &scene, (struct window){level, shown});
    image_keep_only(image, area_cells(area, level));
    for (int32_t y = 0; y < HEIGHT; y++)
        for (int32_t x = 0; x < WIDTH; x++) {
            pixel *target = image_at(card, x, y);
            *target =
                pixel_over(*image_at(image, west + (x >> zoom), south + (y >> zoom)), *target);
        }
}

/* These are the four squares of chunkmap's own logo. */
static void draw_mark(struct image card)
{
    static const char *const colors[] = {"#4b9be0", "#325239", "#6cc070", "#e8cf8a"};
    for (int i = 0; i < 4; i++) {
        int32_t west = WIDTH / 2 + (i % 2 ? MARK_GAP : -MARK_GAP - MARK_SIDE);
        int32_t south = HEIGHT / 2 + (i / 2 ? MARK_GAP : -MARK_GAP - MARK_SIDE);
        fill(card, (struct area){west, south, west + MARK_SIDE, south + MARK_SIDE},
             opaque_color(colors[i]));
    }
}

static void draw_logo(struct db *db, const char *game, struct image card)
{
    struct buffer png = branding_load_picture(db, game, BRAND_LOGO), pixels = {0};
    struct image logo;
    struct fault ignored;
    if (png.size && brand_picture_decode(&png, &pixels, &logo, &ignored)) {
        int32_t west = (WIDTH - logo.area.east) / 2, south = (HEIGHT - logo.area.north) / 2;
        logo.area = (struct area){west, south, west + logo.area.east, south + logo.area.north};
        image_lay_over(card, logo);
    } else
        draw_mark(card);
    buffer_clear(&pixels);
    buffer_clear(&png);
}

struct buffer preview_draw(struct painter *painter, const struct season *season,
                           const struct map_settings *map, const text_list *public_layers,
                           struct area area)
{
    struct db *db = painter->reader->db;
    struct buffer pixels = {0}, png = {0};
    struct image card = image_blank(&pixels, (struct area){0, 0, WIDTH, HEIGHT});
    fill(card, card.area, opaque_color(map->background));
    struct layer layer = choose_layer(db, season, public_layers, area);
    if (layer.chunks)
        draw_land(painter, season, &layer, area, card);
    else
        draw_logo(db, map->game.text, card);

    json_t *branding = branding_load(db, map->game.text);
    const char *accent = json_string_value(json_object_get(branding, "accent"));
    fill(card, (struct area){0, 0, WIDTH, STRIPE_HEIGHT},
         opaque_color(accent && text_is_color(accent) ? accent : DEFAULT_ACCENT));
    json_decref(branding);
    png_encode(painter->encoder, card, &png);
    buffer_clear(&pixels);
    return png;
}
