#include "core/source/minecraft/markers/landmarks.h"

#include <math.h>

enum {
    WORLD_LIMIT = 29999984,
    USUAL_BORDER_SIZE = 2 * WORLD_LIMIT,
    NETHER_SCALE = 8
};

static const struct marker_look border_look = {"border", "flag", "#e5484d"};

static double within_world(double coordinate)
{
    return fmax(-WORLD_LIMIT, fmin(coordinate, WORLD_LIMIT));
}

/* The marker stands in the middle of the northern side. A line leaves the land inside untinted. */
static void add_border(const struct part *part, struct sink *sink, struct nbt_value data,
                       const char *const names[3], double scale)
{
    double values[3];
    if (!position_read(data, names, values) || values[2] >= USUAL_BORDER_SIZE)
        return;
    double x = values[0] / scale, z = values[1] / scale, reach = values[2] / 2;
    double west = within_world(x - reach), east = within_world(x + reach),
           north = within_world(z - reach), south = within_world(z + reach);
    json_t *corners = json_array();
    for (int i = 0; i <= 4; i++)
        json_array_append_new(corners,
                              json_pack("[oo]", json_plain_number(i % 4 % 3 ? east : west),
                                        json_plain_number(0 - (i % 4 / 2 ? north : south))));
    json_t *fields =
        fields_at_position(&border_look, (double[]){(west + east) / 2, 0, north + 0.5});
    json_object_del(fields, "height");
    json_object_update_new(fields, json_pack("{s:{s:o}, s:[ss]}", "shape", "line", corners,
                                             "targets", "map", "minimap"));
    places_add(&((const struct marking *)part->shared)->places, sink, part, fields, "border",
               "World border");
}

/* From 1.21.9 the spawn may be in any dimension. */
static void add_spawn(const struct part *part, struct sink *sink, struct nbt_value data)
{
    const struct marking *marking = part->shared;
    double position[3];
    struct nbt_value spawn = nbt_member(data, "spawn");
    if ((dimension_is(nbt_member(spawn, "dimension"), marking->home.id) ||
         dimension_is(nbt_member(spawn, "dimension"), marking->players_name)) &&
        (nbt_to_numbers(nbt_member(spawn, "pos"), position, 3) ||
         position_read(data, (const char *[]){"SpawnX", "SpawnY", "SpawnZ"}, position)))
        places_add_spawn(&marking->places, sink, part, position);
}

/* The part's role tells whether the dimension has a file of its own for the border. Without one,
 * the Nether's is the Overworld's, around the matching point. */
static bool read_level(const struct source *source, const struct part *part, struct sink *sink,
                       struct fault *err)
{
    (void)source;
    const struct dimension_home *home = &((const struct marking *)part->shared)->home;
    struct buffer plain = {0};
    struct nbt_value root;
    bool ok = marking_read_file(part, sink, &plain, &root, err);
    struct nbt_value data = nbt_member(root, "Data");
    bool is_scaled = text_equal(home->id, NETHER_ID) && text_equal(home->world, home->main_world);
    add_spawn(part, sink, data);
    if (!part->role)
        add_border(part, sink, data,
                   (const char *[]){"BorderCenterX", "BorderCenterZ", "BorderSize"},
                   is_scaled ? NETHER_SCALE : 1);
    buffer_clear(&plain);
    return ok;
}

static bool read_border(const struct source *source, const struct part *part, struct sink *sink,
                        struct fault *err)
{
    (void)source;
    struct buffer plain = {0};
    struct nbt_value root;
    bool ok = marking_read_file(part, sink, &plain, &root, err);
    add_border(part, sink, nbt_member(root, "data"),
               (const char *[]){"center_x", "center_z", "size"}, 1);
    buffer_clear(&plain);
    return ok;
}

/* The border has had a file of its own since 1.21.9, which 26.1 moved. */
static bool add_border_file(struct marking *marking, struct survey *survey, const char *data)
{
    char *folder = path_join(marking->home.folder, data);
    if (folder_exists(folder))
        *list_add(&survey->folders) = text_copy(folder);
    struct part *part = marking_add_file(marking, survey, "world_border.dat",
                                         path_join(folder, "world_border.dat"));
    if (part)
        part->read = read_border;
    free(folder);
    return part;
}

void landmarks_survey(struct marking *marking, struct survey *survey)
{
    bool has_border_file = add_border_file(marking, survey, "data/minecraft") ||
                           add_border_file(marking, survey, "data");
    struct part *part =
        marking_add_file(marking, survey, "level.dat", path_join(marking->home.world, "level.dat"));
    if (!part)
        return;
    *list_add(&survey->folders) = text_copy(marking->home.world);
    part->read = read_level;
    part->role = has_border_file;
    part->stamp = stamp_mix(part->stamp, &part->role, sizeof part->role);
}
