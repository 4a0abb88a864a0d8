/* A save has no heights. The land that its players explored takes them from the world folder. */
#pragma once

#include "core/source/source.h"

extern const struct source_option world_folder_option;

/* The parts of a save share this, if it has a world folder or is flat. */
struct save_terrain {
    char *path;       /* of dtm.raw, or NULL */
    char *water_path; /* of splat4.png, or NULL */
    struct area world;
    int scale;
    int64_t stamp;
};

/* Shares the terrain among the survey's parts that have land, and mixes it into their stamps. */
void terrain_survey(const struct source *source, struct survey *survey);
/* Does as sink_recognise(), for a hash of the part's file. */
bool terrain_recognise(const struct part *part, struct sink *sink, uint64_t hash);
/* Gives the patch its heights, and hands it to the sink. */
bool terrain_send(const struct part *part, struct sink *sink, struct patch *patch,
                  struct fault *err);
