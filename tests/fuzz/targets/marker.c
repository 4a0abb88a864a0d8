/* A marker's JSON, whole and as a patch. What is accepted must read back as itself. */
#include "core/marker/marker.h"
#include "tests/fuzz/fuzz.h"

#define FULL                                                                                       \
    "{\"id\":\"a\",\"layer\":\"world\",\"group\":\"g\",\"name\":\"Zo\\u00eb\\n\",\"x\":1.5,"       \
    "\"y\":-4,\"height\":6,\"heading\":90,\"icon\":\"shop\",\"color\":\"#fc0\",\"edge\":true,"     \
    "\"targets\":[\"map\",\"compass\"],\"min_distance\":0,\"max_distance\":5e2,\"ttl\":30,"        \
    "\"shape\":{\"circle\":20},\"data\":{\"k\":[null,0.1]}}"

static struct marker *full;

static struct marker *parse(const char *source)
{
    struct fault err;
    json_t *given = json_parse(source, strlen(source), &err);
    require(given);
    struct marker *marker = marker_new(given, &err);
    require(marker);
    json_decref(given);
    return marker;
}

void fuzz_begin(void)
{
    full = parse(FULL);
    seed(bytes_of(FULL));
    seed(bytes_of("{\"shape\":{\"circle\":null,\"polygon\":[[0,0],[1,0],[1,1]]},\"ttl\":null}"));
    seed(bytes_of("{\"id\":\"b\",\"layer\":\"l\",\"x\":0,\"y\":0,"
                  "\"shape\":{\"line\":[[0,0],[1e9,2]]}}"));
}

static void check_take(struct marker *marker)
{
    if (!marker)
        return;
    require(!strpbrk(marker->json, "\r\n")); /* it becomes a line of an event stream */
    struct marker *again = parse(marker->json);
    require(text_equal(again->json, marker->json));
    marker_release(again);
    marker_release(marker);
}

void fuzz(struct bytes input)
{
    struct fault err;
    json_t *given = json_parse(input.data, input.size, &err);
    if (!given)
        return;
    check_take(marker_new(given, &err));
    check_take(marker_new_patched(full, given, &err));
    json_decref(given);
}
