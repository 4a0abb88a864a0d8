/* GriefPrevention keeps each claim in a YAML file. */
#include "core/source/claims/format.h"

/* A corner is "world;x;y;z". Gives the world, or NULL. */
static char *parse_corner(const char *text, struct game_point *corner)
{
    char *world = text_copy(text), *mark = NULL;
    double numbers[3];
    for (int i = 0; i < 3 && (mark = strrchr(world, ';')); i++)
        *mark = i < 2 ? ',' : '\0';
    if (mark && text_to_numbers(mark + 1, numbers, 3)) {
        *corner = (struct game_point){numbers[0], numbers[2]};
        return world;
    }
    free(world);
    return NULL;
}

static struct claim *claim_of(const json_t *document, const char *id)
{
    struct game_point low, high;
    char *world = parse_corner(text_at(document, "Lesser Boundary Corner"), &low);
    char *again = parse_corner(text_at(document, "Greater Boundary Corner"), &high);
    struct claim *claim = world && again ? claim_new(world, id, FIGURE_BLOCKS) : NULL;
    free(world);
    free(again);
    if (claim && claim_add_point(claim, low.x, low.z) && claim_add_point(claim, high.x, high.z))
        return claim;
    claim_release(claim);
    return NULL;
}

/* A subdivision's facts are the name of its parent's file. The parent is the last key that old
 * versions write. */
static bool parse_claim(const struct file_text *text, struct file_content *content,
                        struct fault *err)
{
    static const char *const trusted[] = {"Managers", "Builders", "Containers", "Accessors"};
    json_t *document = yaml_map_parse(text, err);
    char *id = file_stem(text->path);
    const char *parent = text_at(document, "Parent Claim ID");
    struct claim *claim = *parent ? claim_of(document, id) : NULL;
    if (claim) {
        people_add(&claim->owners, value_at(document, "Owner"));
        for (size_t i = 0; i < COUNT(trusted); i++)
            people_add(&claim->members, value_at(document, trusted[i]));
        if (!claim->owners.count)
            claim_set_text(claim, "name", "Admin claim");
        claim_list_add_take(&content->claims, claim);
        content->facts = *parent == '-' ? NULL : json_sprintf("%s.yml", parent);
    } else if (document)
        fault_set(err, FAULT_DAMAGED, "it lacks a corner or its `Parent Claim ID`");
    free(id);
    json_decref(document);
    return claim;
}

/* A subdivision has its parent's owner. */
static void gather_subdivision(struct gathering *gathering, const struct cached_file *file,
                               const struct cached_file *parent)
{
    if (parent && !parent->has_content) {
        gather_keep(gathering, file->name);
        return;
    }
    struct claim *claim = claim_copy(file->content.claims.items[0]);
    claim->noun = "subdivision";
    if (parent && !claim->owners.count)
        claim->owners = text_list_copy(&parent->content.claims.items[0]->owners);
    json_object_del(claim->fields, "name");
    claim_list claims = {0};
    claim_list_add_take(&claims, claim);
    gather_claims(gathering, file->name, &claims);
    claim_list_clear(&claims);
}

static bool parse_database(const struct file_text *text, struct file_content *content,
                           struct fault *err)
{
    (void)err;
    json_t *values = key_values_parse(text);
    content->facts = json_boolean(*text_at(values, "jdbcUrl"));
    json_decref(values);
    return true;
}

static bool parse_config(const struct file_text *text, struct file_content *content,
                         struct fault *err)
{
    json_t *config = yaml_map_parse(text, err);
    content->facts = json_boolean(*text_at(config, "GriefPrevention/Database/URL"));
    json_decref(config);
    return config;
}

static void gather(struct gathering *gathering)
{
    if (json_is_true(gather_settings(gathering, "database.properties", parse_database)) ||
        json_is_true(gather_settings(gathering, "config.yml", parse_config))) {
        gather_note_database(gathering, "the URL of database.properties or config.yml");
        return;
    }
    const struct cached_folder *folder =
        gather_folder(gathering, "ClaimData", (const char *[]){".yml", NULL}, parse_claim);
    if (folder->is_missing)
        gather_keep(gathering, NULL);
    folder_each (file, folder) {
        const char *parent = json_string_value(file->content.facts);
        if (parent)
            gather_subdivision(gathering, file, cached_folder_find(folder, parent));
        else
            gather_content(gathering, file);
    }
}

const struct claim_format griefprevention_format = {
    "griefprevention", "GriefPrevention", CLAIMS_LAYER, "claims", "plugins/GriefPreventionData",
    .gather = gather};
