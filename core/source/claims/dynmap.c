/* Dynmap keeps its markers, areas, lines and circles in one YAML file, in sets. */
#include "core/base/html.h"
#include "core/source/claims/format.h"

#include <math.h>

static const struct {
    const char *key;
    enum figure figure;
} kinds[] = {{"markers", FIGURE_POINT},
             {"areas", FIGURE_POLYGON},
             {"lines", FIGURE_LINE},
             {"circles", FIGURE_ELLIPSE}};

/* Ours for a word in the name of Dynmap's icon. */
static const char *const icons[][2] = {
    {"house", "home"},    {"bed", "bed"},        {"flag", "flag"},        {"star", "star"},
    {"anchor", "anchor"}, {"tower", "tower"},    {"skull", "skull"},      {"building", "building"},
    {"temple", "town"},   {"church", "town"},    {"factory", "building"}, {"bank", "shop"},
    {"coins", "shop"},    {"basket", "shop"},    {"chest", "backpack"},   {"portal", "spawn"},
    {"world", "spawn"},   {"question", "quest"}, {"exclamation", "quest"}};

static void set_from_html(struct claim *claim, const char *field, const char *html)
{
    char *text = html_to_text(html);
    claim_set_text(claim, field, text);
    free(text);
}

/* An area of two points is the rectangle between them. */
static bool add_points(struct claim *claim, const json_t *marker)
{
    const json_t *xs = value_at(marker, "x"), *zs = value_at(marker, "z");
    if (claim->figure == FIGURE_POINT || claim->figure == FIGURE_ELLIPSE) {
        double across = number_at(marker, "xr"), down = number_at(marker, "zr");
        return claim_add_point(claim, number_of(xs), number_of(zs)) &&
               (claim->figure == FIGURE_POINT ||
                (across > 0 && down > 0 && claim_add_point(claim, across, down)));
    }
    size_t count = json_array_size(xs);
    bool is_rectangle = claim->figure == FIGURE_POLYGON && count == 2;
    bool ok = count >= 2 && count == json_array_size(zs);
    for (size_t i = 0; ok && i < (is_rectangle ? 4 : count); i++)
        ok = claim_add_point(claim, number_of(json_array_get(xs, is_rectangle ? i % 3 != 0 : i)),
                             number_of(json_array_get(zs, is_rectangle ? i / 2 : i)));
    return ok;
}

static void describe(struct claim *claim, const json_t *marker, const json_t *set)
{
    set_from_html(claim, "name", text_at(marker, "label"));
    set_from_html(claim, "description", text_at(marker, "desc"));
    set_from_html(claim, "group", text_at(set, "label"));
    claim_set_color(claim, number_at(marker, "strokeColor"));
    claim->noun = "marker";
    for (size_t i = 0; i < COUNT(icons); i++)
        if (strstr(text_at(marker, "icon"), icons[i][0]))
            claim_set_text(claim, "icon", icons[i][1]);
    if (isfinite(number_at(marker, "y")))
        json_object_set_new(claim->fields, "height", json_plain_number(number_at(marker, "y")));
    if (number_at(marker, "fillOpacity") == 0)
        claim_set_data_take(claim, "unfilled", json_true());
    if (text_equal(text_at(set, "hide"), "true"))
        claim_set_data_take(claim, "off_at_first", json_true());
}

static void add_set(struct file_content *content, const char *set_id, const json_t *set)
{
    const char *key;
    json_t *marker;
    for (size_t i = 0; i < COUNT(kinds); i++)
        json_object_foreach (json_object_get(set, kinds[i].key), key, marker) {
            char *id = text_format("%s-%s-%s", set_id, kinds[i].key, key);
            struct claim *claim = claim_new(text_at(marker, "world"), id, kinds[i].figure);
            if (*claim->world && add_points(claim, marker)) {
                describe(claim, marker, set);
                claim_list_add_take(&content->claims, claim_retain(claim));
            } else
                *list_add(&content->skipped) = text_copy(id);
            claim_release(claim);
            free(id);
        }
}

/* Its facts tell whether it ends in `playersets`, which a file that is cut has lost. */
static bool parse_markers(const struct file_text *text, struct file_content *content,
                          struct fault *err)
{
    json_t *document = yaml_map_parse(text, err), *sets = json_object_get(document, "sets"), *set;
    const char *id;
    json_object_foreach (sets, id, set)
        add_set(content, id, set);
    content->facts = json_boolean(value_at(document, "playersets"));
    bool is_whole = json_is_object(sets) &&
                    (json_is_true(content->facts) || !json_is_true(text->former->facts));
    if (document && !is_whole)
        fault_set(err, FAULT_DAMAGED, "it lacks its `sets` or `playersets`");
    json_decref(document);
    return is_whole;
}

static void gather(struct gathering *gathering)
{
    gather_file(gathering, "markers.yml", parse_markers);
}

const struct claim_format dynmap_format = {"dynmap",  "Dynmap",         PLACES_LAYER,
                                           "markers", "plugins/dynmap", .gather = gather};
const struct claim_format dynmap_mod_format = {"dynmap-mod", "Dynmap", PLACES_LAYER,
                                               "markers",    "dynmap", .gather = gather};
