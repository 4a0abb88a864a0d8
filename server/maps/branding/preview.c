#include "server/maps/branding/preview.h"

#include "core/layer/player.h"
#include "core/store/masks/masked_land.h"
#include "server/maps/branding/branding_body.h"

#include <sys/param.h>

#define DEFAULT_ACCENT "#7cc0ff"

enum {
    WIDTH = 1200,
    HEIGHT = 630,
    STRIPE_HEIGHT = 14,
    SKETCH_SHIFT = 3,
    SKETCH_WIDTH = WIDTH >> SKETCH_SHIFT,
    SKETCH_HEIGHT = HEIGHT >> SKETCH_SHIFT,
    LAND_PERCENT = 35,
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

struct focus {
    int64_t x, y;  /* This is the middle of the land, in the image's pixels. */
    int64_t count; /* of pixels with land */
};

static struct focus weigh(struct image image, struct area area)
{
    struct focus sums = {0};
    area = area_intersect(area, image.area);
    for (int32_t y = area.south; y < area.north; y++)
        for (int32_t x = area.west; x < area.east; x++)
            if (*image_at(image, x, y))
                sums = (struct focus){sums.x + x, sums.y + y, sums.count + 1};
    return sums.count ? (struct focus){sums.x / sums.count, sums.y / sums.count, sums.count} : sums;
}

static struct area sketch_around(int64_t x, int64_t y)
{
    int32_t west = (int32_t)x - SKETCH_WIDTH / 2, south = (int32_t)y - SKETCH_HEIGHT / 2;
    return (struct area){west, south, west + SKETCH_WIDTH, south + SKETCH_HEIGHT};
}

/* Looks at the parts that are half as wide and high as a sketch. */
static struct focus fullest_part(struct image image)
{
    struct focus best = {0};
    for (int32_t y = image.area.south; y < image.area.north; y += SKETCH_HEIGHT / 8)
        for (int32_t x = image.area.west; x < image.area.east; x += SKETCH_WIDTH / 8) {
            struct area part = {x, y, x + SKETCH_WIDTH / 2, y + SKETCH_HEIGHT / 2};
            struct focus focus = weigh(image, part);
            best = focus.count > best.count ? focus : best;
        }
    return best;
}

/* Explored land is ragged and may lie far apart, so this closes in on its fullest part until land
 * fills enough of a small sketch of the card. It gives that sketch's window. */
static struct window find_view(struct painter *painter, const struct season *season,
                               const struct scene *scene, struct area bounds)
{
    struct window view = window_fit(bounds, 0, SKETCH_HEIGHT);
    struct area whole = view.area;
    view.area = area_unite(whole, sketch_around(whole.west + area_width(whole) / 2,
                                                whole.south + area_height(whole) / 2));
    for (; view.level; view.level--) {
        struct image sketch = paint(painter, season, scene, view);
        image_keep_only(sketch, area_cells(bounds, view.level));
        struct focus part = fullest_part(sketch);
        if (!part.count || weigh(sketch, view.area).count * 100 >= (int64_t)area_width(view.area) *
                                                                       area_height(view.area) *
                                                                       LAND_PERCENT)
            break;
        view.area = sketch_around(2 * part.x + 1, 2 * part.y + 1);
    }
    return view;
}

static void draw_land(struct painter *painter, const struct season *season,
                      const struct layer *layer, struct area area, struct image card)
{
    struct scene scene = {.layers = {.count = 1, .names = {layer->name}}};
    struct window view = find_view(painter, season, &scene, layer->bounds);
    int level = MAX(view.level - SKETCH_SHIFT, 0), zoom = MAX(SKETCH_SHIFT - view.level, 0);
    int finer = 1 << (view.level - level);
    int32_t west = (view.area.west + area_width(view.area) / 2) * finer - (WIDTH >> zoom) / 2;
    int32_t south = (view.area.south + area_height(view.area) / 2) * finer - (HEIGHT >> zoom) / 2;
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
