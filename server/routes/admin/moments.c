/* Listing, taking and deleting moments. */
#include "server/routes/admin/deletion.h"
#include "server/routes/dispatch/access.h"
#include "server/routes/dispatch/parameters.h"

#include <stdio.h>

static json_t *describe_moment(const struct moment *moment)
{
    return json_pack("{s:I, s:o, s:s?, s:b}", "id", (json_int_t)moment->id, "time",
                     json_time(moment->time), "name", moment->name[0] ? moment->name : NULL,
                     "permanent", moment->is_permanent);
}

static json_t *describe_seasons(struct db *db, const char *map)
{
    season_list seasons = {0};
    seasons_list(db, map, &seasons);
    json_t *described = json_array();
    list_each (season, &seasons)
        json_append_take(&described,
                         json_pack("{s:s, s:b, s:o}", "key", season->content_key, "current",
                                   season->is_current, "created", json_time(season->created)));
    free(seasons.items);
    return described;
}

static void read_moments(struct call *call, struct reader *reader)
{
    moment_list moments = {0};
    moments_list(reader->db, call->season.id, &moments);
    json_t *described = json_array();
    list_each (moment, &moments)
        json_append_take(&described, describe_moment(moment));
    free(moments.items);
    reply_json_take(&call->request, MHD_HTTP_OK,
                    json_pack("{s:o, s:s, s:o, s:b}", "moments", described, "content_key",
                              call->season.content_key, "seasons",
                              describe_seasons(reader->db, call->map->id.text), "automatic",
                              call->settings->history.is_on));
}

bool get_moments(struct call *call, struct fault *err)
{
    return access_check_past(call, err) && call_read(call, read_moments, err);
}

static void take_moment(struct call *call, struct txn *txn)
{
    struct moment *moment = call->state;
    moment->time = clock_calendar() / SECOND;
    moment_take(txn, &call->season, moment);
}

static bool send_moment(struct call *call, struct fault *err)
{
    (void)err;
    reply_json_take(&call->request, MHD_HTTP_CREATED, describe_moment(call->state));
    return true;
}

/* A named moment is permanent. */
static bool parse_name(struct call *call, struct fault *err)
{
    if (!json_check_keys(call->json, (const char *[]){"name", NULL}, err))
        return false;
    const json_t *name = json_object_get(call->json, "name");
    struct moment *moment = CALL_STATE(call, struct moment, NULL);
    moment->is_permanent = name && !json_is_null(name);
    if (moment->is_permanent &&
        !(json_is_string(name) && text_is_label(json_string_value(name), MOMENT_NAME_MAX)))
        return fail(err, FAULT_INVALID, "\"name\" must be one line of 1 to %d bytes",
                    MOMENT_NAME_MAX);
    snprintf(moment->name, sizeof moment->name, "%s",
             moment->is_permanent ? json_string_value(name) : "");
    return true;
}

bool post_moment(struct call *call, struct fault *err)
{
    return parse_name(call, err) && call_write(call, take_moment, send_moment);
}

static bool check_id(const struct call *call, struct fault *err)
{
    int64_t id;
    return text_to_integer(call->captures[0], &id) ||
           fail(err, FAULT_NOT_FOUND, "there is no moment \"%.40s\"; a moment's id is a number",
                call->captures[0]);
}

static void name_moment(struct call *call, struct txn *txn)
{
    struct moment *moment = call->state;
    struct season_choice choice;
    if (!season_choose(txn->db, call->map->id.text, parameter(call, "season"), call->captures[0],
                       &choice))
        return;
    moment_rename(txn->db, choice.moment, moment->name);
    moment_with_id(txn->db, choice.season, choice.moment, moment);
    struct season season;
    if (season_with_id(txn->db, choice.season, &season))
        txn_record_history(txn, &season);
}

static bool send_named(struct call *call, struct fault *err)
{
    (void)err;
    reply_json_take(&call->request, MHD_HTTP_OK, describe_moment(call->state));
    return true;
}

bool patch_moment(struct call *call, struct fault *err)
{
    if (!json_object_get(call->json, "name"))
        return fail(err, FAULT_INVALID, "the body must be like {\"name\": \"Before the raid\"}");
    return check_id(call, err) && parse_name(call, err) &&
           call_write(call, name_moment, send_named);
}

static void forget_moment(struct call *call, struct txn *txn)
{
    struct season_choice choice;
    if (season_choose(txn->db, call->map->id.text, parameter(call, "season"), call->captures[0],
                      &choice))
        moment_delete(txn, &(struct season){.id = choice.season}, choice.moment);
}

bool delete_moment(struct call *call, struct fault *err)
{
    if (!check_id(call, err))
        return false;
    call->write.frees_space = true;
    return call_write(call, forget_moment, finish_deletion);
}
