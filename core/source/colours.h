/* The colours of a game's blocks, by name. A file has a line for each:
 *
 *     default:stone 128 128 128       red, green, blue, and perhaps alpha
 *     create:zinc_ore 707070          or the same in hexadecimal
 *     glass none                      looked through
 *
 * "#" starts a comment, and a later line wins. */
#pragma once

#include "core/source/source.h"

struct colours *colours_new(void);
void colours_free(struct colours *colours);

/* From now on, a name with this start, which it borrows, means the same as without it. */
void colours_imply_prefix(struct colours *colours, const char *prefix);

/* `origin` is for messages. Lines that make no sense are added to `errors`. */
void colours_add_text(struct colours *colours, const char *text, const char *origin,
                      text_list *errors);
bool colours_add_file(struct colours *colours, const char *path, text_list *errors,
                      struct fault *err);
/* Changes whenever the colours may have. */
int64_t colours_stamp(const struct colours *colours);

/* For any thread, once all is added. The colour is 0 for a block that is looked through. */
bool colours_find(const struct colours *colours, const char *name, size_t length, pixel *colour);

/* For any thread: counts a block without a colour. */
void colours_note_unknown(struct colours *colours, const char *name, size_t length, int64_t count);
/* "a (12), b (3) and 4 more", the commonest first, or NULL. The caller frees it. */
char *colours_sum_up_unknown(struct colours *colours);
