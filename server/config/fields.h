/* Reading a JSON object into a struct by a table of its fields, noting every error and its place.
 */
#pragma once

#include "core/base/json.h"
#include "server/config/diagnostics.h"

/* A value in the file, and where it goes. */
struct entry {
    const char *file;
    struct diagnostics *diagnostics;
    const char *place; /* like maps[1].zoom */
    const json_t *value;
    void *target;
    const struct field *field; /* NULL for the root */
};

typedef void entry_reader(const struct entry *entry);

/* A table ends with a field that has no name. */
struct field {
    const char *name;
    entry_reader *read;
    size_t offset;
    double least, most;
    const void *detail; /* for `read` */
};

__attribute__((format(printf, 2, 3))) void entry_refuse(const struct entry *entry,
                                                        const char *format, ...);
/* Returns whether it is an object at all. */
bool read_fields(const struct entry *object, const struct field *fields);
/* Reads each item, with the list's target. */
void read_items(const struct entry *list, entry_reader *read);
/* NULL, with an error noted, unless it is a string that is not empty. */
const char *entry_text(const struct entry *entry);
/* As entry_text(), for a path from the file's folder. The caller frees it. */
char *entry_path(const struct entry *entry);

entry_reader read_flag;      /* bool */
entry_reader read_integer;   /* int, within the field's range */
entry_reader read_number;    /* double, likewise */
entry_reader read_mebibytes; /* size_t, in bytes */
entry_reader read_text;      /* char * */
entry_reader read_path;      /* char *, from the file's folder */
entry_reader read_name;      /* struct name */
