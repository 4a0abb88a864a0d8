#include "core/tiles/picture.h"

#include "core/tiles/geometry_painter.h"

_Static_assert(sizeof(struct framing) ==
                   sizeof(struct extent) + sizeof(struct window) + 3 * sizeof(int),
               "a framing must have no padding");

static struct window frame(struct painter *painter, const struct season *season,
                           const struct picture_spec *spec)
{
    struct db *db = painter->reader->db;
    const struct framing *framing = &spec->framing;
    if (framing->kind == FRAME_WINDOW)
        return framing->window;
    struct area area = framing->kind == FRAME_AREA
                           ? extent_to_area(framing->area, season->scale)
                           : paint_bounds(painter, season, &spec->scene.layers);
    if (painter->supply && framing->kind == FRAME_BOUNDS && area_contains(area, AREA_EVERYWHERE))
        (void)db_fail(db, FAULT_INVALID, "a generated layer has no bounds, so `area` is needed");
    struct window window = window_fit(area, OVERVIEW_MARGIN, framing->max_side);
    if (area_width(window.area) > framing->max_side || area_height(window.area) > framing->max_side)
        (void)db_fail(db, FAULT_PAST_LIMIT, "even the coarsest overview is %dx%d, more than `max`",
                      area_width(window.area), area_height(window.area));
    return window;
}

/* Takes the bytes from the painter. */
static struct picture *picture_of(const struct painter *painter, const struct season *season,
                                  struct window window)
{
    const struct buffer *png = &painter->png;
    struct picture *picture = allocate(sizeof *picture + png->size);
    *picture = (struct picture){
        .references = 1, .scale = season->scale, .window = window, .size = png->size};
    memcpy(picture->bytes, png->bytes, png->size);
    memcpy(picture->content_key, season->content_key, sizeof picture->content_key);
    picture->etag = etag_of(png->bytes, png->size);
    return picture;
}

struct picture *picture_render(struct painter *painter, const struct picture_spec *spec,
                               struct fault *err)
{
    struct season season;
    db_begin_read(painter->reader->db);
    season_load(painter->reader->db, spec->scene.map.text, spec->scene.choice, &season);
    struct window window = frame(painter, &season, spec);
    if (spec->framing.subject == SUBJECT_BLOCKS) {
        painter->png.size = 0;
        paint_square(painter, &season, &spec->scene.layers, window.area, AREA_EVERYWHERE,
                     &painter->png);
        return db_end(painter->reader->db, err) ? picture_of(painter, &season, window) : NULL;
    }
    struct image image = spec->framing.subject == SUBJECT_HEIGHTS
                             ? paint_heights(painter, &season, &spec->scene.layers, window)
                             : paint(painter, &season, &spec->scene, window);
    /* An area may cut through explored land, which must not show in the margin. */
    if (spec->framing.kind == FRAME_AREA)
        image_keep_only(image, area_grow(window.area, -OVERVIEW_MARGIN));
    /* The snapshot ends before encoding, so that it holds up no checkpoint. */
    return db_end(painter->reader->db, err) ? picture_new(painter, &season, window, image) : NULL;
}

struct picture *picture_new(struct painter *painter, const struct season *season,
                            struct window window, struct image image)
{
    painter->png.size = 0;
    png_encode(painter->encoder, image, &painter->png);
    return picture_of(painter, season, window);
}

struct picture *picture_retain(struct picture *picture)
{
    picture->references++;
    return picture;
}

void picture_release(struct picture *picture)
{
    if (picture && --picture->references == 0)
        free(picture);
}
