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
    size_t module; /* of a binding, from 1; zero for a file */
    bool is_open;  /* its parse is under way */
} tk_source;

typedef struct tk_position {
    const tk_source *source;
    uint32_t offset, line, column;
} tk_position;

/* One for each distinct key. For a name, it also holds what the name means just now. */
typedef struct tk_atom {
    struct tk_atom *next_in_bucket, *older;
    const char *text;
    uint32_t length, hash;
    uint32_t number;          /* a name's tk_word; in other tables, what the key stands for */
    bool names_plain_routine; /* so it is not a statement's keyword */
    bool names_waiting_routine;
    struct tk_symbol *symbol;   /* the script's own, in the innermost scope */
    struct tk_symbol *built_in; /* the host's */
    struct tk_type *type;
    tk_source *source; /* of a path */
} tk_atom;

typedef struct tk_atom_table {
    tk_atom **buckets, *newest;
    uint32_t bucket_count, count;
    bool ignores_case;
} tk_atom_table;

typedef struct tk_pile {
    uint8_t *bytes;
    uint32_t size, capacity;
} tk_pile;

typedef struct tk_complaint {
    tk_position at;
    const char *code;
    char *text;
    bool is_warning, is_syntax;
} tk_complaint;

typedef struct tk_compilation {
    const tk_compile_def *def;
    jmp_buf give_up;

    struct tk_chunk *chunks;
    char *spare;
    size_t spare_size, memory_used;

    tk_atom_table names, paths;
    tk_source whole; /* for what is about no place */
    size_t source_size;

    tk_complaint complaints[2 * TK_MAX_ERRORS + 1];
    uint32_t complaint_count, error_count;
    bool is_parsing, is_quiet, ran_out_of_memory;
} tk_compilation;

/* Zeroed memory that lasts for the compilation. If there is none, the compilation ends. */
void *tk_arena_take(tk_compilation *c, size_t size);
void tk_arena_free(tk_compilation *c);
char *tk_arena_text(tk_compilation *c, const char *bytes, size_t length);
char *tk_arena_format(tk_compilation *c, const char *format, ...) TK_FORMAT(2, 3);
char *tk_arena_format_list(tk_compilation *c, const char *format, va_list *arguments);

void tk_pile_add(tk_compilation *c, tk_pile *pile, const void *bytes, size_t size);

/* Little-endian, in `size` bytes. */
void tk_pile_number(tk_compilation *c, tk_pile *pile, uint32_t value, size_t size);
void tk_store_number(uint8_t *at, uint32_t value, size_t size);

tk_atom *tk_intern(tk_compilation *c, tk_atom_table *table, const void *key, size_t length);

static inline tk_atom *tk_name_atom(tk_compilation *c, const char *name) {
    return tk_intern(c, &c->names, name, strlen(name));
}

/* Null after an error. `from` is the include, or null for the main file. */
tk_source *tk_open_source(tk_compilation *c, const char *path, const tk_position *from);

/* Each takes one of diagnostic_messages.h. The last ends the compilation. */
void tk_error(tk_compilation *c, tk_position at, const char *code, const char *format, ...)
    TK_FORMAT(4, 5);
void tk_warning(tk_compilation *c, tk_position at, const char *code, const char *format, ...)
    TK_FORMAT(4, 5);
TK_NORETURN void tk_give_up(tk_compilation *c);

/* Gives them to the host, in the order of the source. */
void tk_deliver_complaints(tk_compilation *c);

/* Finds the nearest of the names that it is offered. */
typedef struct tk_suggestion {
    const char *wrong, *best;
    size_t distance;
} tk_suggestion;

tk_suggestion tk_suggest_for(const char *wrong);
void tk_suggest(tk_suggestion *suggestion, const char *candidate);
const char *tk_suggested_fix(tk_compilation *c, const tk_suggestion *suggestion,
                             const char *otherwise);

#endif
