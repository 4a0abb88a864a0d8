/* A marking is what the parts of one survey need to make markers of what a world's files know. */
#pragma once

#include "core/source/blocks/places.h"
#include "core/source/minecraft/folders.h"
#include "core/source/minecraft/nbt_value.h"

extern const struct source_option banners_option;

struct marking {
    struct place_rules places;
    bool shows_banners;
    struct dimension_home home;
    bool has_world_id; /* Bukkit gives each dimension one. */
    unsigned char world_id[16];
    char *players_name; /* Its players' files call the dimension so. */
    json_t *names;      /* of players, by id */
    size_t denied;      /* It counts the files that we may not read. */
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
/* Tells whether the value names the dimension. None stands for the Overworld. */
bool dimension_is(struct nbt_value dimension, const char *id);

/* Reads a position from three members, such as "SpawnX", "SpawnY" and "SpawnZ". */
bool position_read(struct nbt_value compound, const char *const names[3], double position[3]);
