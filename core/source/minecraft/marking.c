#include "core/source/minecraft/marking.h"

#include "core/source/drawing.h"
#include "core/source/permissions.h"

#include <math.h>

const struct source_option markers_option = {
    .key = "markers",
    .flag = "no-markers",
    .type = OPTION_ON_BY_DEFAULT,
    .help = "leave out Minecraft's players, spawn, border and signs",
    .purpose = "this choice of markers is for Minecraft",
};

const struct source_option banners_option = {
    .key = "banners",
    .flag = "banners",
    .type = OPTION_OFF_BY_DEFAULT,
    .help = "mark Minecraft's named banners",
    .purpose = "banners are Minecraft's",
};

struct marking marking_of(const struct source *source, const char *regions_folder)
{
    struct drawing drawing = drawing_of(source);
    return (struct marking){.is_on = option_is_on(source->options, &markers_option),
                            .shows_banners = option_is_on(source->options, &banners_option),
                            .layer = source->layer,
                            .lowest = drawing.has_heights ? drawing.lowest : -HEIGHT_LIMIT,
                            .highest = drawing.has_heights ? drawing.highest : HEIGHT_LIMIT,
                            .home = dimension_home_of(regions_folder)};
}

void marking_clear(struct marking *marking)
{
    dimension_home_clear(&marking->home);
    json_decref(marking->names);
    free(marking->first_denied);
}

int64_t marking_stamp(const struct marking *marking)
{
    int facts[] = {marking->is_on, marking->shows_banners, marking->lowest, marking->highest};
    const char *id = marking->home.id ? marking->home.id : "";
    return stamp_mix(stamp_mix(0, facts, sizeof facts), id, strlen(id));
}

bool marking_may_read(struct marking *marking, const char *path)
{
    struct stat status;
    if (!permission_is_denied(path))
        return stat(path, &status) == 0 && (S_ISDIR(status.st_mode) || status.st_size);
    if (!marking->denied++)
        marking->first_denied = text_copy(path);
    return false;
}

struct part *marking_add_file(struct marking *marking, struct survey *survey, const char *name,
                              char *path)
{
    if (!marking_may_read(marking, path)) {
        free(path);
        return NULL;
    }
    struct part *part = survey_add_file(survey, name, path);
    if (part) {
        part->shared = marking;
        part->stamp = stamp_mix(part->stamp, &(int64_t){marking_stamp(marking)}, sizeof(int64_t));
    }
    return part;
}

void marking_report_denied(const struct marking *marking, struct survey *survey)
{
    if (!marking->denied)
        return;
    char *advice = permission_advice(marking->first_denied);
    *list_add(&survey->omissions) =
        text_format("%zu of the files about players and places cannot be read, so their markers "
                    "are missing (--no-markers does without them): %s",
                    marking->denied, advice);
    free(advice);
}

bool marking_read_file(const struct part *part, struct sink *sink, struct buffer *plain,
                       struct nbt_value *root, struct fault *err)
{
    if (nbt_file_read(part->path, plain, root, err))
        return true;
    *root = (struct nbt_value){0};
    if (err->kind != FAULT_DAMAGED)
        return false;
    sink_warn(sink, "%s, so it gives no markers", err->message);
    return true;
}

/* Dimensions had numbers before 1.16. */
bool marking_is_here(const struct marking *marking, struct nbt_value dimension)
{
    double number = 0;
    char *id = nbt_to_text(dimension);
    if (!id)
        id = dimension_id_of_number(
            nbt_to_number(dimension, &number) && fabs(number) < INT32_MAX ? (int)number : 0);
    bool is_here = text_equal(id, marking->home.id);
    free(id);
    return is_here;
}

static json_t *json_rounded(double value)
{
    return json_plain_number(round(value * 100) / 100);
}

json_t *fields_at_position(const struct marker_look *look, const double position[3])
{
    return json_pack("{s:s, s:s, s:s, s:o, s:o, s:o}", "group", look->group, "icon", look->icon,
                     "color", look->color, "x", json_rounded(position[0]), "height",
                     json_rounded(position[1]), "y", json_rounded(-position[2]));
}

json_t *fields_at_block(const struct marker_look *look, const double position[3])
{
    return fields_at_position(look, (double[]){position[0] + 0.5, position[1], position[2] + 0.5});
}

bool position_read(struct nbt_value compound, const char *const names[3], double position[3])
{
    bool ok = true;
    for (int i = 0; ok && i < 3; i++)
        ok = nbt_to_number(nbt_member(compound, names[i]), &position[i]);
    return ok;
}

void sink_add_marker(struct sink *sink, const struct part *part, json_t *fields, const char *layer,
                     const char *id, const char *name)
{
    char *fitting = text_shorten(name, MARKER_TEXT_MAX);
    json_object_update_new(fields,
                           json_pack("{s:s, s:s, s:s}", "layer", layer, "id", id, "name", fitting));
    struct fault err;
    struct marker *marker = marker_new(fields, &err);
    if (marker)
        *list_add(&sink->markers) = marker;
    else
        sink_warn(sink, "%s: %s is passed over: %s", part->path, id, err.message);
    json_decref(fields);
    free(fitting);
}

void marking_add_place(const struct marking *marking, struct sink *sink, const struct part *part,
                       json_t *fields, const char *id, const char *name)
{
    const json_t *height = json_object_get(fields, "height");
    json_object_set_new(fields, "discoverable", json_true());
    if (!height || (json_number_value(height) >= marking->lowest &&
                    json_number_value(height) <= marking->highest))
        sink_add_marker(sink, part, fields, marking->layer.text, id, name);
    else
        json_decref(fields);
}
