/* The command line. */
#pragma once

#include "core/base/file.h"

enum exit_code {
    EXIT_OK,
    EXIT_FAILED,
    EXIT_USAGE
};

enum command_id {
    SERVE = 1 << 0,
    IMPORT = 1 << 1,
};

/* A flag's text, "" for one without a value, or NULL if it was not given. */
struct options {
    enum command_id command;
    char **operands;
    int operand_count;
    const char *db, *map, *layer, *listen, *workers, *pool_mb, *log_level;
    const char *demo, *private, *no_watch, *help, *version;
};

/* `arguments` starts with the command's name. */
bool options_parse(struct options *options, enum command_id command, int count, char **arguments,
                   struct fault *err);
/* Prints the flags of any of these commands. */
void options_print_help(unsigned commands);
