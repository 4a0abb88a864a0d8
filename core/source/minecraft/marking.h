/* A marking is what the parts of one survey need to make markers of what a world's files know. */
#pragma once

#include "core/source/minecraft/folders.h"
#include "core/source/minecraft/nbt_value.h"

extern const struct source_option markers_option, banners_option;

struct marking {
    bool is_on, shows_banners;
    struct name layer;
    int lowest, highest; /* Places outside these heights belong to another floor. */
    struct dimension_home home;
    json_t *names; /* of players, by id */
    size_t denied; /* It counts the files that we may not read. */
    char *first_denied;
};

struct marking marking_of(const struct source *source, const char *regions_folder);
void marking_clear(struct marking *marking);
/* Gives a stamp of all that decides which markers a file gives. */
int64_t marking_stamp(const struct marking *marking);

/* Tells whether there is a folder, or a file that is not empty, and counts one that is denied. */
bool marking_may_read(struct marking *marking, const char *path);
/* Adds a part for a file of markers if there is one that can be read, and takes the path. */
struct part *marking_add_file(struct marking *marking, struct survey *survey, const char *name,
                              char *path);
/* Adds an omission if any of those files could not be read. The land is drawn without them. */
void marking_report_denied(const struct marking *marking, struct survey *survey);
/* Reads such a part's file. A damaged one, which trying again would not mend, gets a warning and
 * an empty root. */
bool marking_read_file(const struct part *part, struct sink *sink, struct buffer *plain,
                       struct nbt_value *root, struct fault *err);
/* Tells whether the value names the marking's dimension. None stands for the Overworld. */
bool marking_is_here(const struct marking *marking, struct nbt_value dimension);

struct marker_look {
    const char *group, *icon, *color;
};

/* A position is the game's x, y and z. These give a marker's fields, with the second in the middle
 * of a block. */
json_t *fields_at_position(const struct marker_look *look, const double position[3]);
json_t *fields_at_block(const struct marker_look *look, const double position[3]);
/* Reads a position from three members, such as "SpawnX", "SpawnY" and "SpawnZ". */
bool position_read(struct nbt_value compound, const char *const names[3], double position[3]);
/* Takes the fields, and cuts the name to a marker's limit. */
void sink_add_marker(struct sink *sink, const struct part *part, json_t *fields, const char *layer,
                     const char *id, const char *name);
/* Adds a marker that anyone who has uncovered its ground may see, if it is within the heights. */
void marking_add_place(const struct marking *marking, struct sink *sink, const struct part *part,
                       json_t *fields, const char *id, const char *name);
