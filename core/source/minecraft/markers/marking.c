#include "core/source/minecraft/markers/marking.h"

#include "core/source/permissions.h"

#include <math.h>

const struct source_option banners_option = {
    .key = "banners",
    .flag = "banners",
    .type = OPTION_OFF_BY_DEFAULT,
    .help = "mark Minecraft's named banners",
    .purpose = "banners are Minecraft's",
};

struct marking marking_of(const struct source *source, const char *regions_folder)
{
    struct dimension_home home = dimension_home_of(regions_folder);
    return (struct marking){.places = place_rules_of(source),
                            .shows_banners = option_is_on(source->options, &banners_option),
                            .home = home,
                            .players_name = text_copy(home.id)};
}

void marking_clear(struct marking *marking)
{
    dimension_home_clear(&marking->home);
    json_decref(marking->names);
    free(marking->players_name);
    free(marking->first_denied);
}

int64_t marking_stamp(const struct marking *marking)
{
    int64_t facts[] = {place_rules_stamp(&marking->places), marking->shows_banners};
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
bool dimension_is(struct nbt_value dimension, const char *wanted)
{
    double number = 0;
    char *id = nbt_to_text(dimension);
    if (!id)
        id = dimension_id_of_number(
            nbt_to_number(dimension, &number) && fabs(number) < INT32_MAX ? (int)number : 0);
    bool is_here = text_equal(id, wanted);
    free(id);
    return is_here;
}

bool position_read(struct nbt_value compound, const char *const names[3], double position[3])
{
    bool ok = true;
    for (int i = 0; ok && i < 3; i++)
        ok = nbt_to_number(nbt_member(compound, names[i]), &position[i]);
    return ok;
}
