#include "core/sync/style.h"

#include "core/source/drawing.h"
#include "core/store/layers.h"

void style_recall(struct run *run)
{
    run->style = source_style_load(run->sync->reader->db, run->season.id, run->source.layer.text);
    if (!run->style.text[0] || option_text(run->source.options, &style_option))
        return;
    json_t *style = json_string(run->style.text);
    source_set_option(&run->source, &style_option, style);
    json_decref(style);
}

static bool style_has_changed(const struct run *run)
{
    return run->survey.style && run->style.text[0] && !name_is(&run->style, run->survey.style);
}

/* The rule `mean` goes with the style that brought it. */
static void save_style(void *context, struct txn *txn)
{
    const struct run *run = context;
    const char *layer = run->source.layer.text;
    struct season season;
    if (!run_find_season(run, txn, &season))
        return;
    source_style_save(txn->db, season.id, layer, run->survey.style);
    if (run->survey.prefers_mean || !style_has_changed(run))
        return;
    layer_update(txn, &season, layer,
                 &(struct layer_update){.sets_reduce = true, .reduce = REDUCE_PICK});
    layer_forget_reduce(txn->db, layer_find(txn->db, &season, layer).id);
}

bool style_keep(const struct run *run, struct fault *err)
{
    if (!run->survey.style || name_is(&run->style, run->survey.style))
        return true;
    return writer_run(run->sync->store->writer, save_style, (void *)run, err) &&
           (!style_has_changed(run) || store_maintain(run->sync->store, run->sync->stopping, err));
}
