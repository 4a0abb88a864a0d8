/* An option is a setting that only some kinds of source take. A kind declares them, and the command
 * line, the config file and the help all follow from that. Values are JSON, as a config file has
 * them. */
#pragma once

#include "core/base/json.h"
#include "core/geo/geo.h"

enum option_type {
    OPTION_OFF_BY_DEFAULT,
    OPTION_ON_BY_DEFAULT, /* its flag turns it off */
    OPTION_PATH,
    OPTION_COUNT,   /* a whole number from 1 to `most` */
    OPTION_EXTENT,  /* [west, south, east, north] */
    OPTION_HEIGHTS, /* [lowest, highest] */
    OPTION_CHOICE,  /* one of two words */
};

enum {
    HEIGHT_LIMIT = 32768
};

struct source_option {
    const char *key;  /* in a config file */
    const char *flag; /* on the command line, without its dashes */
    enum option_type type;
    int most;
    const char *help;
    const char *choices[2];
    const char *purpose; /* told to whoever gives it to another kind */
    /* A path that is not given is that of the map's source whose kind has this id, if any. */
    const char *default_kind;
    bool is_for_all;       /* Its flag goes to every source that takes it, not just the first. */
    bool is_for_one_place; /* so the source's companions do not inherit it */
};

/* Gives what stands for the flag's value in the help, or NULL if it takes none. */
const char *option_operand(const struct source_option *option);
/* Gives the value that the flag's text stands for. */
json_t *option_parse(const struct source_option *option, const char *text, struct fault *err);
/* Checks a config file's value. Paths are left to the caller, who knows the file's folder. */
bool option_check(const struct source_option *option, const json_t *value, struct fault *err);
bool option_is_default(const struct source_option *option, const json_t *value);

/* A path is bytes, which need not be UTF-8. */
json_t *option_path_value(const char *path);

/* These functions read `values`, an object by key or NULL. The last two return whether the option
 * is set. */
bool option_is_on(const json_t *values, const struct source_option *option);
const char *option_text(const json_t *values, const struct source_option *option);
int option_count(const json_t *values, const struct source_option *option, int otherwise);
bool option_extent(const json_t *values, const struct source_option *option, struct extent *extent);
bool option_heights(const json_t *values, const struct source_option *option, int *lowest,
                    int *highest);
