/* What all stages of one compilation share: memory, names, sources and diagnostics. */
#ifndef TICKLET_COMPILER_COMPILATION_H
#define TICKLET_COMPILER_COMPILATION_H

#include <setjmp.h>
#include <string.h>

#include "core/state/error.h"
#include "diagnostic_messages.h"
#include "vm/bytecode_reader.h"

#define TK_MAX_SOURCE (16 << 20)
#define TK_MAX_INCLUDE_DEPTH 16
#define TK_MAX_NAME 100
#define TK_MAX_ERRORS 50

/* These two bound the compiler's own recursion. */
#define TK_MAX_BLOCK_DEPTH 100
#define TK_MAX_EXPRESSION_DEPTH 200

typedef struct tk_source {
    const char *path;
    const char *text; /* ends in its only zero */
    uint32_t order;
    size_t module;        /* of a binding, from 1; zero for a file */
    bool is_being_parsed; /* its parse is under way */
} tk_source;

typedef struct tk_position {
    const tk_source *source;
    uint32_t offset, line, column;
} tk_position;

/* One for each distinct key. For a name, it also holds what the name means just now. */
typedef struct tk_interned {
    struct tk_interned *next_in_bucket, *older;
    const char *text;
    uint32_t length, hash;
    uint32_t number;          /* a name's tk_token_kind; in other tables, what the key stands for */
    bool names_plain_routine; /* so it is not a statement's keyword */
    bool names_waiting_routine;
    struct tk_symbol *symbol;   /* the script's own, in the innermost scope */
    struct tk_symbol *built_in; /* the host's */
    struct tk_type *type;
    tk_source *source; /* of a path */
} tk_interned;

typedef struct tk_intern_table {
    tk_interned **buckets, *newest;
    uint32_t bucket_count, count;
    bool ignores_case;
} tk_intern_table;

typedef struct tk_byte_buffer {
    uint8_t *bytes;
    uint32_t size, capacity;
} tk_byte_buffer;

typedef struct tk_pending_diagnostic {
    tk_position at;
    const char *code;
    char *text;
    bool is_warning, is_syntax;
} tk_pending_diagnostic;

typedef struct tk_compilation {
    const tk_compile_def *def;
    jmp_buf abort_jump;

    struct tk_arena_chunk *chunks;
    char *chunk_free;
    size_t chunk_free_size, memory_used;

    tk_intern_table names, paths;
    tk_source whole_program; /* for what is about no place */
    size_t source_size;

    tk_pending_diagnostic diagnostics[2 * TK_MAX_ERRORS + 1];
    uint32_t diagnostic_count, error_count;
    bool is_parsing, mutes_diagnostics, ran_out_of_memory;
} tk_compilation;

/* Zeroed memory that lasts for the compilation. If there is none, the compilation ends. */
void *tk_arena_alloc(tk_compilation *c, size_t size);
void tk_arena_free(tk_compilation *c);
char *tk_arena_copy_text(tk_compilation *c, const char *bytes, size_t length);
char *tk_arena_format(tk_compilation *c, const char *format, ...) TK_FORMAT(2, 3);
char *tk_arena_format_list(tk_compilation *c, const char *format, va_list *arguments);

void tk_append_bytes(tk_compilation *c, tk_byte_buffer *buffer, const void *bytes, size_t size);

/* Little-endian, in `size` bytes. */
void tk_append_uint(tk_compilation *c, tk_byte_buffer *buffer, uint32_t value, size_t size);
void tk_store_uint(uint8_t *at, uint32_t value, size_t size);

tk_interned *tk_intern(tk_compilation *c, tk_intern_table *table, const void *key, size_t length);

static inline tk_interned *tk_intern_name(tk_compilation *c, const char *name) {
    return tk_intern(c, &c->names, name, strlen(name));
}

/* Null after an error. `from` is the include, or null for the main file. */
tk_source *tk_open_source(tk_compilation *c, const char *path, const tk_position *from);

/* Each takes one of diagnostic_messages.h. The last ends the compilation. */
void tk_error(tk_compilation *c, tk_position at, const char *code, const char *format, ...)
    TK_FORMAT(4, 5);
void tk_warning(tk_compilation *c, tk_position at, const char *code, const char *format, ...)
    TK_FORMAT(4, 5);
TK_NORETURN void tk_abort_compilation(tk_compilation *c);

/* Gives them to the host, in the order of the source. */
void tk_deliver_diagnostics(tk_compilation *c);

/* Finds the nearest of the names that it is offered. */
typedef struct tk_suggestion {
    const char *misspelled, *best;
    size_t distance;
} tk_suggestion;

tk_suggestion tk_new_suggestion(const char *misspelled);
void tk_consider_spelling(tk_suggestion *suggestion, const char *candidate);
const char *tk_suggested_fix(tk_compilation *c, const tk_suggestion *suggestion,
                             const char *otherwise);

#endif
