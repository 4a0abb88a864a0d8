#include "core/source/minecraft/legacy.h"

#include "core/base/asset.h"
#include "core/source/minecraft/indices.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

extern const struct asset minecraft_legacy_blocks[];

enum {
    OWN_IDS = 256,
    SLOTS = 2 * SECTION_CELLS,
    DATA_VALUES = 16,
    NAME_MAX_BYTES = 64
};

static struct nbt_text names[OWN_IDS][DATA_VALUES];

/* A line has an id, and then a name for each value of data. The first name stands for the rest. */
static void load_names(void)
{
    for (const char *line = minecraft_legacy_blocks->bytes; *line; line = strchr(line, '\n') + 1) {
        char *at;
        long id = strtol(line, &at, 10);
        for (int data = 0; at != line && data < DATA_VALUES; data++) {
            at += *at == ' ';
            size_t size = strcspn(at, " \n");
            names[id][data] = size ? (struct nbt_text){at, size} : names[id][0];
            at += size;
        }
    }
}

static unsigned char *take_room(struct converted_sections *converted, size_t size)
{
    if (size > sizeof converted->bytes - converted->size)
        return NULL;
    converted->size += size;
    return converted->bytes + converted->size - size;
}

static bool add_name(struct converted_sections *converted, unsigned id, unsigned data)
{
    char name[NAME_MAX_BYTES];
    int size = id < OWN_IDS && names[id][data].size
                   ? snprintf(name, sizeof name, NAMESPACE "%.*s", (int)names[id][data].size,
                              names[id][data].bytes)
                   : snprintf(name, sizeof name, "legacy:%u", id);
    unsigned char *string = take_room(converted, 2 + size + 2);
    if (string) {
        string[0] = 0;
        string[1] = size;
        memcpy(string + 2, name, size);
        string[2 + size] = id >> 8;
        string[3 + size] = id;
    }
    return string;
}

static unsigned nibble_at(const unsigned char *nibbles, unsigned cell)
{
    return nibbles ? nibbles[cell / 2] >> cell % 2 * 4 & 15 : 0;
}

/* Gives the id and the data as one number. The data of mods' blocks tells us nothing. */
static uint32_t state_at(const struct legacy_section *legacy, size_t cell)
{
    uint32_t id = legacy->wide_ids
                      ? (uint32_t)legacy->wide_ids[2 * cell] << 8 | legacy->wide_ids[2 * cell + 1]
                      : legacy->ids[cell] | nibble_at(legacy->high_ids, cell) << 8 |
                            nibble_at(legacy->highest_ids, cell) << 12;
    uint32_t state = id * DATA_VALUES + nibble_at(legacy->data, cell);
    if (state < legacy->state_count) {
        memcpy(&state, legacy->states + state * sizeof state, sizeof state);
        state = be32toh(state) % ((UINT16_MAX + 1) * DATA_VALUES);
    }
    return state < OWN_IDS * DATA_VALUES ? state : state - state % DATA_VALUES;
}

static bool pack(const uint16_t *cells, struct converted_sections *converted,
                 struct section *section)
{
    unsigned bits = indices_bits(section->palette_size), per_long = 64 / bits;
    section->long_count = (SECTION_CELLS + per_long - 1) / per_long;
    unsigned char *longs = take_room(converted, section->long_count * sizeof(uint64_t));
    section->longs = longs;
    for (unsigned cell = 0; longs && cell < SECTION_CELLS; longs += sizeof(uint64_t)) {
        uint64_t value = 0;
        for (unsigned i = 0; i < per_long && cell < SECTION_CELLS; i++)
            value |= (uint64_t)cells[cell++] << i * bits;
        value = htobe64(value);
        memcpy(longs, &value, sizeof value);
    }
    return longs;
}

bool legacy_convert(const struct legacy_section *legacy, struct converted_sections *converted,
                    struct section *section)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_names);
    uint16_t cells[SECTION_CELLS],
        numbers[SLOTS] = {0}; /* a hash table of places in `states`, from 1 */
    uint32_t states[SECTION_CELLS];
    const unsigned char *palette = converted->bytes + converted->size;
    section->palette_size = 0;
    for (unsigned cell = 0; cell < SECTION_CELLS; cell++) {
        uint32_t state = state_at(legacy, cell), slot = state % (SLOTS - 1);
        while (numbers[slot] && states[numbers[slot] - 1] != state)
            slot = (slot + 1) % SLOTS;
        if (!numbers[slot]) {
            if (!add_name(converted, state / DATA_VALUES, state % DATA_VALUES))
                return false;
            states[section->palette_size] = state;
            numbers[slot] = ++section->palette_size;
        }
        cells[cell] = numbers[slot] - 1;
    }
    section->entry_tag = NBT_STRING;
    section->is_numbered = true;
    section->palette = (struct nbt){palette, converted->bytes + converted->size, false};
    return pack(cells, converted, section);
}
