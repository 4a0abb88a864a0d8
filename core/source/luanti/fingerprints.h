/* A band's fingerprints describe its last reading, so that the next one can skip what is unchanged.
 * The game gives each block that it saves a new highest rowid. That tells which bands it has
 * touched, and a fingerprint of rowids tells which of their columns. */
#pragma once

#include "core/source/luanti/map_db.h"
#include "core/source/luanti/signs.h"

enum {
    BAND_LINES = 8,
    RUN_STEPS = 16, /* the columns of a line that share a fingerprint */
    LINE_RUNS = BLOCK_SPAN / RUN_STEPS,
};

/* The history describes the world at the time of a survey. */
struct save_history {
    struct map_form form;
    int64_t settings, newest;
    int64_t listed_above;               /* newest_in_line covers the rowids above this */
    int64_t newest_in_line[BLOCK_SPAN]; /* or 0 */
};

/* A run without blocks has the fingerprint 0. */
struct fingerprints {
    uint32_t runs[BAND_LINES][LINE_RUNS];
    sign_list signs;
};

enum band_need {
    BAND_NEEDS_NOTHING,
    BAND_NEEDS_COMPARING,
    BAND_NEEDS_DRAWING,
};

/* Fills in all but the settings, and gives the file's stamp. */
bool save_history_read(struct save_history *history, struct map_db *map, int64_t *stamp,
                       struct fault *err);

/* Reads the sink's old fingerprints. A band that needs nothing has its new ones already. */
enum band_need fingerprints_recall(struct sink *sink, const struct save_history *history,
                                   int first_line, struct fingerprints *fingerprints);
void fingerprints_save(struct sink *sink, const struct save_history *history,
                       const struct fingerprints *fingerprints);
