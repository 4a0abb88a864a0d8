/* The command line. */
#pragma once

#include "core/layer/name.h"
#include "core/source/option.h"
#include "server/config/link_settings.h"

/* As the time of --moment, this takes each backup's own. */
#define MOMENT_AUTO "auto"

enum exit_code {
    EXIT_OK,
    EXIT_FAILED,
    EXIT_USAGE
};

enum command_id {
    SERVE = 1 << 0,
    IMPORT = 1 << 1,
    CHECK = 1 << 2,
    BACKUP = 1 << 3,
    EXPORT = 1 << 4,
    COLORS = 1 << 5,
};

struct given_option {
    const struct source_option *option;
    json_t *value;
};

/* A flag's text, "" for one without a value, or NULL if it was not given. */
struct options {
    enum command_id command;
    const char *output; /* the file that the command writes */
    char **sources;
    int source_count;
    const char *config, *db, *map, *layer, *listen, *workers, *pool_mb, *log_level;
    const char *demo, *private, *public, *name, *no_watch, *repair, *access_log, *help, *version;
    LIST(struct given_option) source_options;
    const char *new_season_on_wipe, *no_history, *public_history, *moment, *at, *season;
    const char *game, *no_game, *show_players, *explore_radius;
    const char *layers, *area, *level, *soft_fog, *timelapse, *site;
    struct {
        struct address address;
        struct link_settings link;
        struct extent area;
        struct layer_list layers;
        int64_t explore_radius, moment, workers, pool_mb, level;
    } values; /* of those that were given */
};

/* `arguments` starts with the command's name. */
bool options_parse(struct options *options, enum command_id command, int count, char **arguments,
                   struct fault *err);
void options_clear(struct options *options);
/* Prints the flags of any of these commands. */
void options_print_help(unsigned commands);
