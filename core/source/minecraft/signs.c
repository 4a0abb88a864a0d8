#include "core/source/minecraft/signs.h"

#include "core/source/minecraft/text_component.h"

#define OPT_IN "[map]"

enum {
    LINES = 4,
    REGION_MARKERS_MAX = 1000
};

static const struct marker_look sign_look = {"signs", "pin", "#c8894a"},
                                banner_look = {"banners", "flag", "#e5484d"};

/* Gives the text after the first line if that opts in, or NULL. */
static char *name_of_lines(const struct nbt_value lines[LINES])
{
    char *first = text_component_read(lines[0]);
    bool opts_in = strcasecmp(first, OPT_IN) == 0;
    free(first);
    if (!opts_in)
        return NULL;
    text_list words = {0};
    for (int i = 1; i < LINES; i++) {
        char *line = text_component_read(lines[i]);
        if (*line)
            *list_add(&words) = line;
        else
            free(line);
    }
    char *name = words.count ? text_list_join(&words, " ") : text_copy("Sign");
    text_list_clear(&words);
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

static void add(const struct marking *marking, struct nbt_value entity, bool is_sign,
                const char *name, const struct part *part, struct sink *sink)
{
    double position[3];
    if (!position_read(entity, (const char *[]){"x", "y", "z"}, position))
        return;
    char *id = text_format("%s_%.0f_%.0f_%.0f", is_sign ? "sign" : "banner", position[0],
                           position[1], position[2]);
    if (sink->markers.count < REGION_MARKERS_MAX)
        marking_add_place(marking, sink, part,
                          fields_at_block(is_sign ? &sign_look : &banner_look, position), id, name);
    else
        sink_warn(sink, "%s: %s is passed over: a region gives at most %d markers", part->path, id,
                  REGION_MARKERS_MAX);
    free(id);
}

bool signs_add(const struct marking *marking, struct nbt block_entities, const struct part *part,
               struct sink *sink)
{
    if (!marking->is_on || !block_entities.at)
        return false;
    bool has_any = false;
    struct nbt_items entities = nbt_items_of((struct nbt_value){NBT_LIST, block_entities});
    for (struct nbt_value entity; nbt_items_next(&entities, &entity);) {
        char *type = nbt_to_text(nbt_member(entity, "id"));
        bool is_sign = type && text_has_ending(type, "sign");
        bool is_banner = type && marking->shows_banners && text_has_ending(type, "banner");
        char *name = is_sign ? name_of_sign(entity) : is_banner ? name_of_banner(entity) : NULL;
        if (name)
            add(marking, entity, is_sign, name, part, sink);
        has_any |= name != NULL;
        free(name);
        free(type);
    }
    return has_any;
}
