/* A Bedrock world's level.dat has its seed, its clock and its spawn. */
#pragma once

#include "core/source/bedrock/band.h"

bool bedrock_identify(const struct source *source, struct identity *identity, struct fault *err);
/* Adds the part that gives the spawn. */
void bedrock_level_survey(struct bedrock_world *world, struct survey *survey);
