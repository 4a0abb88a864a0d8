/* A fuzz target is one file in targets/ that defines the two functions below. Both run in an empty
 * folder of their own. Seeds may be made with tests/support, but what that returns is never freed,
 * so fuzz() must do without it. */
#pragma once

#include "tests/support/files.h"

/* Prepares the target, and calls seed() for each sound input to start from. */
void fuzz_begin(void);
/* `input` is a copy that it may change. */
void fuzz(struct bytes input);

void seed(struct bytes input);

#define require(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))
__attribute__((noreturn)) void fuzz_fail(const char *file, int line, const char *condition);

void put_file(const char *path, struct bytes content);
/* Recognises, surveys and reads a source as the daemon does, up to its first few patches. */
void read_source(const char *path);

/* A source that is a folder travels as one input, which holds the names and bytes of its files. */
void seed_folder(const char *folder, const char *const *names);
void read_folder_source(struct bytes input);
/* Corrects the CRCs of a PNG, without which hardly a mutation would get past libpng. */
void mend_png(struct bytes file);
