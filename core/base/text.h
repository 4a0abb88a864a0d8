/* These functions handle strings and the numbers in them. The caller frees returned strings. */
#pragma once

#include "core/base/memory.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static inline bool text_equal(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static inline bool texts_equal_or_absent(const char *a, const char *b)
{
    return a && b ? text_equal(a, b) : a == b;
}

/* NULL stays NULL. */
char *text_copy(const char *text);
__attribute__((format(printf, 1, 2), returns_nonnull)) char *text_format(const char *format, ...);
/* Frees `*slot` and puts a copy of `text` there. */
void text_replace(char **slot, const char *text);
/* Copies the text without a byte-order mark, and without white space at either end. */
char *text_trim(const char *text);
bool text_starts_with(const char *text, const char *start);
/* The ending may be in any letter case. */
bool text_has_ending(const char *text, const char *ending);

bool text_is_utf8(const char *text);
/* Puts "?" for each byte that is not UTF-8. */
void text_mend_utf8(char *text);
/* Gives the longest start of UTF-8 `text` that is whole characters and at most `bytes` long. */
char *text_shorten(const char *text, size_t bytes);
/* Copies UTF-8 text without case or accents, for searching. */
char *text_fold(const char *text);
/* A label is valid UTF-8 of 1 to `max_bytes` bytes, with no control characters. */
bool text_is_label(const char *text, size_t max_bytes);

/* A colour is #rgb, #rrggbb or #rrggbbaa. */
bool text_is_color(const char *text);

/* The whole text must be decimal digits after an optional sign. Huge values saturate. */
bool text_to_integer(const char *text, int64_t *value);
/* The text must be exactly `count` finite numbers with commas, and any spaces, between them. */
bool text_to_numbers(const char *text, double *values, int count);

typedef LIST(char *) text_list;
void text_list_clear(text_list *list);
text_list text_list_copy(const text_list *list);
bool text_lists_equal(const text_list *a, const text_list *b);
bool text_list_has(const text_list *list, const char *text);
void text_list_sort(text_list *list);
bool text_list_has_sorted(const text_list *list, const char *text);
/* Splits at commas. "" gives an empty list. */
text_list text_split(const char *text);
char *text_list_join(const text_list *list, const char *separator);
