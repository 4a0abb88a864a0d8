#include "core/base/memory.h"

#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Patches and pages come and go by the megabyte, and mapping them anew each time is slow. Anything
 * larger goes straight back to the system, and few arenas keep freed memory from piling up. */
void memory_init(void)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 2 * MIB);
    mallopt(M_TRIM_THRESHOLD, 24 * MIB);
    mallopt(M_TOP_PAD, MIB);
    mallopt(M_ARENA_MAX, 2);
#endif
}

void *must(void *allocated)
{
    if (!allocated) {
        fputs("chunkmap: out of memory\n", stderr);
        abort();
    }
    return allocated;
}

void *allocate(size_t size)
{
    return must(malloc(size ? size : 1));
}

void *allocate_zeroed(size_t count, size_t size)
{
    return must(calloc(count ? count : 1, size));
}

void *duplicate(const void *bytes, size_t size)
{
    void *copy = allocate(size);
    return size ? memcpy(copy, bytes, size) : copy;
}

void *buffer_reserve(struct buffer *buffer, size_t extra)
{
    size_t needed = buffer->size + extra;
    if (!buffer->bytes || needed > buffer->capacity) {
        buffer->capacity = needed + buffer->size / 2 + 64;
        buffer->bytes = must(realloc(buffer->bytes, buffer->capacity));
    }
    return buffer->bytes + buffer->size;
}

void buffer_append(struct buffer *buffer, const void *bytes, size_t size)
{
    if (size)
        memcpy(buffer_reserve(buffer, size), bytes, size);
    buffer->size += size;
}

void buffer_append_text(struct buffer *buffer, const char *text)
{
    buffer_append(buffer, text, strlen(text));
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    buffer_append_text(buffer, must(length < 0 ? NULL : text));
    free(text);
}

void buffer_clear(struct buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (struct buffer){0};
}

void *list_grow(void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (items && count < *capacity)
        return items;
    *capacity = count ? 2 * count : 16;
    return must(reallocarray(items, *capacity, item_size));
}
