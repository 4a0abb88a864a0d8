/* A file cache keeps what was parsed of a server's files from one survey to the next. So a changed
 * file costs little among a hundred thousand, and one that is missing, empty or half written keeps
 * its last good content. One thread uses a cache at a time. */
#pragma once

#include "core/base/clock.h"
#include "core/base/hash_table.h"
#include "core/source/claims/claim.h"

typedef LIST(uint64_t) hash_list;

/* A parser keeps only what a map shows. */
struct file_content {
    claim_list claims; /* what the file gives by itself */
    text_list skipped; /* the ids of those that it has no whole shape for */
    hash_list hashes;  /* A parser may keep one of each claim's text, or 0, to know it again. */
    json_t *facts;     /* what is needed of it to make claims with other files, or NULL */
};

struct file_text {
    const char *path, *bytes; /* A NUL follows the bytes. */
    size_t size;
    const struct file_content *former; /* its last good content, or an empty one */
};

/* It fails on a file that is cut short. Its message leaves out the path. */
typedef bool file_parser(const struct file_text *text, struct file_content *content,
                         struct fault *err);

struct cached_file {
    UT_hash_handle hh;
    struct file_content content;
    char *problem; /* why the content is not the file's present one, or NULL */
    int64_t stamp;
    micros missing_since; /* 0 while it is there */
    micros doubted_until; /* 0 unless it has lost its last claim, and may still be growing */
    size_t size;
    bool has_content, ends_line;
    char name[];
};

struct cached_folder {
    UT_hash_handle hh;
    struct cached_file *files; /* a table by name */
    bool has_trouble;          /* A file may have a problem, or no content. */
    bool awaits_files;         /* One has just gone, and may yet return. */
    char *problem;             /* why it cannot be listed, or NULL */
    bool is_missing;
    /* The rest is for looking at few of many files. */
    int64_t stamp;
    int notifications;
    struct cached_file *next_checked;
    micros next_check;
    char path[];
};

struct file_cache {
    struct cached_file *files; /* a table by path */
    struct cached_folder *folders;
};

/* Brings a file up to date. If it is missing, it keeps its content for good. */
const struct cached_file *file_cache_read(struct file_cache *cache, const char *path,
                                          file_parser *parse);
/* Brings up to date the files of a folder that have one of the endings, which end with NULL. A file
 * that stays missing for a few seconds is dropped, unless the whole folder is missing. */
const struct cached_folder *file_cache_read_folder(struct file_cache *cache, const char *path,
                                                   const char *const *endings, file_parser *parse);
/* Gives NULL if there is none. */
const struct cached_file *cached_folder_find(const struct cached_folder *folder, const char *name);
void file_cache_clear(struct file_cache *cache);

#define folder_each(file, folder)                                                                  \
    for (const struct cached_file *file = (folder)->files; (file); (file) = (file)->hh.next)
