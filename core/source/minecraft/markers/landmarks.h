/* The world's spawn and its border become markers. */
#pragma once

#include "core/source/minecraft/markers/marking.h"

void landmarks_survey(struct marking *marking, struct survey *survey);
