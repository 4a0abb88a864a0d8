/* This module looks up many cells in their palette at once: their traits, and what they end. */
#include "core/base/wide.h"
#include "core/source/blocks/stack.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

static void find_portably(const struct section_blocks *blocks, const uint16_t *cells,
                          struct layer_traits *traits)
{
    for (int row = 0; row < SECTION_SIDE; row++, cells += SECTION_SIDE) {
        uint64_t bits = 0; /* It has 16 for each trait. */
        for (int x = SECTION_SIDE - 1; x >= 0; x--)
            bits =
                2 * bits + (blocks->types.items[cells[x]].body.traits * UINT64_C(0x200040008001) &
                            UINT64_C(0x1000100010001));
        for (int trait = 0; trait < TRAIT_COUNT; trait++)
            traits->of[trait][row] = (uint16_t)(bits >> trait * SECTION_SIDE);
    }
}

#ifdef __x86_64__
/* A shuffle looks up two rows at once, in 16 types at a time. */
WIDE static inline __m256i look_up_rows(const uint16_t *cells, const uint8_t *table, size_t types)
{
    __m256i packed = _mm256_packus_epi16(_mm256_loadu_si256((const void *)cells),
                                         _mm256_loadu_si256((const void *)(cells + SECTION_SIDE)));
    __m256i indices = _mm256_permute4x64_epi64(packed, 0xd8), found = _mm256_setzero_si256();
    for (size_t first = 0; first < types; first += 16) {
        __m256i part = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)&table[first]));
        /* An index outside the part gets its high bit set, which gives 0. */
        __m256i within = _mm256_adds_epu8(_mm256_sub_epi8(indices, _mm256_set1_epi8((char)first)),
                                          _mm256_set1_epi8(0x70));
        found = _mm256_or_si256(found, _mm256_shuffle_epi8(part, within));
    }
    return found;
}

WIDE static void find_ends_wide(const struct section_blocks *blocks, uint8_t *ends)
{
    uint8_t table[FEW_TYPES] = {0};
    size_t types = blocks->types.count;
    for (size_t i = 0; i < types; i++)
        table[i] = blocks->types.items[i].ends;
    for (int cell = 0; cell < SECTION_CELLS; cell += 2 * SECTION_SIDE)
        _mm256_storeu_si256((void *)&ends[cell], look_up_rows(&blocks->cells[cell], table, types));
}

WIDE static void find_wide(const struct loaded_section *section, const uint16_t *cells,
                           struct layer_traits *traits)
{
    for (int row = 0; row < SECTION_SIDE; row += 2, cells += (size_t)2 * SECTION_SIDE) {
        __m256i found = look_up_rows(cells, section->first_traits, section->blocks.types.count);
#pragma GCC unroll 4
        for (int trait = 0; trait < TRAIT_COUNT; trait++) {
            int bits = _mm256_movemask_epi8(_mm256_slli_epi16(found, 7 - trait));
            memcpy(&traits->of[trait][row], &bits, sizeof bits);
        }
    }
}
#endif

static void find_rows(const struct loaded_section *section, const uint16_t *cells,
                      struct layer_traits *traits)
{
#ifdef __x86_64__
    if (section->blocks.types.count <= FEW_TYPES && can_run_wide()) {
        find_wide(section, cells, traits);
        return;
    }
#endif
    find_portably(&section->blocks, cells, traits);
}

void section_find_traits(struct loaded_section *section, int layer)
{
    static const uint16_t uniform[CHUNK_PIXELS];
    for (size_t i = 0; !section->known_layers && i < COUNT(section->first_traits); i++)
        section->first_traits[i] =
            i < section->blocks.types.count ? section->blocks.types.items[i].body.traits : 0;
    struct layer_traits *traits = &section->traits[layer];
    find_rows(section,
              section_is_uniform(section) ? uniform
                                          : &section->blocks.cells[(size_t)layer * CHUNK_PIXELS],
              traits);
    traits->any = 0;
    for (int trait = 0; trait < TRAIT_COUNT; trait++)
        traits->any |= rows_have_any(traits->of[trait]) << trait;
    section->known_layers |= 1U << layer;
}

void section_find_ends(const struct loaded_section *section, uint8_t ends[SECTION_CELLS])
{
    const struct section_blocks *blocks = &section->blocks;
    const struct block_type *types = blocks->types.items;
    if (section_is_uniform(section))
        memset(ends, types->ends, SECTION_CELLS);
#ifdef __x86_64__
    else if (blocks->types.count <= FEW_TYPES && can_run_wide())
        find_ends_wide(blocks, ends);
#endif
    else
        for (int cell = 0; cell < SECTION_CELLS; cell++)
            ends[cell] = types[blocks->cells[cell]].ends;
}
