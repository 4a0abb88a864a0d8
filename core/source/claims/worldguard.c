/* WorldGuard keeps the regions of each world in one YAML file. */
#include "core/source/claims/format.h"

#include <math.h>

static void add_people(text_list *people, const json_t *domain)
{
    people_add(people, value_at(domain, "unique-ids"));
    people_add(people, value_at(domain, "players"));
    size_t index;
    json_t *group;
    json_array_foreach (value_at(domain, "groups"), index, group) {
        json_t *label =
            json_is_string(group) ? json_sprintf("group %s", json_string_value(group)) : NULL;
        people_add(people, label);
        json_decref(label);
    }
}

static bool add_corner(struct claim *claim, const json_t *corner)
{
    return claim_add_point(claim, floor(number_at(corner, "x")), floor(number_at(corner, "z")));
}

static bool add_corners(struct claim *claim, const json_t *region)
{
    if (claim->figure == FIGURE_BLOCKS)
        return add_corner(claim, value_at(region, "min")) &&
               add_corner(claim, value_at(region, "max"));
    size_t index;
    json_t *point;
    json_array_foreach (value_at(region, "points"), index, point)
        if (!add_corner(claim, point))
            return false;
    return claim->points.count >= 3;
}

static bool add_region(claim_list *claims, const char *world, const char *id, const json_t *region)
{
    const char *type = text_at(region, "type");
    bool is_cuboid = text_equal(type, "cuboid");
    if (!is_cuboid && !text_equal(type, "poly2d"))
        return text_equal(type, "global");
    struct claim *claim = claim_new(world, id, is_cuboid ? FIGURE_BLOCKS : FIGURE_BLOCK_POLYGON);
    if (!add_corners(claim, region)) {
        claim_release(claim);
        return false;
    }
    claim_set_text(claim, "name", id);
    double low = number_at(region, is_cuboid ? "min/y" : "min-y");
    double high = number_at(region, is_cuboid ? "max/y" : "max-y");
    if (isfinite(low + high))
        claim_set_data_take(claim, "heights",
                            json_pack("[oo]", json_plain_number(low), json_plain_number(high)));
    add_people(&claim->owners, value_at(region, "owners"));
    add_people(&claim->members, value_at(region, "members"));
    claim_list_add_take(claims, claim);
    return true;
}

/* The plugin gives every region these keys, so the last lacks one only if the file is cut. */
static bool ends_whole(const json_t *first, const json_t *last)
{
    static const char *const keys[] = {"priority", "flags", "owners", "members"};
    for (size_t i = 0; i < COUNT(keys); i++)
        if (value_at(first, keys[i]) && !value_at(last, keys[i]))
            return false;
    return true;
}

static bool add_regions(const json_t *regions, const hash_list *hashes, const char *world,
                        struct file_content *content, struct fault *err)
{
    const json_t *first = NULL, *last = NULL;
    const uint64_t *hash = hashes->count == json_object_size(regions) ? hashes->items : NULL;
    const char *id;
    json_t *region;
    json_object_foreach ((json_t *)regions, id, region) {
        size_t count = content->claims.count;
        last = add_region(&content->claims, world, id, region) ? region : NULL;
        if (!last)
            *list_add(&content->skipped) = text_copy(id);
        if (content->claims.count > count)
            *list_add(&content->hashes) = hash ? *hash : 0;
        hash = hash ? hash + 1 : NULL;
        first = first ? first : region;
    }
    if (!json_is_object(regions))
        return fail(err, FAULT_DAMAGED, "it has no `regions`");
    return !first || (last && ends_whole(first, last)) ||
           fail(err, FAULT_DAMAGED, "its last region is not whole");
}

/* Gives where the lines of the region that starts here end. */
static const char *end_of_region(const char *start, size_t indent)
{
    const char *end = start;
    do
        end += strcspn(end, "\n");
    while (*end && strspn(++end, " ") > indent);
    return end;
}

/* A slot has a place in `hashes`, from 1, or 0. */
struct hash_index {
    const hash_list *hashes;
    uint32_t *slots;
    size_t size;
};

static uint32_t *slot_of(const struct hash_index *index, uint64_t hash)
{
    size_t slot = hash % index->size;
    while (index->slots[slot] && index->hashes->items[index->slots[slot] - 1] != hash)
        slot = (slot + 1) % index->size;
    return &index->slots[slot];
}

static struct hash_index index_of(const hash_list *hashes)
{
    struct hash_index index = {hashes, .size = 3 * hashes->count + 1};
    index.slots = allocate_zeroed(index.size, sizeof *index.slots);
    for (size_t i = 0; i < hashes->count; i++)
        if (hashes->items[i])
            *slot_of(&index, hashes->items[i]) = i + 1;
    return index;
}

/* The plugin rewrites all regions when one changes, and parsing ten thousand takes long. So those
 * whose lines are as before keep their claims, and the rest of the text is given to be parsed. The
 * first and last are always in it, and all are if an alias may tie one to another. */
static struct buffer set_aside_unchanged(const struct file_text *text, struct file_content *content,
                                         hash_list *hashes)
{
    static const char heading[] = "regions:\n";
    struct buffer rest = {0};
    const char *first = strstr(text->bytes, " *") ? NULL : strstr(text->bytes, heading);
    first = first ? first + strlen(heading) : text->bytes + text->size;
    buffer_append(&rest, text->bytes, first - text->bytes);
    size_t indent = strspn(first, " ");
    struct hash_index index = index_of(&text->former->hashes);
    for (const char *start = first, *end; *start; start = end) {
        end = end_of_region(start, indent);
        uint64_t hash = XXH3_64bits(start, end - start);
        uint32_t place = *slot_of(&index, hash);
        if (place && start > first && *end) {
            *list_add(&content->claims) = claim_retain(text->former->claims.items[place - 1]);
            *list_add(&content->hashes) = hash;
        } else {
            buffer_append(&rest, start, end - start);
            *list_add(hashes) = hash;
        }
    }
    free(index.slots);
    return rest;
}

static bool parse_regions(const struct file_text *text, struct file_content *content,
                          struct fault *err)
{
    static const char above[] = "/WorldGuard/worlds/";
    char *folder = path_parent(text->path);
    const char *world = strstr(folder, above);
    hash_list hashes = {0};
    struct buffer rest = set_aside_unchanged(text, content, &hashes);
    json_t *document =
        yaml_map_parse(&(struct file_text){.bytes = (char *)rest.bytes, .size = rest.size}, err);
    bool ok = document && add_regions(value_at(document, "regions"), &hashes,
                                      world ? world + strlen(above) : "", content, err);
    if (!document && rest.size < text->size) /* The message is to name the file's own line. */
        json_decref(yaml_map_parse(text, err));
    json_decref(document);
    buffer_clear(&rest);
    free(hashes.items);
    free(folder);
    return ok;
}

static bool parse_config(const struct file_text *text, struct file_content *content,
                         struct fault *err)
{
    json_t *config = yaml_map_parse(text, err);
    content->facts = json_boolean(strcasecmp(text_at(config, "regions/sql/use"), "true") == 0);
    json_decref(config);
    return config;
}

static bool has_regions(struct gathering *gathering, const char *folder)
{
    char *path = path_join(folder, "regions.yml");
    const struct cached_file *file = file_cache_read(gathering->cache, path, parse_regions);
    free(path);
    return file->content.claims.count && !file->missing_since;
}

static void gather(struct gathering *gathering)
{
    if (json_is_true(gather_settings(gathering, "config.yml", parse_config))) {
        gather_note_database(gathering, "regions.sql.use of config.yml");
        return;
    }
    list_each (world, gathering->world_names) {
        char *path = text_format("worlds/%s/regions.yml", *world);
        gather_file(gathering, path, parse_regions);
        free(path);
    }
    gather_other_worlds(gathering, "worlds", has_regions);
}

const struct claim_format worldguard_format = {
    "worldguard", "WorldGuard", CLAIMS_LAYER, "regions", "plugins/WorldGuard", .gather = gather};
