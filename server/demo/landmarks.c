/* The landmarks and trails are placed to suit the geography of land.c and the towns of towns.c. */
#include "server/demo/landscape.h"

const struct landscape_place landscape_places[] = {
    {"spawn", "Firstlight", "Towns", "spawn", "#e0a020", 0, 0},
    {"reedmere", "Reedmere", "Towns", "town", "#c2573a", -340, 90},
    {"gullhaven", "Gullhaven", "Towns", "anchor", "#2f7fc1", -430, -225},
    {"eastwater", "Eastwater", "Towns", "town", "#c2573a", 640, 120},
    {"amber-wells", "Amber Wells", "Towns", "shop", "#c2573a", 520, -330},
    {"highfold", "Highfold", "Towns", "home", "#c2573a", 40, 270},
    {"pinewatch", "Pinewatch", "Towns", "home", "#c2573a", -770, 330},
    {"frostcrown", "Frostcrown", "Landmarks", "mountain", "#5b6b8c", 130, 570},
    {"echo-hollow", "Echo Hollow", "Landmarks", "cave", "#7a5ca8", -650, -130},
    {"south-light", "South Light", "Landmarks", "tower", "#7a5ca8", -770, -590},
    {"wreck-isle", "Wreck Isle", "Landmarks", "skull", "#444b57", -350, -710},
    {"cinder-peak", "Cinder Peak", "Landmarks", "mountain", "#5b6b8c", -1245, -50},
    {"dune-rest", "Dune Rest", "Camps", "camp", "#2f8f5b", 440, -530},
    {"north-pass", "North Pass", "Camps", "flag", "#2f8f5b", -380, 540},
};
const size_t landscape_place_count = COUNT(landscape_places);

static const struct landscape_point scout[] = {{-790, 370},  {-880, 440}, {-990, 420}, {-1090, 460},
                                               {-1080, 550}, {-960, 590}, {-830, 590}, {-770, 480}};
static const struct landscape_point surveyor[] = {{560, -380},  {690, -420},  {790, -540},
                                                  {950, -570},  {1080, -510}, {1160, -440},
                                                  {1060, -360}, {900, -420},  {720, -370}};
static const struct landscape_point ranger[] = {{670, 170},  {760, 280},  {860, 400},
                                                {1020, 500}, {1060, 640}, {950, 710},
                                                {810, 620},  {760, 470},  {680, 320}};

static const struct landscape_point scouts_journey[] = {{0, 0},     {-430, -225}, {-650, -130},
                                                        {-340, 90}, {40, 270},    {-380, 540},
                                                        {-790, 370}},
                                    surveyors_journey[] = {{0, 0},      {-200, -90}, {-430, -225},
                                                           {-340, 90},  {-140, 160}, {40, 270},
                                                           {130, 520},  {400, 380},  {640, 120},
                                                           {330, 60},   {60, -90},   {260, -260},
                                                           {440, -530}, {560, -380}},
                                    rangers_journey[] = {{0, 0},     {40, 270},  {130, 570},
                                                         {430, 480}, {330, 140}, {670, 170}};

const struct landscape_trail landscape_trails[] = {
    {"scout", "Scout", "surveyor", scout, COUNT(scout), scouts_journey, COUNT(scouts_journey)},
    {"surveyor", "Surveyor", "scout", surveyor, COUNT(surveyor), surveyors_journey,
     COUNT(surveyors_journey)},
    {"ranger", "Ranger", "", ranger, COUNT(ranger), rangers_journey, COUNT(rangers_journey)},
};
const size_t landscape_trail_count = COUNT(landscape_trails);
