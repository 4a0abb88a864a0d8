/* The file of --config. Its JSON is written with ' for ". */
#pragma once

#include "tests/support/daemon.h"

#define CONFIG "chunkmap.json"

void write_config(const char *source);
struct daemon *serve_config(const char *source);
/* Rewrites the file and sends SIGHUP. Returns what the daemon has logged by its verdict. */
const char *reload_config(struct daemon *daemon, const char *source);
