#include "server/config/options.h"

#include "core/base/calendar.h"
#include "core/base/log.h"
#include "server/config/settings.h"

#include <getopt.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

#define FIELD(name) offsetof(struct options, name)
#define ANY UINT_MAX
#define READERS (SERVE | IMPORT | CHECK) /* of sources */
#define WRITERS (BACKUP | EXPORT)        /* of a file that they name first */

/* Rows leave out the fields that they do not need. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

static const struct flag {
    const char *name, *value;
    size_t field;
    unsigned commands;
    const char *help;
    const struct source_option *source_option; /* instead of a field */
} own_flags[] = {
    {"config", "FILE", FIELD(config), ~COLORS, "maps and settings as JSON; flags win over it"},
    {"db", "FILE", FIELD(db), ~COLORS, "the store (default: in ~/.local/state/chunkmap)"},
    {"map", "ID", FIELD(map), READERS | EXPORT, "the map to fill or export (default: main)"},
    {"layer", "NAME", FIELD(layer), READERS | EXPORT,
     "the first source's main layer (default: world)"},
    {"demo", NULL, FIELD(demo), SERVE | WRITERS, "a generated world"},
    {"listen", "HOST:PORT", FIELD(listen), SERVE,
     "default: 127.0.0.1:8190; port 0 picks a free one"},
    {"workers", "N", FIELD(workers), SERVE, "threads that draw tiles (default: one per core)"},
    {"pool-mb", "N", FIELD(pool_mb), SERVE, "MiB of finished pictures to keep (default: 50)"},
    {"name", "TEXT", FIELD(name), SERVE | EXPORT, "the map's name (default: the source's)"},
    {"public", NULL, FIELD(public), SERVE | EXPORT, "show a game's land to anyone"},
    {"private", NULL, FIELD(private), SERVE | EXPORT, "show nothing without a token"},
    {"no-watch", NULL, FIELD(no_watch), SERVE, "read sources at the start and on request only"},
    {"game", "URL", FIELD(game), SERVE | CHECK,
     "live players from telnet://HOST:PORT (7 Days to Die) or rcon://HOST:PORT"},
    {"no-game", NULL, FIELD(no_game), SERVE | CHECK, "link to no running game"},
    {"show-players", NULL, FIELD(show_players), SERVE, "show everyone who is online, and where"},
    {"explore-radius", "N", FIELD(explore_radius), SERVE,
     "how far a live player uncovers their layer (default: 128 pixels)"},
    {"new-season-on-wipe", NULL, FIELD(new_season_on_wipe), SERVE | IMPORT,
     "start a season at a wipe, also where the config says to pause"},
    {"no-history", NULL, FIELD(no_history), SERVE, "take no moments unasked"},
    {"public-history", NULL, FIELD(public_history), SERVE,
     "show the past of public layers without a token"},
    {"moment", "TIME", FIELD(moment), IMPORT,
     "then record a moment with that time, like 2030-01-31, or with auto one for each backup"},
    {"access-log", NULL, FIELD(access_log), SERVE, "log every request"},
    {"layers", "A,B", FIELD(layers), EXPORT,
     "the layers to export, top first (default: the public ones)"},
    {"area", "W,S,E,N", FIELD(area), EXPORT, "the part to export (default: all)"},
    {"at", "MOMENT", FIELD(at), EXPORT, "export the past: a moment's id, or a time"},
    {"season", "KEY", FIELD(season), EXPORT, "export that season"},
    {"site", NULL, FIELD(site), EXPORT, "export the viewer and its maps, for any web host"},
    {"timelapse", NULL, FIELD(timelapse), EXPORT,
     "export an animated PNG, a frame for each moment"},
    {"level", "N", FIELD(level), EXPORT, "of an exported PNG (default: the finest that fits)"},
    {"soft-fog", NULL, FIELD(soft_fog), EXPORT, "fade the edges of what is explored"},
    {"repair", NULL, FIELD(repair), CHECK, "rebuild coarse levels; the daemon must be stopped"},
    {"log-level", "LEVEL", FIELD(log_level), ANY, "error, warning, info (default) or debug"},
    {"help", NULL, FIELD(help), ANY, "show this help"},
    {"version", NULL, FIELD(version), ANY, "show the version"},
};

enum {
    FIRST_CODE = 256
};

typedef LIST(struct flag) flag_list;

/* The options of the kinds of source follow --layer. */
static flag_list list_flags(void)
{
    flag_list flags = {0};
    option_list options = source_kinds_options();
    for (const struct flag *flag = own_flags; flag < own_flags + COUNT(own_flags); flag++) {
        *list_add(&flags) = *flag;
        if (flag->field == FIELD(layer))
            list_each (option, &options)
                *list_add(&flags) =
                    (struct flag){(*option)->flag,  option_operand(*option), 0,
                                  READERS | EXPORT, (*option)->help,         *option};
    }
    free(options.items);
    return flags;
}

static bool take_source_option(struct options *options, const struct source_option *option,
                               struct fault *err)
{
    json_t *value = option_parse(option, optarg, err);
    if (value)
        *list_add(&options->source_options) = (struct given_option){option, value};
    return value;
}

static bool take_flag(struct options *options, const struct flag *flags, int code, char **arguments,
                      struct fault *err)
{
    if (code == ':')
        return fail(err, FAULT_INVALID, "%s needs a value", arguments[optind - 1]);
    if (code == '?' && optopt >= FIRST_CODE)
        return fail(err, FAULT_INVALID, "--%s takes no value", flags[optopt - FIRST_CODE].name);
    if (code == '?' && optopt)
        return fail(err, FAULT_INVALID, "there is no option -%c", optopt);
    if (code == '?')
        return fail(err, FAULT_INVALID, "there is no option %s", arguments[optind - 1]);
    if (code == 'h') {
        options->help = "";
        return true;
    }
    const struct flag *flag = &flags[code - FIRST_CODE];
    if (!(flag->commands & options->command))
        return fail(err, FAULT_INVALID, "`%s` has no option --%s", arguments[0], flag->name);
    if (flag->value && !*optarg)
        return fail(err, FAULT_INVALID, "--%s needs a value", flag->name);
    if (flag->source_option)
        return take_source_option(options, flag->source_option, err);
    *(const char **)((char *)options + flag->field) = flag->value ? optarg : "";
    return true;
}

static bool parse_count(const char *flag, const char *text, int64_t least, int64_t most,
                        int64_t *value, struct fault *err)
{
    return !text || (text_to_integer(text, value) && *value >= least && *value <= most) ||
           fail(err, FAULT_INVALID,
                "--%s must be a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"", flag,
                least, most, text);
}

static bool parse_values(struct options *options, struct fault *err)
{
    struct name name;
    if (options->public && options->private)
        return fail(err, FAULT_INVALID, "--public and --private exclude each other");
    if (options->game && options->no_game)
        return fail(err, FAULT_INVALID, "--game and --no-game exclude each other");
    if (options->name && !text_is_label(options->name, MAP_NAME_MAX))
        return fail(err, FAULT_INVALID, "--name must be one line of UTF-8, of at most %d bytes",
                    MAP_NAME_MAX);
    return parse_count("workers", options->workers, 1, WORKERS_MAX, &options->values.workers,
                       err) &&
           parse_count("pool-mb", options->pool_mb, 0, MEBIBYTES_MAX, &options->values.pool_mb,
                       err) &&
           (!options->listen || address_parse(&options->values.address, options->listen, err) ||
            fail_at(err, "--listen")) &&
           (!options->game || link_url_parse(&options->values.link, options->game, err) ||
            fail_at(err, "--game")) &&
           parse_count("explore-radius", options->explore_radius, 0, 1000000000,
                       &options->values.explore_radius, err) &&
           parse_count("level", options->level, 0, LEVEL_MAX, &options->values.level, err) &&
           (!options->level || options->timelapse || text_has_ending(options->output, ".png") ||
            fail(err, FAULT_INVALID,
                 "--level goes with a .png; tiles are exported at every level")) &&
           (!options->site || !(options->timelapse || options->level) ||
            fail(err, FAULT_INVALID, "--site goes with neither --timelapse nor --level")) &&
           (!options->timelapse || text_has_ending(options->output, ".png") ||
            text_has_ending(options->output, ".apng") ||
            fail(err, FAULT_INVALID, "--timelapse writes an animated PNG, so name a .png")) &&
           (!options->area || extent_parse(&options->values.area, options->area, err) ||
            fail_at(err, "--area")) &&
           (!options->layers || layer_list_parse(&options->values.layers, options->layers, err) ||
            fail_at(err, "--layers")) &&
           (!options->moment || text_equal(options->moment, MOMENT_AUTO) ||
            calendar_parse(options->moment, 0, &options->values.moment, err) ||
            fail_at(err, "--moment")) &&
           (!options->map || name_parse(&name, options->map, "map", err)) &&
           (!options->layer || name_parse(&name, options->layer, "layer", err)) &&
           (!options->log_level || log_set_level(options->log_level) ||
            fail(err, FAULT_INVALID, "--log-level must be error, warning, info or debug"));
}

static bool check_sources(const struct options *options, struct fault *err)
{
    for (int i = 0; i < options->source_count; i++)
        if (!*options->sources[i])
            return fail(err, FAULT_INVALID, "a SOURCE's path is empty");
    if (options->source_count)
        return !options->demo ||
               fail(err, FAULT_INVALID, "--demo is a world of its own, and takes no SOURCE");
    if (texts_equal_or_absent(options->moment, MOMENT_AUTO))
        return fail(err, FAULT_INVALID, "--moment auto goes with backups, or a folder of them");
    if (options->layer || options->source_options.count)
        return fail(err, FAULT_INVALID, "--%s goes with a SOURCE",
                    options->layer ? "layer" : options->source_options.items[0].option->flag);
    if (options->command == COLORS)
        return fail(err, FAULT_INVALID, "`colors` needs a JAR or FOLDER after the file to write");
    if (options->command == IMPORT && !options->config)
        return fail(err, FAULT_INVALID, "`import` needs a SOURCE or --config");
    return options->command != CHECK || options->config || options->db || options->game ||
           fail(err, FAULT_INVALID, "`check` needs a SOURCE, --config or --db");
}

static bool take_flags(struct options *options, int count, char **arguments, struct fault *err)
{
    flag_list flags = list_flags();
    struct option *known = allocate_zeroed(flags.count + 1, sizeof *known);
    for (int i = 0; i < (int)flags.count; i++)
        known[i] = (struct option){flags.items[i].name,
                                   flags.items[i].value ? required_argument : no_argument, NULL,
                                   FIRST_CODE + i};
    bool ok = true;
    for (int code; ok && (code = getopt_long(count, arguments, ":h", known, NULL)) != -1;)
        ok = take_flag(options, flags.items, code, arguments, err);
    free(known);
    free(flags.items);
    return ok;
}

bool options_parse(struct options *options, enum command_id command, int count, char **arguments,
                   struct fault *err)
{
    *options = (struct options){.command = command};
    if (!take_flags(options, count, arguments, err))
        return false;
    if (options->help || options->version)
        return true;
    if (command & (WRITERS | COLORS) &&
        (optind == count || !*(options->output = arguments[optind++])))
        return fail(err, FAULT_INVALID, "`%s` needs the path to write", arguments[0]);
    options->sources = arguments + optind;
    options->source_count = count - optind;
    return parse_values(options, err) && check_sources(options, err);
}

void options_clear(struct options *options)
{
    list_each (given, &options->source_options)
        json_decref(given->value);
    free(options->source_options.items);
}

void options_print_help(unsigned commands)
{
    flag_list flags = list_flags();
    list_each (flag, &flags) {
        char *usage = text_format("--%s %s", flag->name, flag->value ? flag->value : "");
        if (flag->commands & commands)
            printf("  %-20s %s\n", usage, flag->help);
        free(usage);
    }
    free(flags.items);
}
