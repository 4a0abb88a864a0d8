#include "server/config/options.h"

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

static const struct flag {
    const char *name, *value;
    size_t field;
    unsigned commands;
    const char *help;
} flags[] = {
    {"config", "FILE", FIELD(config), ANY, "maps and settings as JSON; flags win over it"},
    {"db", "FILE", FIELD(db), ANY, "the store (default: in ~/.local/state/chunkmap)"},
    {"map", "ID", FIELD(map), READERS | EXPORT, "the map to fill or export (default: main)"},
    {"layer", "NAME", FIELD(layer), READERS, "the first source's main layer (default: world)"},
    {"bounds", "W,S,E,N", FIELD(bounds), READERS, "where a picture lies, in world units"},
    {"colors", "FILE", FIELD(colors), READERS, "block colours for a Minecraft or Luanti world"},
    {"heights", "LOW,HIGH", FIELD(heights), READERS, "draw only the blocks between these heights"},
    {"no-shading", NULL, FIELD(no_shading), READERS, "draw blocks without relief"},
    {"unfinished", NULL, FIELD(unfinished), READERS, "also draw Minecraft's half-generated chunks"},
    {"demo", NULL, FIELD(demo), SERVE | WRITERS, "a generated world"},
    {"listen", "HOST:PORT", FIELD(listen), SERVE,
     "default: 127.0.0.1:8190; port 0 picks a free one"},
    {"workers", "N", FIELD(workers), SERVE, "threads that draw tiles (default: one per core)"},
    {"pool-mb", "N", FIELD(pool_mb), SERVE, "MiB of finished pictures to keep (default: 50)"},
    {"private", NULL, FIELD(private), SERVE | EXPORT, "show nothing without a token"},
    {"no-watch", NULL, FIELD(no_watch), SERVE, "read sources at the start and on request only"},
    {"access-log", NULL, FIELD(access_log), SERVE, "log every request"},
    {"layers", "A,B", FIELD(layers), EXPORT,
     "the layers to export, top first (default: the public ones)"},
    {"area", "W,S,E,N", FIELD(area), EXPORT, "the part to export (default: all)"},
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

static bool take_flag(struct options *options, int code, char **arguments, struct fault *err)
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
    return parse_count("workers", options->workers, 1, WORKERS_MAX, &options->values.workers,
                       err) &&
           parse_count("pool-mb", options->pool_mb, 0, MEBIBYTES_MAX, &options->values.pool_mb,
                       err) &&
           (!options->listen || address_parse(&options->values.address, options->listen, err) ||
            fail_at(err, "--listen")) &&
           (!options->bounds || extent_parse(&options->values.bounds, options->bounds, err) ||
            fail_at(err, "--bounds")) &&
           parse_count("level", options->level, 0, LEVEL_MAX, &options->values.level, err) &&
           (!options->level || text_has_ending(options->output, ".png") ||
            fail(err, FAULT_INVALID,
                 "--level goes with a .png; tiles are exported at every level")) &&
           (!options->area || extent_parse(&options->values.area, options->area, err) ||
            fail_at(err, "--area")) &&
           (!options->layers || layer_list_parse(&options->values.layers, options->layers, err) ||
            fail_at(err, "--layers")) &&
           (!options->heights ||
            (text_to_numbers(options->heights, options->values.heights, 2) &&
             heights_are_sound(options->values.heights)) ||
            fail(err, FAULT_INVALID,
                 "--heights must be two whole numbers LOW,HIGH, in that order, within %d of 0",
                 HEIGHT_LIMIT)) &&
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
    if (options->layer || options->bounds)
        return fail(err, FAULT_INVALID, "--layer and --bounds go with a SOURCE");
    if (options->colors || options->heights || options->no_shading || options->unfinished)
        return fail(err, FAULT_INVALID,
                    "--colors, --heights, --no-shading and --unfinished go with a SOURCE");
    if (options->command == IMPORT && !options->config)
        return fail(err, FAULT_INVALID, "`import` needs a SOURCE or --config");
    return options->command != CHECK || options->config || options->db ||
           fail(err, FAULT_INVALID, "`check` needs a SOURCE, --config or --db");
}

bool options_parse(struct options *options, enum command_id command, int count, char **arguments,
                   struct fault *err)
{
    struct option known[COUNT(flags) + 1] = {0};
    for (int i = 0; i < (int)COUNT(flags); i++)
        known[i] = (struct option){flags[i].name, flags[i].value ? required_argument : no_argument,
                                   NULL, FIRST_CODE + i};
    *options = (struct options){.command = command};
    for (int code; (code = getopt_long(count, arguments, ":h", known, NULL)) != -1;)
        if (!take_flag(options, code, arguments, err))
            return false;
    if (options->help || options->version)
        return true;
    if (command & WRITERS && (optind == count || !*(options->output = arguments[optind++])))
        return fail(err, FAULT_INVALID, "`%s` needs the path to write", arguments[0]);
    options->sources = arguments + optind;
    options->source_count = count - optind;
    return parse_values(options, err) && check_sources(options, err);
}

void options_print_help(unsigned commands)
{
    for (const struct flag *flag = flags; flag < flags + COUNT(flags); flag++) {
        char *usage = text_format("--%s %s", flag->name, flag->value ? flag->value : "");
        if (flag->commands & commands)
            printf("  %-20s %s\n", usage, flag->help);
        free(usage);
    }
}
