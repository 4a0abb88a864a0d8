#include "core/sync/notices.h"

const struct pause_notice pause_notices[PAUSES] = {
    [PAUSE_MOST_GONE] = {"most_gone",
                         "Most of the chunks that it had given are gone from it, as after a wipe "
                         "or from an unmounted volume.",
                         "Following goes on if they come back. Otherwise start a new season, or "
                         "carry on in this one."},
    [PAUSE_EMPTY] = {"empty", "It holds no land, as during a wipe or on an unmounted volume.",
                     "Following goes on once it has land again."},
    [PAUSE_UNIDENTIFIED] = {"unidentified",
                            "The game's file that says which world this is has gone or is damaged.",
                            "Following goes on once that file is back. Otherwise carry on without "
                            "it."},
    [PAUSE_AWAITING_LAND] = {"awaiting_land",
                             "It holds a new world, which has no land of its own yet.",
                             "A season starts by itself once the game has saved some."},
    [PAUSE_NEW_WORLD] = {"new_world", "It holds a new world, and new_season_on_wipe is off.",
                         "Start a new season, or carry on in this one."},
    [PAUSE_SCALE] = {"scale", "It has another scale than the land of this season.",
                     "Start a new season."},
};

char *notice_of_pause(const struct run *run, enum source_pause pause)
{
    const struct pause_notice *notice = &pause_notices[pause];
    const char *cause = pause == PAUSE_UNIDENTIFIED ? run->identity_fault.message : "";
    return text_format(
        "%s is paused, and the stored world is kept. %s %s%s%s To decide yourself, PUT "
        "/maps/%s/content-key: with a new content key to start a new world; with {\"key\": \"%s\", "
        "\"restart\": true} if that key was already meant for the new world; or with the current "
        "key again to carry on in this one regardless",
        run->source.path, notice->trouble, cause, *cause ? ". " : "", notice->remedy,
        run->sync->map.text, run->season.content_key);
}

char *season_explain_archive(struct db *db, const struct season *current)
{
    struct season followed;
    if (!current->is_archived)
        return NULL;
    char *filled = season_followed(db, current->map.text, &followed)
                       ? text_format("\"%s\"", followed.content_key)
                       : text_copy("no world");
    char *message = text_format("map %s shows the archived world \"%s\", which stays as it was "
                                "left; its sources fill %s. To "
                                "have them fill this one, PUT /maps/%s/content-key with {\"key\": "
                                "\"%s\", \"follow\": true}; "
                                "to go on to another, PUT its key",
                                current->map.text, current->content_key, filled, current->map.text,
                                current->content_key);
    free(filled);
    return message;
}
