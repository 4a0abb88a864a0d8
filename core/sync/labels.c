#include "core/sync/labels.h"

#include "core/store/layers.h"

#define FLOOR_MARK "floor "

struct labelling {
    const struct run *run;
    char *old, *new; /* These describe the labels, and are NULL for none. */
};

static char *describe(const struct source *source)
{
    const char *title = source->title ? source->title : "";
    if (source->floor.is_set)
        return text_format(FLOOR_MARK "%a %a %s", source->floor.low, source->floor.high, title);
    return *title ? text_format("title %s", title) : NULL;
}

static void write_labels(void *context, struct txn *txn)
{
    const struct labelling *labelling = context;
    const struct source *source = &labelling->run->source;
    struct season season;
    if (!run_find_season(labelling->run, txn, &season))
        return;
    bool had_floor = labelling->old && text_starts_with(labelling->old, FLOOR_MARK);
    layer_update(txn, &season, source->layer.text,
                 &(struct layer_update){.sets_floor = had_floor || source->floor.is_set,
                                        .floor = source->floor});
    layer_save_source_title(txn->db, layer_insert(txn->db, &season, source->layer.text),
                            source->title);
    source_labels_save(txn->db, labelling->run->record.id, labelling->new);
    txn_record(txn, (struct change){CHANGE_LAYER, season, .layer = source->layer});
}

bool labels_update(const struct run *run, struct fault *err)
{
    struct db *db = run->sync->reader->db;
    db_begin_read(db);
    struct labelling labelling = {run, source_labels_load(db, run->record.id),
                                  describe(&run->source)};
    bool ok =
        db_end(db, err) && (texts_equal_or_absent(labelling.old, labelling.new) ||
                            writer_run(run->sync->store->writer, write_labels, &labelling, err));
    free(labelling.old);
    free(labelling.new);
    return ok;
}
