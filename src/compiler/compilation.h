/* What all passes of one compilation share: memory, interned names, sources and diagnostics. */
#ifndef TICKLET_COMPILER_COMPILATION_H
#define TICKLET_COMPILER_COMPILATION_H

#include <setjmp.h>
#include <string.h>

#include "core/base/assertion.h"
#include "core/state/error.h"
#include "diagnostic_messages.h"
#include "vm/bytecode_reader.h"

#define TK_MAX_SOURCE (16 << 20)
#define TK_MAX_INCLUDE_DEPTH 16
#define TK_MAX_NAME 100
#define TK_MAX_ERRORS 50
#define TK_MAX_FILLS 32     /* in one text */
#define TK_MAX_TEXT_DEPTH 4 /* of texts within the fills of texts */

/* These two bound the compiler's own recursion. */
#define TK_MAX_BLOCK_DEPTH 100
#define TK_MAX_EXPRESSION_DEPTH 200

/* A source file, or the declaration of one of the host's bindings. */
typedef struct tk_source {
    const char *path;
    const char *text;     /* zero-terminated, with no other zero byte */
    uint32_t order;       /* the order in which files were opened, for sorting diagnostics */
    size_t module;        /* a binding's module, counted from 1; zero for a file */
    bool has_bom;         /* which `text` leaves out */
    bool is_being_parsed; /* so including it again would be a cycle */
} tk_source;

typedef struct tk_position {
    const tk_source *source;
    uint32_t offset;       /* in bytes */
    uint32_t line, column; /* from 1, in characters; zero for the source as a whole */
} tk_position;

/* The one entry for a key in a tk_intern_table. An entry of `names` also holds what the name means
 * in the current scope. */
typedef struct tk_interned {
    struct tk_interned *next_in_bucket;
    struct tk_interned *older; /* the entry that was added before this one */
    const char *text;          /* the key, as it was first spelled */
    uint32_t length, hash;
    uint32_t number; /* a name's tk_token_kind; in the generator's tables, an offset or index + 1 */

    /* Whether the script defines a routine of this name, without or with WAIT. The parser needs
     * this to tell a call from a contextual keyword. */
    bool names_plain_routine, names_waiting_routine;
    bool names_variable; /* some declaration so far has this name */
    bool follows_end;    /* some line says `end` and this word, so the word can open a block */

    struct tk_symbol *symbol;   /* the script's own, in the innermost scope; it hides `built_in` */
    struct tk_symbol *built_in; /* the language's or the host's */
    struct tk_type *type;       /* types have a namespace of their own */
    union {
        tk_source *source;             /* in `paths`: the file, once it has been opened */
        const struct tk_ast *claimant; /* of an old name or a mark: the first node to use it */
    };
} tk_interned;

/* A hash table of byte strings. All zeros is an empty table. */
typedef struct tk_intern_table {
    tk_interned **buckets;
    tk_interned *newest; /* the head of a list of all entries, linked by `older` */
    uint32_t bucket_count, count;
    bool ignores_case;
} tk_intern_table;

/* A growable array of bytes. All zeros is empty. Appending may move `bytes`. */
typedef struct tk_byte_buffer {
    uint8_t *bytes;
    uint32_t size, capacity;
} tk_byte_buffer;

/* An error or a warning, kept until the end so that all can be sorted by position. */
typedef struct tk_pending_diagnostic {
    tk_position at;
    const char *code; /* such as "unknown-name" */
    char *text;       /* the message, a newline, and the suggested fix */
    bool is_warning;
    bool is_syntax; /* reported while parsing, so it hides later messages about its line */
} tk_pending_diagnostic;

/* The state of one call of tk_compile. */
typedef struct tk_compilation {
    const tk_compile_def *def;
    struct tk_source_index *index; /* null unless a tool wants one */
    jmp_buf abort_jump;            /* where tk_abort_compilation goes */

    /* The arena. */
    struct tk_arena_chunk *chunks; /* newest first */
    char *chunk_free;              /* the unused end of the newest chunk */
    size_t chunk_free_size, memory_used;

    tk_intern_table names;   /* identifiers and keywords, ignoring case */
    tk_intern_table paths;   /* the normalized paths of source files */
    tk_source whole_program; /* the source of a diagnostic that has no position */
    tk_byte_buffer lines;    /* a tk_line_info pointer for each line and option, in source order */
    size_t source_size;      /* of all files so far */

    /* Up to TK_MAX_ERRORS each of errors and warnings, and the error that says it is stopping. */
    tk_pending_diagnostic diagnostics[2 * TK_MAX_ERRORS + 1];
    uint32_t diagnostic_count, error_count;
    bool is_parsing;
    bool mutes_diagnostics; /* while looking ahead at text that will be lexed again */
    bool ran_out_of_memory;

    /* `jump Room` is a call if the script or the host has a Jump. If that turns out only after one
     * has been read as a jump, the compilation starts again. */
    bool has_own_jump, has_read_jump;
} tk_compilation;

/* If the def has neither a path nor a source, prints that after the name of the caller. */
bool tk_has_something_to_read(const tk_compile_def *def, const char *caller);

/* Returns zeroed memory that lasts for the compilation. Aborts the compilation if there is none. */
void *tk_arena_alloc(tk_compilation *c, size_t size);
void tk_arena_free(tk_compilation *c);
char *tk_arena_copy_text(tk_compilation *c, const char *bytes, size_t length);
char *tk_arena_format(tk_compilation *c, const char *format, ...) TK_FORMAT(2, 3);
char *tk_arena_format_list(tk_compilation *c, const char *format, va_list *arguments);

void tk_append_bytes(tk_compilation *c, tk_byte_buffer *buffer, const void *bytes, size_t size);

/* These two write the low `size` bytes of `value`, little-endian. `size` is at most 4. */
void tk_append_uint(tk_compilation *c, tk_byte_buffer *buffer, uint32_t value, size_t size);
void tk_store_uint(uint8_t *at, uint32_t value, size_t size);

/* Returns the table's entry for the key, and adds one if the key is new. */
tk_interned *tk_intern(tk_compilation *c, tk_intern_table *table, const void *key, size_t length);

static inline tk_interned *tk_intern_name(tk_compilation *c, const char *name) {
    return tk_intern(c, &c->names, name, strlen(name));
}

/* Reads a file. `from` is the position of the include, or null for the main file. Returns null if
 * the file has been opened already, and aborts the compilation if it cannot be used. */
tk_source *tk_open_source(tk_compilation *c, const char *path, const tk_position *from);

/* For `code` and `format`, pass one of the macros in diagnostic_messages.h. tk_error aborts the
 * compilation once there are TK_MAX_ERRORS errors, unless it has an index. */
void tk_error(tk_compilation *c, tk_position at, const char *code, const char *format, ...)
    TK_FORMAT(4, 5);
void tk_warning(tk_compilation *c, tk_position at, const char *code, const char *format, ...)
    TK_FORMAT(4, 5);

/* False if an error at this position would be dropped, so that its fix need not be worked out. */
bool tk_would_report(const tk_compilation *c, tk_position at);

/* Jumps back to tk_compile, which delivers the diagnostics so far and returns no bytecode. */
TK_NORETURN void tk_abort_compilation(tk_compilation *c);

/* Passes the diagnostics to the host, in source order. */
void tk_deliver_diagnostics(tk_compilation *c);

/* A search for the best correction of a misspelled name. Call tk_consider_spelling with each
 * candidate. */
typedef struct tk_suggestion {
    const char *misspelled;
    const char *best; /* null until a candidate is close enough */
    size_t distance;  /* a candidate must have a smaller edit distance than this */
} tk_suggestion;

tk_suggestion tk_new_suggestion(const char *misspelled);
void tk_consider_spelling(tk_suggestion *suggestion, const char *candidate);

/* Returns "did you mean ...?", or `otherwise` if no candidate was close enough. */
const char *tk_suggested_fix(tk_compilation *c, const tk_suggestion *suggestion,
                             const char *otherwise);

#endif
