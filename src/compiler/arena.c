/* The compiler's arena allocator, which is freed all at once, and strings that live in it. */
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

/* Cuts the text at 8 KB. A message quotes only names and paths, so nothing that matters is lost. */
char *tk_arena_format_list(tk_compilation *c, const char *format, va_list *arguments) {
    char text[8192];
#if TK_PRIVATE_GNU
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
#endif
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): the caller has started the list */
    (void)vsnprintf(text, sizeof text, format, *arguments);
#if TK_PRIVATE_GNU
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
