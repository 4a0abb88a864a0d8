#include "core/store/check/check.h"

#include "core/store/check/layer_check.h"
#include "core/store/markers/markers.h"
#include "core/store/markers/past_markers.h"
#include "core/store/pages/versions.h"

#include <inttypes.h>

static void check_sqlite(struct db *db, struct check_report *report)
{
    static const char *const checks[] = {
        "SELECT * FROM pragma_integrity_check",
        "SELECT rtreecheck('marker_boxes')",
        "SELECT 'a row of ' || \"table\" || ' belongs to nothing' FROM pragma_foreign_key_check",
    };
    for (size_t i = 0; i < COUNT(checks); i++)
        for (sqlite3_stmt *rows = db_prepare(db, checks[i], NULL); db_row(db, rows);)
            if (!text_equal(db_text(rows, 0), "ok"))
                check_report_note(report, &report->other_errors,
                                  text_format("SQLite: %s", db_text(rows, 0)));
}

static void note_count(struct check_report *report, int64_t count, const char *error)
{
    if (count)
        check_report_note(report, &report->derived_errors,
                          text_format("%" PRId64 " %s", count, error));
}

/* Repairing a page relies on the counts, so they come first. */
static void check_names(struct db *db, bool repairs, struct check_report *report)
{
    note_count(report, pages_check_strays(db, repairs), "pages belong to no layer or moment");
    note_count(report, past_markers_check_strays(db, repairs), "past markers belong to no moment");
    struct content_errors errors = contents_check(db, repairs);
    note_count(report, errors.unnamed, "stored pages have no name left");
    note_count(report, errors.miscounted, "stored pages have a wrong count of names");
    if (errors.has_wrong_size)
        check_report_note(report, &report->derived_errors,
                          text_copy("the recorded size of history is wrong"));
}

static void check_markers(struct db *db, struct check_report *report)
{
    text_list errors = {0};
    report->markers = markers_check(db, &errors);
    list_each (error, &errors)
        check_report_note(report, &report->other_errors, *error);
    free(errors.items);
}

void store_check(struct db *db, bool repairs, struct check_report *report)
{
    check_sqlite(db, report);
    /* Writing to a file that SQLite finds damaged could only make it worse. */
    report->is_repaired = repairs && !report->other_errors;
    check_markers(db, report);
    check_names(db, report->is_repaired, report);
    name_list maps = {0};
    season_list seasons = {0};
    maps_list(db, &maps);
    list_each (map, &maps)
        seasons_list(db, map->text, &seasons);
    list_each (season, &seasons)
        season_check_layers(db, season, report->is_repaired, report);
    free(seasons.items);
    free(maps.items);
}
