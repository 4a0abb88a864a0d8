#include "core/sync/verdict.h"

#include "core/sync/shrinkage.h"
#include "core/sync/vanished.h"
#include "core/sync/wipe.h"

#define SURVEY_INTERVAL (250 * MILLISECOND)
/* These say how long a source must stay as it is before it is judged. */
#define PATIENCE_WITH_NEW_WORLD (500 * MILLISECOND)
#define PATIENCE_WITH_SOME_GONE (2 * SECOND)
#define PATIENCE_WITH_UPLOAD (5 * SECOND)
#define SETTLING_TIME_MAX (60 * SECOND)

static bool is_fresh(const struct run *run, const struct part *part)
{
    const struct part_record *record = parts_find(&run->known, part->name);
    return !record || record->stamp != part->stamp;
}

struct census census_take(const struct run *run)
{
    struct census census = {0};
    list_each (record, &run->known)
        census.recorded +=
            record->layer.text[0] && record->held && (!record->is_gone || run->kind->only_grows);
    list_each (part, &run->survey.parts)
        if (part_is_land(part) && !part->is_blank) {
            census.present++;
            census.fresh += is_fresh(run, part);
        }
    record_list vanished = vanished_parts(run);
    list_each (record, &vanished)
        census.missing += (*record)->layer.text[0] && (*record)->held;
    free(vanished.items);
    return census;
}

enum kinship run_kinship(const struct run *run)
{
    const struct source_record *record = &run->record;
    enum kinship kinship = identity_compare(&record->identity, &run->identity);
    bool is_former = record->former_id[0] && text_equal(record->former_id, run->identity.id) &&
                     !text_equal(record->identity.id, run->identity.id);
    return kinship == WORLD_IS_OTHER && (is_former || record->standing == STANDING_ADOPTS)
               ? WORLD_IS_EARLIER
               : kinship;
}

bool part_is_being_uploaded(const struct run *run, const struct part *part)
{
    if (!part->is_blank || !run->kind->identify || run->kind->only_grows)
        return false;
    const struct part_record *record = parts_find(&run->known, part->name);
    return record && !record->is_gone && record->held && record->stamp != part->stamp &&
           llabs(clock_calendar() - part->modified) < PATIENCE_WITH_UPLOAD;
}

static bool has_upload(const struct run *run)
{
    list_each (part, &run->survey.parts)
        if (part_is_being_uploaded(run, part))
            return true;
    return false;
}

/* A part of a kind that only grows is judged once it is known to have other bytes. */
static bool has_older_part(const struct run *run)
{
    if (run->kind->only_grows)
        return false;
    list_each (part, &run->survey.parts) {
        const struct part_record *record = parts_find(&run->known, part->name);
        int64_t time = record && record->stamp != part->stamp && part_is_land(part)
                           ? run_saved_at(run, part)
                           : 0;
        if (time && time < record->saved_at)
            return true;
    }
    return false;
}

static int64_t stamp_survey(const struct run *run)
{
    int64_t stamp = stamp_mix(run_options_stamp(run), run->identity.id, strlen(run->identity.id));
    list_each (part, &run->survey.parts)
        if (part_is_land(part))
            stamp = stamp_mix(stamp ^ part->stamp, part->name, strlen(part->name));
    return stamp_mix(stamp, &run->sync->season_rules->keeps_history, sizeof(bool));
}

/* The source is unsettled while this keeps changing. A game that saves does not change it. */
struct unrest {
    enum kinship kinship;
    size_t vanished;
    micros patience; /* It is 0 if there is nothing to wait for. */
};

static struct unrest measure_unrest(const struct run *run)
{
    struct census census = census_take(run);
    record_list vanished = vanished_parts(run);
    free(vanished.items);
    struct unrest unrest = {run_kinship(run), .vanished = vanished.count};
    bool is_paused = run->record.pause != PAUSE_NONE;
    if (unrest.kinship == WORLD_IS_OTHER && census.present && run->sync->starts_seasons)
        unrest.patience = census.fresh ? PATIENCE_WITH_NEW_WORLD
                          : is_paused  ? 0
                                       : PATIENCE_WITH_SOME_GONE;
    else if (unrest.kinship == WORLD_IS_OTHER || unrest.kinship == WORLD_IS_UNIDENTIFIED ||
             !census.present)
        unrest.patience = is_paused || !census.recorded ? 0 : SURVEY_INTERVAL;
    else if (is_paused && run->record.paused_stamp == stamp_survey(run))
        unrest.patience = 0;
    else if (is_paused && census.missing) /* A backup may be coming back, a file at a time. */
        unrest.patience = PATIENCE_WITH_UPLOAD;
    else if (vanished.count && !(run->kind->only_grows && run->identity.id[0]))
        unrest.patience = PATIENCE_WITH_SOME_GONE;
    return unrest;
}

static bool settle(struct run *run, struct fault *err)
{
    micros limit = clock_now() + SETTLING_TIME_MAX, since = clock_now();
    struct unrest last = measure_unrest(run);
    for (micros patience = last.patience; clock_now() < since + patience && clock_now() < limit;) {
        clock_sleep(SURVEY_INTERVAL);
        if (!run_check_going(run, err) || !run_survey(run, err))
            return false;
        struct unrest now = measure_unrest(run);
        if (now.kinship != last.kinship || now.vanished != last.vanished)
            since = clock_now();
        patience = now.patience;
        last = now;
    }
    return true;
}

static struct verdict pause_for(enum source_pause pause)
{
    return (struct verdict){VERDICT_PAUSE, .pause = pause};
}

/* A world that has no land yet may be what a game makes of an unmounted volume. Land that is as it
 * was is for the game's other maps to decide on, if it has any. */
static struct verdict judge_other_world(const struct run *run, struct census census)
{
    if (!run->sync->starts_seasons)
        return pause_for(PAUSE_NEW_WORLD);
    bool is_due = census.fresh || (census.present && !wipe_has_peers(run)) ||
                  (census.missing && wipe_has_begun(run));
    return is_due ? (struct verdict){.action = VERDICT_NEW_SEASON} : pause_for(PAUSE_AWAITING_LAND);
}

/* Losses are followed only where the world is known to be the same, and a moment keeps them. */
static bool judge_losses(const struct run *run, struct verdict *verdict, struct fault *err)
{
    const struct source_record *record = &run->record;
    if (record->identity.id[0] && run->sync->season_rules->keeps_history)
        return true;
    int64_t stamp = stamp_survey(run);
    bool is_most = record->pause == PAUSE_MOST_GONE && record->paused_stamp == stamp;
    if (!is_most && !shrinkage_is_most(run, &is_most, err))
        return false;
    if (is_most)
        *verdict = (struct verdict){VERDICT_PAUSE, PAUSE_MOST_GONE, stamp};
    return true;
}

bool verdict_reach(struct run *run, struct verdict *verdict, struct fault *err)
{
    *verdict = (struct verdict){.action = VERDICT_FOLLOW};
    if (!run->kind->identify || !census_take(run).recorded)
        return true;
    if (run->record.standing == STANDING_CARRIES_ON) {
        verdict->action = run->record.pause ? VERDICT_ROLL_BACK : VERDICT_FOLLOW;
        return true;
    }
    if (!settle(run, err))
        return false;
    struct census census = census_take(run);
    enum kinship kinship = run_kinship(run);
    bool is_older = kinship == WORLD_IS_EARLIER || has_older_part(run);
    if (run->record.standing == STANDING_SPARED && (census.missing || is_older))
        kinship = WORLD_IS_OTHER;
    if (kinship == WORLD_IS_OTHER)
        *verdict = judge_other_world(run, census);
    else if (has_upload(run) && !run->sync->reread)
        verdict->action = VERDICT_WAIT;
    else if (!census.present && !run->survey.is_partial)
        *verdict = pause_for(PAUSE_EMPTY);
    else if (kinship == WORLD_IS_UNIDENTIFIED)
        *verdict = pause_for(PAUSE_UNIDENTIFIED);
    else {
        verdict->action = is_older ? VERDICT_ROLL_BACK : VERDICT_FOLLOW;
        return judge_losses(run, verdict, err);
    }
    return true;
}

bool verdict_is_late_wipe(struct run *run)
{
    run->identity = run->record.identity;
    return run->record.standing == STANDING_SPARED && run->sync->starts_seasons &&
           wipe_has_begun(run);
}
