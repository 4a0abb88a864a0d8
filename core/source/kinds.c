#include "core/source/kinds.h"

#include "core/source/7dtd/save.h"
#include "core/source/7dtd/world.h"
#include "core/source/luanti/world.h"
#include "core/source/minecraft/world.h"
#include "core/source/picture/picture_source.h"
#include "core/source/sqlite/sqlite_source.h"

#include <unistd.h>

const struct source_kind *const source_kinds[] = {
    &picture_source,   &minecraft_world, &luanti_world, &table_source,
    &seven_days_world, &seven_days_save, NULL};

static void refuse_unknown(const char *path, struct fault *err)
{
    struct buffer titles = {0};
    for (size_t i = 0; source_kinds[i]; i++)
        buffer_printf(&titles, "%s%s", i ? ", " : "", source_kinds[i]->title);
    fault_set(err, FAULT_INVALID, "%s is not a source that chunkmap recognises (%.*s)", path,
              (int)titles.size, titles.bytes);
    buffer_clear(&titles);
}

const struct source_kind *source_kind_of(const char *path, const char *former_id, struct fault *err)
{
    if (access(path, R_OK) != 0) {
        fault_set_errno(err, "read", path);
        return NULL;
    }
    for (size_t i = 0; source_kinds[i]; i++)
        if (source_kinds[i]->recognise(path))
            return source_kinds[i];
    const struct source_kind *former = source_kind_named(former_id);
    if (!former)
        refuse_unknown(path, err);
    return former;
}

const struct source_kind *source_kind_named(const char *id)
{
    for (size_t i = 0; source_kinds[i]; i++)
        if (text_equal(source_kinds[i]->id, id))
            return source_kinds[i];
    return NULL;
}

bool source_kind_takes(const struct source_kind *kind, const struct source_option *option)
{
    for (const struct source_option *const *own = kind->options; own && *own; own++)
        if (*own == option)
            return true;
    return false;
}

option_list source_kinds_options(void)
{
    option_list all = {0};
    for (const struct source_kind *const *kind = source_kinds; *kind; kind++)
        for (const struct source_option *const *own = (*kind)->options; own && *own; own++) {
            const struct source_kind *const *first = source_kinds;
            while (!source_kind_takes(*first, *own))
                first++;
            if (first == kind)
                *list_add(&all) = *own;
        }
    return all;
}
