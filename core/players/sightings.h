/* A discoverable marker with a ttl, such as an enemy, shows to a player only while it is within
 * their sight. These functions tell them as it comes and goes. */
#pragma once

#include "core/players/sights.h"

/* Sets up the writing connection. */
void sightings_prepare(struct db *db);

bool sight_reaches(const struct sight *sight, const struct season *season, double x, double y);

/* Either version may be NULL. */
void sightings_follow_marker(struct txn *txn, const struct season *season, struct marker *old,
                             struct marker *new);
void sightings_follow_sight(struct txn *txn, const struct season *season, const char *player,
                            const struct sight *before, const struct sight *now);
