/* Names and walks, placed by eye on the geography of land.c and the towns of towns.c. */
#include "server/demo/terrain.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

const struct terrain_place terrain_places[] = {
    {"spawn", "Firstlight", "Towns", "spawn", "#e0a020", 0, 0},
    {"reedmere", "Reedmere", "Towns", "town", "#c2573a", -340, 90},
    {"gullhaven", "Gullhaven", "Towns", "anchor", "#2f7fc1", -490, -230},
    {"eastwater", "Eastwater", "Towns", "town", "#c2573a", 630, 110},
    {"amber-wells", "Amber Wells", "Towns", "shop", "#c2573a", 520, -330},
    {"highfold", "Highfold", "Towns", "home", "#c2573a", 40, 270},
    {"frostcrown", "Frostcrown", "Landmarks", "mountain", "#5b6b8c", 130, 570},
    {"echo-hollow", "Echo Hollow", "Landmarks", "cave", "#7a5ca8", -720, -160},
    {"south-light", "South Light", "Landmarks", "tower", "#7a5ca8", -790, -500},
    {"wreck-isle", "Wreck Isle", "Landmarks", "skull", "#444b57", -350, -710},
    {"cinder-peak", "Cinder Peak", "Landmarks", "mountain", "#5b6b8c", -1210, -150},
    {"pinewatch", "Pinewatch", "Camps", "camp", "#2f8f5b", -720, 200},
    {"north-pass", "North Pass", "Camps", "flag", "#2f8f5b", -380, 540},
};
const size_t terrain_place_count = COUNT(terrain_places);

static const struct terrain_point scout[] = {
    {-720, 200}, {-820, 400}, {-1000, 520}, {-850, 520}, {-700, 350}};
static const struct terrain_point surveyor[] = {
    {560, -380}, {760, -480}, {1000, -480}, {980, -340}, {700, -380}};
static const struct terrain_point ranger[] = {
    {650, 170}, {760, 380}, {980, 560}, {860, 620}, {640, 360}};

const struct terrain_trail terrain_trails[] = {
    {"scout", "Scout", "#e5484d", scout, COUNT(scout)},
    {"surveyor", "Surveyor", "#3e63dd", surveyor, COUNT(surveyor)},
    {"ranger", "Ranger", "#ab4aba", ranger, COUNT(ranger)},
};
const size_t terrain_trail_count = COUNT(terrain_trails);
