/* The sample servers give each of their answers, and nothing else. */
#include "tests/support/api.h"
#include "tests/support/games/games.h"
#include "tests/support/games/minecraft.h"
#include "tests/support/store/stores.h"

#include <math.h>

struct answer {
    const char *source, *world, *shape, *name, *owners;
    double numbers[8];
    int count;
};

static double at(const json_t *points, size_t index, size_t axis)
{
    return json_number_value(json_array_get(json_array_get(points, index), axis));
}

static bool ring_holds(const json_t *ring, double x, double y)
{
    bool is_inside = false;
    for (size_t i = 0, count = json_array_size(ring), j = count - 1; i < count; j = i++)
        is_inside ^= (at(ring, i, 1) > y) != (at(ring, j, 1) > y) &&
                     x < at(ring, i, 0) + (at(ring, j, 0) - at(ring, i, 0)) * (y - at(ring, i, 1)) /
                                              (at(ring, j, 1) - at(ring, i, 1));
    return is_inside;
}

static bool shape_holds(const json_t *shape, double x, double y)
{
    bool is_inside = ring_holds(json_object_get(shape, "polygon"), x, y);
    size_t i, j;
    json_t *rings, *ring;
    json_array_foreach (json_object_get(shape, "polygons"), i, rings)
        json_array_foreach (rings, j, ring)
            is_inside ^= ring_holds(ring, x, y);
    return is_inside;
}

static bool has_corner(const json_t *points, double x, double y)
{
    for (size_t i = 0; i < json_array_size(points); i++)
        if (hypot(at(points, i, 0) - x, at(points, i, 1) - y) < 1e-6)
            return true;
    return false;
}

/* Gives the blocks that the answer covers, 0 for another shape, or -1 if the marker differs. */
static double compare_shape(const json_t *marker, const struct answer *answer, double sign)
{
    const json_t *shape = json_object_get(marker, "shape");
    const json_t *points = json_object_iter_value(json_object_iter((json_t *)shape));
    const double *n = answer->numbers;
    bool agrees = true;
    if (text_equal(answer->shape, "blocks")) {
        for (int z = (int)n[1]; z <= n[3]; z++)
            for (int x = (int)n[0]; x <= n[2]; x++)
                agrees &= shape_holds(shape, x + 0.5, sign * (z + 0.5));
        return agrees ? (n[2] - n[0] + 1) * (n[3] - n[1] + 1) : -1;
    }
    double shift = text_equal(answer->shape, "polygon-blocks") ? 0.5 : 0;
    if (text_equal(answer->shape, "point"))
        return hypot(json_number_value(json_object_get(marker, "x")) - n[0],
                     json_number_value(json_object_get(marker, "y")) + n[1]) < 1e-6
                   ? 0
                   : -1;
    if (text_equal(answer->shape, "ellipse"))
        agrees = has_corner(points, n[0] + n[2], -n[1]) && has_corner(points, n[0], -n[1] - n[3]);
    else
        for (int i = 0; i < answer->count; i += 2)
            agrees &= has_corner(points, n[i] + shift, sign * (n[i + 1] + shift));
    return agrees ? 0 : -1;
}

static struct answer parse_answer(char *line)
{
    struct answer answer = {0};
    const char **fields[] = {&answer.source, &answer.world, &answer.shape, &answer.name,
                             &answer.owners};
    for (size_t i = 0; i < COUNT(fields); i++)
        *fields[i] = strsep(&line, "\t");
    while (*line)
        answer.numbers[answer.count++] = strtod(line, &line);
    return answer;
}

static const char *map_of(const struct answer *answer)
{
    bool is_modded = strchr(answer->world, ':');
    return text_starts_with(answer->world, "luanti") ? answer->world
           : strstr(answer->world, "nether")         ? "nether"
           : strstr(answer->world, "twilight")       ? "twilight"
           : is_modded                               ? "modded"
                                                     : "paper";
}

static struct daemon *serve_samples(void)
{
    static const char *const maps[][2] = {
        {"paper", "paper/world"},
        {"nether", "paper/world_nether/DIM-1"},
        {"modded", "modded/world"},
        {"twilight", "modded/world/dimensions/twilightforest/twilight_forest"},
        {"luanti", "luanti"},
        {"luanti-old", "luanti-old"}};
    run_shell(text("cp -r '%s'/* . && chmod -R u+w .", real_data("claims")));
    struct buffer config = {0};
    for (size_t i = 0; i < COUNT(maps); i++) {
        if (text_starts_with(maps[i][0], "luanti")) {
            write_luanti_settings(maps[i][1], "backend = sqlite3\n");
            sql_run_on(text("%s/map.sqlite", maps[i][1]),
                       text(BLOCKS_TABLE "%s", luanti_grass_sql(0)));
        } else
            WRITE_MCA(text("%s/region", maps[i][1]), {.blocks = stone_floor});
        buffer_printf(&config, "%s{'id':'%s','sources':['%s']}", i ? "," : "", maps[i][0],
                      maps[i][1]);
    }
    write_file("config.json", json(text("{'maps':[%s]}", bytes_from(&config).data)));
    return serve("--config", "config.json");
}

/* GriefPrevention's claims have no names, so the answers give their ids. */
static bool is_named(const json_t *marker, const struct answer *answer)
{
    const char *id = json_string_value(json_object_get(marker, "id"));
    if (text_equal(answer->source, "griefprevention"))
        return text_equal(id, text("griefprevention-%s", answer->name));
    const char *name = json_string_value(json_object_get(marker, "name"));
    return text_starts_with(id, answer->source) &&
           (text_equal(name, answer->name) || text_has_ending(name, text(" (%s)", answer->name)));
}

static void expect_owners(const json_t *marker, const struct answer *answer)
{
    char *data = at_end(free, json_dumps(json_object_get(marker, "data"), 0));
    if (text_equal(answer->owners, "admin") || !*answer->owners)
        expect_contains(data, "\"owners\": []");
    else if (!text_starts_with(answer->owners, "in claim"))
        for (char *rest = text("%s", answer->owners), *owner; (owner = strsep(&rest, ","));)
            expect_contains(data, owner);
}

TEST(every_answer_agrees)
{
    struct daemon *daemon = serve_samples();
    json_t *listings = json_object(), *markers, *marker;
    for (char *rest = read_file(real_data("claims/answers.tsv")).data, *line;
         (line = strsep(&rest, "\n")) && *line;) {
        if (*line == '#')
            continue;
        struct answer answer = parse_answer(line);
        const char *map = map_of(&answer);
        if (!json_object_get(listings, map))
            json_object_set(
                listings, map,
                json_object_get(json_of(get(daemon->admin, text("/maps/%s/markers", map))),
                                "markers"));
        json_t *found = NULL;
        size_t index;
        json_array_foreach (json_object_get(listings, map), index, marker)
            found = is_named(marker, &answer) ? marker : found;
        double blocks = found ? compare_shape(found, &answer, strstr(map, "luanti") ? 1 : -1) : -1;
        expect(blocks >= 0, "%s %s is not on %s", answer.source, answer.name, map);
        expect_owners(found, &answer);
        blocks += json_number_value(json_object_get(found, "answered"));
        json_object_set_new(found, "answered", json_real(blocks));
    }
    const char *map;
    size_t index;
    json_object_foreach (listings, map, markers)
        json_array_foreach (markers, index, marker) {
            const json_t *blocks = json_object_get(marker, "answered");
            double area =
                json_number_value(json_object_get(json_object_get(marker, "data"), "area"));
            expect(blocks && (json_number_value(blocks) == 0 || json_number_value(blocks) == area),
                   "%s has more than its answers",
                   json_string_value(json_object_get(marker, "id")));
        }
    json_decref(listings);
}
