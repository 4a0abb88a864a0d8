/* Listing, placing and removing masks. */
#include "core/store/masks/masks.h"
#include "core/geo/extent_json.h"
#include "server/routes/dispatch/parameters.h"

struct mask_call {
    struct mask mask;
    bool was_there;
};

static json_t *describe_mask(const struct mask *mask)
{
    return json_pack("{s:s, s:o}", "id", mask->id.text, mask->is_crop ? "outside" : "area",
                     json_extent(mask->extent));
}

static void read_masks(struct call *call, struct reader *reader)
{
    mask_list masks = {0};
    masks_list(reader->db, call->season.id, &masks);
    json_t *described = json_array();
    list_each (mask, &masks)
        json_append_take(&described, describe_mask(mask));
    free(masks.items);
    reply_json_take(&call->request, MHD_HTTP_OK, json_pack("{s:o}", "masks", described));
}

bool get_masks(struct call *call, struct fault *err)
{
    return call_read(call, read_masks, err);
}

/* An earlier season can still be read, so it needs masks too. */
static bool choose_season(struct call *call, struct db *db, struct season *season)
{
    struct season_choice choice;
    const char *map = call->map->id.text;
    return season_choose(db, map, parameter(call, "season"), NULL, &choice) &&
           season_load(db, map, choice, season);
}

static bool parse_mask(const json_t *body, struct mask *mask, struct fault *err)
{
    if (!json_check_keys(body, (const char *[]){"area", "outside", "id", NULL}, err))
        return false;
    const json_t *area = json_member(body, "area"), *outside = json_member(body, "outside"),
                 *id = json_member(body, "id");
    if (id && !(json_is_string(id) && name_is(&mask->id, json_string_value(id))))
        return fail(err, FAULT_INVALID, "the mask's \"id\" differs from the one in the URL");
    if (!area == !outside)
        return fail(err, FAULT_INVALID,
                    "a mask has either \"area\": [W, S, E, N], which it hides, or \"outside\": "
                    "[W, S, E, N], to which it crops the map");
    mask->is_crop = outside;
    struct extent *sides = &mask->extent;
    const char *key = outside ? "outside" : "area";
    if (json_unpack((json_t *)(outside ? outside : area), "[FFFF!]", &sides->west, &sides->south,
                    &sides->east, &sides->north) != 0)
        return fail(err, FAULT_INVALID, "\"%s\" must be four numbers [W, S, E, N]", key);
    return (sides->west < sides->east && sides->south < sides->north) ||
           fail(err, FAULT_INVALID,
                "\"%s\" is empty or inverted: [W, S, E, N] needs W < E and S < N", key);
}

static void store_mask(struct call *call, struct txn *txn)
{
    struct mask_call *state = call->state;
    struct season season;
    if (choose_season(call, txn->db, &season))
        state->was_there = mask_put(txn, &season, &state->mask);
}

static bool send_mask(struct call *call, struct fault *err)
{
    (void)err;
    const struct mask_call *state = call->state;
    /* The events so far tell of what is now hidden, and must not be replayed. */
    streams_start_afresh(call->service->streams);
    reply_json_take(&call->request, state->was_there ? MHD_HTTP_OK : MHD_HTTP_CREATED,
                    describe_mask(&state->mask));
    return true;
}

bool put_mask(struct call *call, struct fault *err)
{
    struct mask *mask = &CALL_STATE(call, struct mask_call, NULL)->mask;
    return name_parse(&mask->id, call->captures[0], "mask", err) &&
           parse_mask(call->json, mask, err) && call_write(call, store_mask, send_mask);
}

static void remove_mask(struct call *call, struct txn *txn)
{
    struct season season;
    if (choose_season(call, txn->db, &season) && !mask_delete(txn, &season, call->captures[0]))
        (void)db_fail(txn->db, FAULT_NOT_FOUND, "there is no mask \"%.80s\"", call->captures[0]);
}

static bool send_removed(struct call *call, struct fault *err)
{
    (void)err;
    reply_empty(&call->request, MHD_HTTP_NO_CONTENT);
    return true;
}

bool delete_mask(struct call *call, struct fault *err)
{
    (void)err;
    return call_write(call, remove_mask, send_removed);
}
