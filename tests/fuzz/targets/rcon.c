/* This target parses what Minecraft answers by RCON. */
#include "server/games/rcon_replies.h"
#include "tests/fuzz/fuzz.h"

#define HAS " has the following entity data: "

static const char *const anns[] = {"[1.5d, 2d, -3E2d]", "[I; 0, 0, 0, 1]", "\"minecraft:the_end\"",
                                   "[9f, 0f]"};
static const char *const others[] = {"[0d, 0d, 0d]", "[I; 0, 0, 0, 2]", "\"a:b\"", "[0f, 0f]"};

void fuzz_begin(void)
{
    seed((struct bytes){text("%c%c%c%cabcdefghxy%c%c", 12, 0, 0, 0, 0, 0), 16});
    seed(bytes_of("§6Ann has 123456 [map]\nBob has -1 [map]"));
    for (size_t i = 0; i < COUNT(anns); i++)
        seed(bytes_of(text("Ann" HAS "%sAnn", anns[i])));
}

/* Whatever name another player chooses, Ann stays as she is, and nobody else appears. */
static void join_beside(const char *name)
{
    rcon_entries entries[RCON_FIELDS] = {0};
    for (enum rcon_field field = 0; field < RCON_FIELDS; field++) {
        char *reply = text_format("%s" HAS "%sAnn" HAS "%s", name, others[field], anns[field]);
        require(rcon_parse_entries(reply, field, &entries[field]));
        free(reply);
    }
    rcon_mend_first_names(&entries[RCON_POSITION], &entries[RCON_UUID]);
    sighting_list players =
        rcon_join(&entries[RCON_POSITION], &entries[RCON_UUID], &entries[RCON_ROTATION]);
    require(players.count == 2);
    const struct sighting *other = players.items, *ann = other + 1;
    require(text_has_ending(other->id.text, "2") && other->x == 0 && text_is_utf8(other->name));
    require(text_has_ending(ann->id.text, "1") && ann->y == 300 && text_equal(ann->name, "Ann"));
    free(players.items);
    for (enum rcon_field field = 0; field < RCON_FIELDS; field++)
        rcon_entries_clear(&entries[field]);
}

void fuzz(struct bytes input)
{
    struct rcon_packet packet;
    if (rcon_parse_packet(input.data, input.size, &packet) && packet.size)
        require(packet.text + packet.text_size + RCON_TAIL_BYTES <= input.data + input.size);
    free(rcon_parse_scores(input.data).items);
    rcon_parse_count(input.data);
    rcon_only_uuid(input.data);
    join_beside(input.data);
}
