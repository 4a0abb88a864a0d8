/* Allocation ends the process when memory runs out. Every size that a caller or a file controls is
 * checked against a limit before it gets here. */
#pragma once

#include <stddef.h>
#include <stdlib.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define CONTAINER(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))
#define MIB ((size_t)1 << 20)

/* Sets up the allocator. Call it first. */
void memory_init(void);

/* Passes on what a library allocated. */
__attribute__((returns_nonnull)) void *must(void *allocated);
__attribute__((returns_nonnull)) void *allocate(size_t size);
__attribute__((returns_nonnull)) void *allocate_zeroed(size_t count, size_t size);
__attribute__((returns_nonnull)) void *duplicate(const void *bytes, size_t size);
#define NEW(type) ((type *)allocate_zeroed(1, sizeof(type)))

/* A buffer grows on demand and is reused. A zeroed buffer is empty. */
struct buffer {
    unsigned char *bytes;
    size_t size, capacity;
};

/* Makes room for `extra` bytes after `size` and returns where they start. */
void *buffer_reserve(struct buffer *buffer, size_t extra);
void buffer_append(struct buffer *buffer, const void *bytes, size_t size);
void buffer_append_text(struct buffer *buffer, const char *text);
__attribute__((format(printf, 2, 3))) void buffer_printf(struct buffer *buffer, const char *format,
                                                         ...);
void buffer_clear(struct buffer *buffer);

/* A list is a growing array. A zeroed list is empty; free `items` when done. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Returns a new, uninitialised last item. */
#define list_add(list)                                                                             \
    ((list)->items =                                                                               \
         list_grow((list)->items, (list)->count, &(list)->capacity, sizeof(*(list)->items)),       \
     &(list)->items[(list)->count++])

#define list_each(item, list)                                                                      \
    for (__typeof__(&*(list)->items) item = (list)->items;                                         \
         (item) && (item) < (list)->items + (list)->count; (item)++)

#define list_sort(list, compare)                                                                   \
    ((list)->count ? qsort((list)->items, (list)->count, sizeof(*(list)->items), compare) : (void)0)

__attribute__((returns_nonnull)) void *list_grow(void *items, size_t count, size_t *capacity,
                                                 size_t item_size);
