/* Reading a JSON object into a struct by a table of its fields, noting every error and its place.
 */
#pragma once

#include "core/base/json.h"
#include "server/config/diagnostics.h"

/* An entry is a value in the file, together with where it goes. */
struct entry {
    const char *file;
    struct diagnostics *diagnostics;
    const char *place; /* A place looks like maps[1].zoom. */
    const json_t *value;
    void *target;
    const struct field *field; /* The root has no field. */
};

typedef void entry_reader(const struct entry *entry);

/* A table ends with a field that has no name. */
struct field {
    const char *name;
    entry_reader *read;
    size_t offset;
    double least, most;
    const void *detail; /* The detail is for `read` to use. */
};

__attribute__((format(printf, 2, 3))) void entry_refuse(const struct entry *entry,
                                                        const char *format, ...);
/* Returns whether it is an object at all. */
bool read_fields(const struct entry *object, const struct field *fields);
/* Reads each item, with the list's target. */
void read_items(const struct entry *list, entry_reader *read);
/* An entry that is no string, or an empty one, gives NULL and notes an error. */
const char *entry_text(const struct entry *entry);
/* A path is read as by entry_text(), and starts at the file's folder. The caller frees it. */
char *entry_path(const struct entry *entry);

entry_reader read_flag;      /* The target is a bool. */
entry_reader read_integer;   /* The target is an int, within the field's range. */
entry_reader read_number;    /* The target is a double, within the field's range. */
entry_reader read_mebibytes; /* The target is a size_t, in bytes. */
entry_reader read_text;      /* The target is a char *. */
entry_reader read_path;      /* The target is a char *, resolved from the file's folder. */
entry_reader read_name;      /* The target is a struct name. */
