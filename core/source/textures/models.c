#include "core/source/textures/models.h"

#include "core/base/asset.h"
#include "core/source/minecraft/nbt.h"

#include <math.h>

extern const struct asset minecraft_textures[];

#define JSON_BYTES_MAX (4 * MIB)

enum {
    LINKS_MAX = 16 /* Parents and variables may form a loop. */
};

/* A model is gathered from its file and its parents. */
struct model {
    json_t *textures, *elements;
    struct fault gap; /* It tells why the last parent is missing, if one is. */
};

static char *path_of(const char *id, const char *folder, const char *ending)
{
    const char *colon = strchr(id, ':');
    return colon ? text_format("assets/%.*s/%s/%s.%s", (int)(colon - id), id, folder, colon + 1,
                               ending)
                 : text_format("assets/minecraft/%s/%s.%s", folder, id, ending);
}

/* Unlike json_parse(), this allows repeated keys and trailing text, as the game does. */
static json_t *read_json(const struct jars *jars, const char *id, const char *folder,
                         struct fault *err)
{
    char *path = path_of(id, folder, "json");
    struct buffer content = {0};
    json_error_t error;
    json_t *value = NULL;
    if (jars_read(jars, path, JSON_BYTES_MAX, &content, err) &&
        !(value = json_loadb((char *)content.bytes, content.size, JSON_DISABLE_EOF_CHECK, &error)))
        fault_set(err, FAULT_DAMAGED, "%s, line %d: %s", path, error.line, error.text);
    buffer_clear(&content);
    free(path);
    return value;
}

static json_t *first_of(json_t *value)
{
    return json_is_array(value) ? json_array_get(value, 0) : value;
}

static json_t *first_member(json_t *object)
{
    return json_object_iter_value(json_object_iter(object));
}

/* The state is the one that most often shows: upright, and without snow. */
static const char *model_of_states(json_t *states)
{
    json_t *variants = json_object_get(states, "variants"), *chosen = first_member(variants),
           *other;
    const char *state;
    json_object_foreach (variants, state, other)
        if (strstr(state, "axis=y") || strstr(state, "snowy=false")) {
            chosen = other;
            break;
        }
    if (!chosen)
        chosen = json_object_get(first_of(json_object_get(states, "multipart")), "apply");
    return json_string_value(json_object_get(first_of(chosen), "model"));
}

static void gather(struct model *model, const struct jars *jars, const char *id, int links)
{
    json_t *file = id && links < LINKS_MAX ? read_json(jars, id, "models", &model->gap) : NULL;
    if (!file)
        return;
    json_object_update_missing(model->textures, json_object_get(file, "textures"));
    if (!model->elements)
        model->elements = json_incref(json_object_get(file, "elements"));
    gather(model, jars, json_string_value(json_object_get(file, "parent")), links + 1);
    json_decref(file);
}

static double extent_of(const json_t *element, size_t axis)
{
    return fabs(json_number_value(json_array_get(json_object_get(element, "to"), axis)) -
                json_number_value(json_array_get(json_object_get(element, "from"), axis)));
}

/* Of the faces that look up, this gives the largest. */
static const json_t *top_face(const struct model *model)
{
    const json_t *best = NULL;
    double best_area = 0;
    for (size_t i = 0; i < json_array_size(model->elements); i++) {
        const json_t *element = json_array_get(model->elements, i);
        const json_t *face = json_object_get(json_object_get(element, "faces"), "up");
        double area = extent_of(element, 0) * extent_of(element, 2);
        if (face && area > best_area) {
            best = face;
            best_area = area;
        }
    }
    return best;
}

/* A texture is an id, a #variable, or an object with either as its sprite. */
static const char *resolve(const struct model *model, const json_t *texture)
{
    for (int links = 0; links < LINKS_MAX; links++) {
        const char *id = json_string_value(
            json_is_object(texture) ? json_object_get(texture, "sprite") : texture);
        if (!id || *id != '#')
            return id;
        texture = json_object_get(model->textures, id + 1);
    }
    return NULL;
}

/* Without the client's jar, the game's own models are missing, and so are the faces. The names that
 * those models give their variables then tell the top. */
static const char *top_texture(const struct model *model, struct swatch *swatch)
{
    static const char *const tops[] = {"up",    "top",  "end",   "all",     "texture",
                                       "cross", "crop", "plant", "particle"};
    const json_t *face = top_face(model);
    const char *id = resolve(model, json_object_get(face, "texture"));
    swatch->is_tinted = json_object_get(face, "tintindex");
    swatch->is_sprite = !id && (json_object_get(model->textures, "cross") ||
                                json_object_get(model->textures, "crop"));
    for (size_t i = 0; !id && i < COUNT(tops); i++)
        id = resolve(model, json_object_get(model->textures, tops[i]));
    return id ? id : resolve(model, first_member(model->textures));
}

static bool read_texture(const struct jars *jars, const char *id, pixel *color, struct fault *err)
{
    char *path = path_of(id, "textures", "png");
    struct buffer png = {0};
    bool ok = jars_read(jars, path, TEXTURE_FILE_BYTES_MAX, &png, err) &&
              texture_mean(path, &png, color, err);
    buffer_clear(&png);
    free(path);
    return ok;
}

static bool find_color(const struct jars *jars, struct swatch *swatch, struct fault *err)
{
    json_t *states = read_json(jars, swatch->block, "blockstates", err);
    if (!states)
        return false;
    struct model model = {.textures = json_object()};
    fault_set(&model.gap, FAULT_NOT_FOUND, "it has no model with a texture");
    gather(&model, jars, model_of_states(states), 0);
    const char *texture = top_texture(&model, swatch);
    if (!texture)
        *err = model.gap;
    bool ok = texture && read_texture(jars, texture, &swatch->color, err);
    json_decref(model.textures);
    json_decref(model.elements);
    json_decref(states);
    return ok;
}

static char *block_of(const char *states_path)
{
    const char *mod = strchr(states_path, '/') + 1, *name = path_base(states_path);
    return text_format("%.*s:%.*s", (int)strcspn(mod, "/"), mod,
                       (int)(strlen(name) - strlen(".json")), name);
}

void swatches_add_jars(struct swatches *swatches, const struct jars *jars)
{
    struct colors *built_in = colors_new();
    colors_imply_prefix(built_in, NAMESPACE);
    colors_add_text(built_in, minecraft_textures->bytes, minecraft_textures->name,
                    &swatches->skipped);
    text_list paths = jars_list(jars, "assets/*/blockstates/*.json");
    list_each (path, &paths) {
        char *block = block_of(*path);
        struct swatch swatch = {.block = block};
        struct fault why;
        if (colors_find(built_in, block, strlen(block), &swatch.color))
            swatches->built_in++;
        else if (find_color(jars, &swatch, &why))
            swatches_add(swatches, swatch);
        else
            swatches_skip(swatches, block, why.message);
        free(block);
    }
    text_list_clear(&paths);
    colors_free(built_in);
}
