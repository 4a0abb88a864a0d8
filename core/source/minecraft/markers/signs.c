#include "core/source/minecraft/markers/signs.h"

#include "core/source/minecraft/markers/text_component.h"

enum {
    LINES = 4
};

static char *name_of_lines(const struct nbt_value lines[LINES])
{
    text_list texts = {0};
    for (int i = 0; i < LINES; i++)
        *list_add(&texts) = text_component_read(lines[i]);
    char *whole = text_list_join(&texts, "\n"), *name = sign_name_of(whole);
    free(whole);
    text_list_clear(&texts);
    return name;
}

static char *name_of_side(struct nbt_value side)
{
    struct nbt_value lines[LINES] = {0};
    struct nbt_items messages = nbt_items_of(nbt_member(side, "messages"));
    for (int i = 0; i < LINES && nbt_items_next(&messages, &lines[i]);)
        i++;
    return name_of_lines(lines);
}

/* A sign has had two sides since 1.20. */
static char *name_of_sign(struct nbt_value sign)
{
    struct nbt_value front = nbt_member(sign, "front_text");
    if (!front.tag)
        return name_of_lines(
            (struct nbt_value[]){nbt_member(sign, "Text1"), nbt_member(sign, "Text2"),
                                 nbt_member(sign, "Text3"), nbt_member(sign, "Text4")});
    char *name = name_of_side(front);
    return name ? name : name_of_side(nbt_member(sign, "back_text"));
}

/* The banners of outposts have a name for the game to translate, which reads as none. */
static char *name_of_banner(struct nbt_value banner)
{
    char *name = text_component_read(nbt_member(banner, "CustomName"));
    if (!*name)
        text_replace(&name, NULL);
    return name;
}

bool signs_add(const struct marking *marking, struct nbt block_entities, const struct part *part,
               struct sink *sink)
{
    if (!marking->places.is_on || !block_entities.at)
        return false;
    bool has_any = false;
    struct nbt_items entities = nbt_items_of((struct nbt_value){NBT_LIST, block_entities});
    for (struct nbt_value entity; nbt_items_next(&entities, &entity);) {
        char *type = nbt_to_text(nbt_member(entity, "id"));
        bool is_sign = type && text_has_ending(type, "sign");
        bool is_banner = type && marking->shows_banners && text_has_ending(type, "banner");
        char *name = is_sign ? name_of_sign(entity) : is_banner ? name_of_banner(entity) : NULL;
        double position[3];
        if (name && position_read(entity, (const char *[]){"x", "y", "z"}, position))
            (is_sign ? places_add_sign : places_add_banner)(&marking->places, sink, part, position,
                                                            name);
        has_any |= name != NULL;
        free(name);
        free(type);
    }
    return has_any;
}
