/* The compiler's memory, which is freed all at once, and its tables. */
#include <stdio.h>
#include <stdlib.h>

#include "compilation.h"

#define CHUNK_SIZE ((size_t)256 << 10)
#define MAX_COMPILER_MEMORY ((size_t)1 << 30)

typedef struct tk_arena_chunk {
    struct tk_arena_chunk *next;
    int64_t bytes[];
} tk_arena_chunk;

void *tk_arena_alloc(tk_compilation *c, size_t size) {
    size = tk_round_up(size + !size, sizeof(int64_t));
    if (size > c->chunk_free_size) {
        size_t room = size > CHUNK_SIZE ? size : CHUNK_SIZE;
        tk_arena_chunk *chunk =
            room <= MAX_COMPILER_MEMORY - c->memory_used ? calloc(1, sizeof *chunk + room) : NULL;
        if (!chunk) {
            c->ran_out_of_memory = true;
            tk_abort_compilation(c);
        }
        chunk->next = c->chunks;
        c->chunks = chunk;
        c->memory_used += room;
        c->chunk_free = (char *)chunk->bytes;
        c->chunk_free_size = room;
    }
    c->chunk_free += size;
    c->chunk_free_size -= size;
    return c->chunk_free - size;
}

void tk_arena_free(tk_compilation *c) {
    while (c->chunks) {
        tk_arena_chunk *next = c->chunks->next;
        free(c->chunks);
        c->chunks = next;
    }
}

char *tk_arena_copy_text(tk_compilation *c, const char *bytes, size_t length) {
    char *text = tk_arena_alloc(c, length + 1);
    return length ? memcpy(text, bytes, length) : text;
}

/* A message quotes names and paths, so nothing that matters is ever cut. */
char *tk_arena_format_list(tk_compilation *c, const char *format, va_list *arguments) {
    char text[8192];
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
#endif
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): the caller has started the list */
    (void)vsnprintf(text, sizeof text, format, *arguments);
#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif
    return tk_arena_copy_text(c, text, strlen(text));
}

char *tk_arena_format(tk_compilation *c, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = tk_arena_format_list(c, format, &arguments);
    va_end(arguments);
    return text;
}

void tk_append_bytes(tk_compilation *c, tk_byte_buffer *buffer, const void *bytes, size_t size) {
    if (size == 0) {
        return;
    }
    if (!buffer->bytes || size > buffer->capacity - buffer->size) {
        size_t capacity = 2 * (buffer->size + size) + 16;
        uint8_t *larger = tk_arena_alloc(c, capacity);
        buffer->bytes = buffer->bytes ? memcpy(larger, buffer->bytes, buffer->size) : larger;
        buffer->capacity = (uint32_t)capacity;
    }
    memcpy(buffer->bytes + buffer->size, bytes, size);
    buffer->size += (uint32_t)size;
}

void tk_store_uint(uint8_t *at, uint32_t value, size_t size) {
    for (size_t i = 0; i < size; i++) {
        at[i] = (uint8_t)(value >> 8 * i);
    }
}

void tk_append_uint(tk_compilation *c, tk_byte_buffer *buffer, uint32_t value, size_t size) {
    uint8_t bytes[4];
    tk_store_uint(bytes, value, sizeof bytes);
    tk_append_bytes(c, buffer, bytes, size);
}

static uint8_t key_byte(const tk_intern_table *table, const char *key, size_t index) {
    return (uint8_t)(table->ignores_case ? tk_ascii_lower(key[index]) : key[index]);
}

static void put_in_bucket(tk_intern_table *table, tk_interned *interned) {
    tk_interned **bucket = &table->buckets[interned->hash & (table->bucket_count - 1)];
    interned->next_in_bucket = *bucket;
    *bucket = interned;
}

tk_interned *tk_intern(tk_compilation *c, tk_intern_table *table, const void *key, size_t length) {
    if (table->count == table->bucket_count) {
        table->bucket_count = table->count ? 4 * table->count : 256;
        table->buckets = tk_arena_alloc(c, table->bucket_count * sizeof *table->buckets);
        for (tk_interned *interned = table->newest; interned; interned = interned->older) {
            put_in_bucket(table, interned);
        }
    }
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < length; i++) {
        hash = (hash ^ key_byte(table, key, i)) * 16777619U;
    }
    hash ^= hash >> 15;
    tk_interned *interned = table->buckets[hash & (table->bucket_count - 1)];
    for (; interned; interned = interned->next_in_bucket) {
        size_t same = 0;
        while (interned->hash == hash && interned->length == length && same < length &&
               key_byte(table, key, same) == key_byte(table, interned->text, same)) {
            same++;
        }
        if (same == length && interned->length == length) {
            return interned;
        }
    }
    interned = tk_arena_alloc(c, sizeof *interned);
    *interned = (tk_interned){.older = table->newest,
                              .text = tk_arena_copy_text(c, key, length),
                              .length = (uint32_t)length,
                              .hash = hash};
    table->newest = interned;
    table->count++;
    put_in_bucket(table, interned);
    return interned;
}
