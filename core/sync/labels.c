#include "core/sync/labels.h"

#include "core/store/layers.h"

struct labelling {
    const struct run *run;
    struct source_labels old, new;
};

static void write_labels(void *context, struct txn *txn)
{
    const struct labelling *labelling = context;
    const struct source *source = &labelling->run->source;
    struct season season;
    if (!run_find_season(labelling->run, txn, &season))
        return;
    layer_update(
        txn, &season, source->layer.text,
        &(struct layer_update){.sets_floor = labelling->old.floor.is_set || source->floor.is_set,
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
    char *title = run->source.title;
    struct labelling labelling = {run,
                                  source_labels_load(db, run->record.id),
                                  {title && *title ? title : NULL, run->source.floor}};
    bool is_same = texts_equal_or_absent(labelling.old.title, labelling.new.title) &&
                   floors_equal(labelling.old.floor, labelling.new.floor);
    bool ok = db_end(db, err) &&
              (is_same || writer_run(run->sync->store->writer, write_labels, &labelling, err));
    free(labelling.old.title);
    return ok;
}
