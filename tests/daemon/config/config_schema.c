/* schema/config.schema.json and the parser say the same, as the parser's messages show. */
#include "tests/support/config.h"

#include <sys/stat.h>

static json_t *definitions;

static void release(void *value)
{
    json_decref(value);
}

/* A config that has a value between `before` and `after`. */
struct slot {
    const char *before, *after;
};

static const char *mistakes_with(struct slot slot, const char *value)
{
    write_config(text("%s%s%s", slot.before, value, slot.after));
    return run_chunkmap(1, "check", "--config", CONFIG).log;
}

static void compare(json_t *schema, struct slot slot);

static void compare_keys(json_t *properties, struct slot slot)
{
    const char *key, *keys = "";
    json_t *property;
    json_object_foreach (properties, key, property) {
        expect(json_object_get(property, "description"), "%s has no description", key);
        if (text_equal(key, "$schema"))
            continue;
        keys = text("%s%s%s", keys, *keys ? ", " : "", key);
        compare(property,
                (struct slot){text("%s{'%s':", slot.before, key), text("}%s", slot.after)});
    }
    expect_contains(mistakes_with(slot, "{'?':1}"), text("the keys here are %s\n", keys));
}

static void compare(json_t *schema, struct slot slot)
{
    const char *reference = json_string_value(json_object_get(schema, "$ref"));
    if (reference)
        schema = json_object_get(definitions, strrchr(reference, '/') + 1);
    json_t *properties = json_object_get(schema, "properties");
    json_t *items = json_object_get(schema, "items"), *least = json_object_get(schema, "minimum");
    if (properties)
        compare_keys(properties, slot);
    else if (items)
        compare(items, (struct slot){text("%s[", slot.before), text("]%s", slot.after)});
    else if (least)
        expect_contains(mistakes_with(slot, "-1"),
                        text("from %.10g to %.10g\n", json_number_value(least),
                             json_number_value(json_object_get(schema, "maximum"))));
    else
        expect(!strstr(mistakes_with(slot, "{'?':1}"), "the keys here"), "%s has keys",
               slot.before);
}

TEST(the_schema_has_the_parsers_keys_and_ranges)
{
    json_t *schema = json_load_file(SOURCE_FOLDER "/schema/config.schema.json", 0, NULL);
    expect(schema, "the schema is not JSON");
    definitions = json_object_get(at_end(release, schema), "$defs");
    compare(schema, (struct slot){"", ""});
}

TEST(the_example_is_served)
{
    write_file(CONFIG, read_file(SOURCE_FOLDER "/deploy/chunkmap.example.json"));
    mkdir("icons", 0700);
    expect_json(get(launch("--config", CONFIG)->guest, "/maps"),
                "{'maps':[{'id':'navezgane'},{'id':'arena'},{'id':'mod'}]}");
}
