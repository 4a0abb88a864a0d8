#include "core/source/minecraft/forge.h"

/* Up to 1.7, one list held blocks and items, and a block's name began with this. */
#define OLD_BLOCK_MARK '\1'

struct nbt_value level_read(const char *world, struct buffer *plain)
{
    static const char *const names[] = {"level.dat", "level.dat_old"};
    struct nbt_value root = {0};
    struct fault ignored;
    bool is_read = false;
    for (size_t i = 0; world && !is_read && i < COUNT(names); i++) {
        char *path = path_join(world, names[i]);
        plain->size = 0;
        is_read = nbt_file_read(path, plain, &root, &ignored);
        free(path);
    }
    return is_read ? root : (struct nbt_value){0};
}

static void name_number(struct colors *colors, unsigned number, const char *name)
{
    char *numbered = text_format("legacy:%u", number);
    pixel color;
    if (*name && !text_starts_with(name, NAMESPACE) &&
        !colors_find(colors, numbered, strlen(numbered), &color))
        colors_name_number(colors, number, name);
    free(numbered);
}

static void name_listed(struct nbt_value list, bool has_marks, struct colors *colors)
{
    struct nbt_items items = nbt_items_of(list);
    for (struct nbt_value item; nbt_items_next(&items, &item);) {
        char *name = nbt_to_text(nbt_member(item, "K"));
        double number;
        if (name && nbt_to_number(nbt_member(item, "V"), &number) && number >= 0 &&
            number <= UINT16_MAX && (!has_marks || *name == OLD_BLOCK_MARK))
            name_number(colors, (unsigned)number, name + has_marks);
        free(name);
    }
}

void forge_name_numbers(struct nbt_value level, struct colors *colors)
{
    struct nbt_value forge = nbt_member(level, "FML"), registries = nbt_member(forge, "Registries");
    name_listed(nbt_member(forge, "ItemData"), true, colors);
    name_listed(nbt_member(nbt_member(registries, "fml:blocks"), "ids"), false, colors);
    name_listed(nbt_member(nbt_member(registries, "minecraft:blocks"), "ids"), false, colors);
}
