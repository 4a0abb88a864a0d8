#include "core/source/dry_run.h"

#include "core/source/kinds.h"

struct counter {
    struct sink sink;
    const struct source *source;
    struct dry_run *run;
    micros deadline;
    bool fills_main_layer;
    size_t errors;
};

static bool count_patch(struct sink *sink, struct patch *patch, struct fault *err)
{
    static const pixel fog[CHUNK_PIXELS];
    struct counter *counter = CONTAINER(sink, struct counter, sink);
    bool is_main = patch->is_shared || name_is(&patch->layer, counter->source->layer.text);
    list_each (chunk, &patch->chunks) {
        bool is_visible = memcmp(chunk->pixels, fog, sizeof fog) != 0;
        counter->run->chunks += is_visible;
        counter->fills_main_layer |= is_visible && is_main;
    }
    patch_clear(patch);
    counter->run->is_cut_short = clock_now() > counter->deadline;
    return !counter->run->is_cut_short || fail(err, FAULT_BUSY, "the time is up");
}

static void add_all(text_list *messages, const text_list *more)
{
    list_each (message, more)
        *list_add(messages) = text_copy(*message);
}

static void read_part(struct counter *counter, const struct part *part)
{
    struct dry_run *run = counter->run;
    struct sink *sink = &counter->sink;
    *sink = (struct sink){.area = AREA_EVERYWHERE, .take = count_patch};
    struct fault err;
    bool is_read = part->read(counter->source, part, sink, &err);
    sink_copy_warnings(sink, part, &run->messages);
    run->parts_read += is_read;
    run->markers += sink->markers.count;
    if (!is_read && !run->is_cut_short) {
        counter->errors++;
        *list_add(&run->messages) = text_copy(err.message);
    }
    sink_clear(sink);
}

static bool is_any_denied(const struct survey *survey)
{
    list_each (files, &survey->skipped)
        if (!files->reason)
            return true;
    return false;
}

bool source_dry_run(const struct source *source, micros deadline, struct dry_run *run)
{
    *run = (struct dry_run){0};
    struct survey survey = {0};
    struct fault err;
    const struct source_kind *kind = source_kind_of(source->path, "", &err);
    bool ok = kind && kind->survey(source, &survey, &err);
    if (!ok)
        *list_add(&survey.errors) = text_copy(err.message);
    add_all(&run->messages, &survey.errors);

    struct counter counter = {
        .source = source, .run = run, .deadline = deadline, .errors = survey.errors.count};
    run->parts = survey.parts.count;
    for (size_t i = 0; ok && i < run->parts && !run->is_cut_short; i++)
        read_part(&counter, &survey.parts.items[i]);
    if (!counter.errors && !counter.fills_main_layer && !run->is_cut_short)
        survey_explain_emptiness(&survey, source, false);
    ok = ok && !is_any_denied(&survey) && (!counter.errors || run->parts_read);

    survey_finish(&survey);
    add_all(&run->messages, &survey.warnings);
    add_all(&run->messages, &survey.omissions);
    survey_clear(&survey);
    return ok;
}
