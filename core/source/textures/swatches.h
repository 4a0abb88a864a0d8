/* Swatches are the lines of a colours file that is being made from a game's textures. */
#pragma once

#include "core/source/natural/materials.h"

#define TEXTURE_FILE_BYTES_MAX (16 * MIB)

/* It starts zeroed. */
struct swatches {
    json_t *lines;     /* Each block's name leads to the rest of its line. */
    text_list biomes;  /* These are whole lines. */
    text_list skipped; /* Each names a block or a file, and says why it gave no colour. */
    size_t built_in;   /* So many blocks are left to chunkmap's own table. */
};

struct swatch {
    const char *block;
    pixel color;
    bool is_sprite; /* The texture stands upright, as a plant's does. */
    bool is_tinted; /* The game is known to tint it. */
};

/* Gives the mean of a PNG's pixels, weighted by their alpha, or 0 if none shows. */
bool texture_mean(const char *name, const struct buffer *png, pixel *mean, struct fault *err);

/* A later swatch of the same block wins. */
void swatches_add(struct swatches *swatches, struct swatch swatch);
void swatches_skip(struct swatches *swatches, const char *what, const char *why);
/* The caller frees the text. */
char *swatches_text(const struct swatches *swatches);
void swatches_clear(struct swatches *swatches);
