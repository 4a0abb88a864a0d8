/* Open Parties and Claims keeps each player's chunks in an NBT file, and their names and colours in
 * TOML files. */
#include "core/source/claims/format.h"
#include "core/source/minecraft/nbt_value.h"

#include <math.h>

#define SERVER_ID "00000000-0000-0000-0000-000000000000"
#define EXPIRED_ID "00000000-0000-0000-0000-000000000001"
#define TOML_FILES ((const char *[]){".toml", NULL})

enum {
    SUB_CONFIGS_MAX = 1024
};

/* The chunks that share a sub-config are one claim, whose id ends in "$" and its index. */
static struct claim *claim_for(claim_list *claims, const char *dimension, const char *player,
                               struct nbt_value group)
{
    double index = -1;
    nbt_to_number(nbt_member(nbt_member(group, "state"), "subConfigIndex"), &index);
    char *id = index < 0 || claims->count >= SUB_CONFIGS_MAX
                   ? text_copy(player)
                   : text_format("%s$%.0f", player, index);
    struct claim *claim = NULL;
    list_each (other, claims)
        claim = text_equal((*other)->id, id) ? *other : claim;
    if (!claim) {
        claim = *list_add(claims) = claim_new(dimension, id, FIGURE_CELLS);
        claim->cell_side = CHUNK_SIDE;
    }
    free(id);
    return claim;
}

static void add_dimension(struct file_content *content, const char *dimension, const char *player,
                          struct nbt_value groups)
{
    claim_list claims = {0};
    struct nbt_value group, position;
    for (struct nbt_items items = nbt_items_of(groups); nbt_items_next(&items, &group);) {
        struct claim *claim = claim_for(&claims, dimension, player, group);
        struct nbt_items positions = nbt_items_of(nbt_member(group, "positions"));
        for (double x, z; nbt_items_next(&positions, &position);)
            if (nbt_to_number(nbt_member(position, "x"), &x) &&
                nbt_to_number(nbt_member(position, "z"), &z))
                claim_add_point(claim, x, z);
    }
    list_each (claim, &claims)
        if ((*claim)->points.count)
            claim_list_add_take(&content->claims, claim_retain(*claim));
    claim_list_clear(&claims);
}

/* Its facts are the player's name. */
static bool parse_claims(const struct file_text *text, struct file_content *content,
                         struct fault *err)
{
    struct buffer bytes = {(unsigned char *)text->bytes, .size = text->size};
    struct nbt_value root;
    if (!nbt_find_root(&bytes, &root))
        return fail(err, FAULT_DAMAGED, "it is not whole NBT");
    char *player = file_stem(text->path), *name = nbt_to_text(nbt_member(root, "username"));
    struct nbt_value dimensions = nbt_member(root, "dimensions");
    for (struct nbt_field field;
         dimensions.tag == NBT_COMPOUND && nbt_next(&dimensions.at, &field);) {
        char *dimension = must(strndup(field.name.bytes, field.name.size));
        add_dimension(content, dimension, player,
                      nbt_member((struct nbt_value){field.tag, dimensions.at}, "claims"));
        nbt_skip(&dimensions.at, field.tag);
        free(dimension);
    }
    content->facts = json_string(name);
    free(name);
    free(player);
    return true;
}

static bool parse_config(const struct file_text *text, struct file_content *content,
                         struct fault *err)
{
    (void)err;
    json_t *values = key_values_parse(text);
    content->facts = json_pack("{s:s, s:s}", "name", text_at(values, "playerConfig.claims.name"),
                               "color", text_at(values, "playerConfig.claims.color"));
    json_decref(values);
    return true;
}

/* A sub-config's file is in a folder of its player's, and is named "<its id>$<index>.toml". */
static const json_t *find_sub_config(struct gathering *gathering, const char *player,
                                     const char *claim_id)
{
    const char *index = strchr(claim_id, '$');
    if (!index)
        return NULL;
    char *path = text_format("player-configs/sub-configs/%s", player);
    char *ending = text_format("%s.toml", index);
    const json_t *config = NULL;
    folder_each (file, gather_folder(gathering, path, TOML_FILES, parse_config))
        config = text_has_ending(file->name, ending) ? file->content.facts : config;
    free(ending);
    free(path);
    return config;
}

/* A colour of 0 leaves it to the map. */
static void apply_config(struct claim *claim, const json_t *config)
{
    claim_set_text(claim, "name", text_at(config, "name"));
    if (number_at(config, "color") != 0)
        claim_set_color(claim, number_at(config, "color"));
}

static void gather_player(struct gathering *gathering, const struct cached_file *file,
                          const struct cached_folder *configs)
{
    char *player = file_stem(file->name), *config_name = text_format("%s.toml", player);
    const struct cached_file *config = cached_folder_find(configs, config_name);
    claim_list claims = {0};
    list_each (land, &file->content.claims) {
        if (!gather_in_world(gathering, (*land)->world))
            continue;
        struct claim *claim = claim_copy(*land);
        if (text_equal(player, SERVER_ID) || text_equal(player, EXPIRED_ID))
            claim_set_text(claim, "name",
                           text_equal(player, SERVER_ID) ? "Server claim" : "Expired claim");
        else
            *list_add(&claim->owners) = text_copy(player);
        claim->known_name = text_copy(json_string_value(file->content.facts));
        claim->names_owner = true;
        apply_config(claim, config ? config->content.facts : NULL);
        apply_config(claim, find_sub_config(gathering, player, claim->id));
        claim_list_add_take(&claims, claim);
    }
    gather_claims(gathering, file->name, &claims);
    claim_list_clear(&claims);
    free(config_name);
    free(player);
}

static void gather(struct gathering *gathering)
{
    const struct cached_folder *configs =
        gather_folder(gathering, "player-configs", TOML_FILES, parse_config);
    const struct cached_folder *players =
        gather_folder(gathering, "player-claims", (const char *[]){".nbt", NULL}, parse_claims);
    if (players->is_missing)
        gather_keep(gathering, NULL);
    folder_each (file, players)
        if (!file->has_content)
            gather_keep(gathering, file->name);
        else if (file->content.claims.count)
            gather_player(gathering, file, configs);
}

const struct claim_format open_parties_format = {
    "opac", "Open Parties and Claims", CLAIMS_LAYER, "claims", "data/openpartiesandclaims", true,
    gather};
