#include "core/source/drawing.h"

#include <math.h>

const struct source_option colors_option = {
    .key = "colors",
    .flag = "colors",
    .type = OPTION_PATH,
    .help = "block colours for a Minecraft or Luanti world",
    .purpose = "colors are for a world of blocks",
};

const struct source_option flat_option = {
    .key = "flat",
    .flag = "flat",
    .type = OPTION_OFF_BY_DEFAULT,
    .is_for_all = true,
    .help = "store no heights or blocks, so the map cannot be tilted",
    .purpose = "only a game's world has heights to leave out",
};

const struct source_option heights_option = {
    .key = "heights",
    .flag = "heights",
    .type = OPTION_HEIGHTS,
    .help = "draw only the blocks between these heights",
    .purpose = "heights are for a world of blocks",
    .is_for_one_place = true,
};

const struct source_option shading_option = {
    .key = "shading",
    .flag = "no-shading",
    .type = OPTION_ON_BY_DEFAULT,
    .help = "draw blocks without relief",
    .purpose = "shading is for a world of blocks",
};

const struct source_option style_option = {
    .key = "style",
    .flag = "style",
    .type = OPTION_CHOICE,
    .choices = {STYLE_NATURAL, STYLE_CLASSIC},
    .help = "natural or classic (default: as last drawn, else natural)",
    .purpose = "a style is for a world of blocks",
};

/* It changes with the code of the natural style, so that stored worlds are drawn again. */
#define NATURAL_EDITION "natural 2"
/* This one changes with the code of the shell. */
#define SHELL_EDITION "shell 2"

static int whole_height(double height)
{
    return (int)fmin(fmax(floor(height), -HEIGHT_LIMIT), HEIGHT_LIMIT);
}

struct drawing drawing_of(const struct source *source)
{
    const char *style = option_text(source->options, &style_option);
    struct drawing drawing = {.colors = option_text(source->options, &colors_option),
                              .is_natural = !style || text_equal(style, STYLE_NATURAL),
                              .is_shaded = option_is_on(source->options, &shading_option),
                              .is_flat = option_is_on(source->options, &flat_option)};
    drawing.has_heights =
        option_heights(source->options, &heights_option, &drawing.lowest, &drawing.highest);
    if (!drawing.has_heights && source->floor.is_set) {
        drawing.has_heights = true;
        drawing.lowest = whole_height(source->floor.low);
        drawing.highest = whole_height(source->floor.high);
    }
    return drawing;
}

void survey_note_style(struct survey *survey, const struct drawing *drawing)
{
    survey->style = drawing->is_natural ? STYLE_NATURAL : STYLE_CLASSIC;
    survey->prefers_mean = drawing->is_natural;
}

int64_t stamp_mix_drawing(int64_t stamp, const struct drawing *drawing, int own_options)
{
    int facts[] = {!drawing->is_shaded, own_options, drawing->has_heights, drawing->lowest,
                   drawing->highest};
    const char *colors = drawing->colors ? drawing->colors : "";
    if (drawing->is_natural)
        stamp = stamp_mix(stamp, NATURAL_EDITION, strlen(NATURAL_EDITION));
    if (!drawing->is_flat)
        stamp = stamp_mix(stamp, SHELL_EDITION, strlen(SHELL_EDITION));
    return stamp_mix(stamp_mix(stamp, facts, sizeof facts), colors, strlen(colors));
}
