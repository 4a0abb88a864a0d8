/* A format finds one plugin's claims in one world. To add one, fill in a struct claim_format and
 * name it in the list in claims.c. */
#pragma once

#include "core/source/claims/notations.h"
#include "core/source/source.h"

#define PLACES_LAYER "places"

struct gathering;

struct claim_format {
    const char *id;    /* The ids of its markers start with it, so it never changes. */
    const char *title; /* the plugin's name */
    const char *layer, *group;
    /* The plugin's own folder is in the server's, or else in the world's. Without it the format has
     * no claims. */
    const char *folder;
    bool is_in_world;
    void (*gather)(struct gathering *gathering);
};

extern const struct claim_format worldguard_format, griefprevention_format, towny_format,
    ftb_chunks_format, open_parties_format, areas_format, essentials_format, dynmap_format,
    dynmap_mod_format;

/* A batch is the claims that become one part of the source. */
struct batch {
    const struct claim_format *format;
    char *name;
    claim_list claims;
};

typedef LIST(struct batch) batch_list;

/* A gathering is one format's look at its files, for one survey. */
struct gathering {
    const struct claim_format *format;
    const char *folder;           /* the plugin's */
    const text_list *world_names; /* all that plugins call this world */
    text_list *other_worlds;      /* It collects the names of those that have claims too. */
    int lowest, highest;          /* A claim that has heights must reach into these. */
    struct file_cache *cache;
    struct survey *survey;
    batch_list *batches;
    size_t problems;
    char *first_problem;
};

/* Paths start at the plugin's folder. An origin names the file or town that claims come from, and
 * is the same from one survey to the next. */

/* Gives the facts of a file of settings, or NULL if there are none. */
const json_t *gather_settings(struct gathering *gathering, const char *path, file_parser *parse);
/* Adds the claims of a file that holds many. */
void gather_file(struct gathering *gathering, const char *path, file_parser *parse);
/* Gives a folder's files, and reports their problems. If it has gone or cannot be listed, it has
 * none, and all of the format's claims stay as they are. */
const struct cached_folder *gather_folder(struct gathering *gathering, const char *path,
                                          const char *const *endings, file_parser *parse);
/* Tells whether a claim's world is this one, and notes it if not. */
bool gather_in_world(struct gathering *gathering, const char *world);
/* Notes the other worlds whose own folders, inside this one, have claims. */
void gather_other_worlds(struct gathering *gathering, const char *path,
                         bool (*has_claims)(struct gathering *gathering, const char *folder));
/* Adds those of the claims that lie in this world. */
void gather_claims(struct gathering *gathering, const char *origin, const claim_list *claims);
/* Adds a file's own claims, or keeps its old ones while it has a problem. Those are then not
 * written again, which would carry them into a new season. */
void gather_content(struct gathering *gathering, const struct cached_file *file);
/* Keeps the claims that the origin gave before, or with NULL all of the format's. */
void gather_keep(struct gathering *gathering, const char *origin);
void gather_note_problem(struct gathering *gathering, const char *problem);
/* Says that the plugin keeps its claims in a database. */
void gather_note_database(struct gathering *gathering, const char *setting);
/* Reports what the problems were. */
void gathering_finish(struct gathering *gathering);

/* Parses a YAML map, and fails on any other document. */
json_t *yaml_map_parse(const struct file_text *text, struct fault *err);
/* Gives a file's name without its folder and ending. The caller frees it. */
char *file_stem(const char *path);
