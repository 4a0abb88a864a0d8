#pragma once

#include "server/settings.h"

bool serve(const struct options *options, struct settings *settings, struct fault *err);
bool import(const struct options *options, struct settings *settings, struct fault *err);
