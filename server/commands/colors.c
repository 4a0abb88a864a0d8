#include "core/base/atomic_file.h"
#include "core/base/log.h"
#include "core/source/textures/gather.h"
#include "server/commands/commands.h"

#include <stdio.h>

enum {
    SKIPPED_NAMED = 10
};

static void report_skipped(const text_list *skipped)
{
    for (size_t i = 0; i < skipped->count; i++)
        log_line(i < SKIPPED_NAMED ? LOG_LEVEL_WARNING : LOG_LEVEL_DEBUG, "skipped %s",
                 skipped->items[i]);
    if (skipped->count > SKIPPED_NAMED)
        log_warning("skipped %zu more, which --log-level debug names",
                    skipped->count - SKIPPED_NAMED);
    if (skipped->count)
        log_info("mods borrow textures, so name the game too: Minecraft's client jar, or the "
                 "Luanti game's folder");
}

static bool write_swatches(const struct swatches *swatches, const char *path, struct fault *err)
{
    if (swatches->built_in)
        log_info("%zu of the game's own blocks keep their built-in colours", swatches->built_in);
    if (!json_object_size(swatches->lines) && !swatches->biomes.count)
        return fail(err, FAULT_NOT_FOUND,
                    "found no block that needs a colour; name the jars of Minecraft 1.13 or later "
                    "and its mods, or the folders of a Luanti game and its mods");
    char *text = swatches_text(swatches);
    FILE *file = fopen(path, "we");
    bool ok = file && fputs(text, file) >= 0;
    ok = (file && fclose(file) == 0 && ok) || fail_errno(err, "write", path);
    free(text);
    return ok;
}

bool write_colors(const struct options *options, struct fault *err)
{
    struct atomic_file file;
    if (!atomic_file_begin(&file, options->output, 0666, err))
        return false;
    struct swatches swatches = {0};
    bool ok = swatches_gather(&swatches, options->sources, options->source_count, err);
    report_skipped(&swatches.skipped);
    ok = atomic_file_end(&file, ok && write_swatches(&swatches, file.temporary_path, err), err);
    if (ok)
        log_info("wrote %zu colours to %s",
                 json_object_size(swatches.lines) + swatches.biomes.count, options->output);
    swatches_clear(&swatches);
    return ok;
}
