/* A 7 Days to Die save is known by the id at the end of its main.ttw. */
#pragma once

#include "core/source/source.h"

#define WORLD_STATE_FILE "main.ttw"

bool save_identify(const struct source *source, struct identity *identity, struct fault *err);
