/* What a compilation records for tools, if it is given an index: where each name is used, and how
 * deep each line lies. */
#ifndef TICKLET_COMPILER_SOURCE_INDEX_H
#define TICKLET_COMPILER_SOURCE_INDEX_H

#include "symbols.h"

/* One place where a name is written. At most one of `symbol` and `type` is set. */
typedef struct tk_name_use {
    tk_position at;
    const tk_interned *name;
    const tk_symbol *symbol;
    const tk_type *type;
    const tk_type *owner; /* of a member: the type before the dot */
    uint32_t loop_offset; /* of the `i` in `next i`: where its `for` has the name; otherwise zero */
    uint8_t declared_by;  /* the tk_ast_kind of a declaration; zero for any other use */
} tk_name_use;

/* A line of tokens, with those that continue it. */
typedef struct tk_line_span {
    tk_position start, end; /* of its tokens */
    uint32_t depth;         /* how many blocks it is inside */
    bool ends_block;        /* such as `end if` or `next` */
    bool divides_block;     /* such as `else` or `case` */
} tk_line_span;

/* With an index, a compilation goes on past a missing file and past TK_MAX_ERRORS. */
typedef struct tk_source_index {
    bool parses_one_file;  /* follow no include, and check nothing */
    bool assumes_own_jump; /* which a file that is not read may define */

    tk_byte_buffer uses;  /* of tk_name_use, in no order, and some twice */
    tk_byte_buffer lines; /* of tk_line_span, in the order in which they were parsed */
    tk_ast *declarations;
    bool lacks_file; /* so errors about names are dropped */
    bool is_checked; /* the checker reached the end */
} tk_source_index;

/* Runs all the passes, and leaves the arena and the diagnostics in `c`. `index` may be null. */
tk_bytecode tk_run_compiler(tk_compilation *c, const tk_compile_def *def, tk_source_index *index);

/* True if the name is written in a file at its position. One that the compiler made up is not. */
bool tk_is_written_name(const tk_ast *name);

void tk_add_name_use(tk_compilation *c, const tk_ast *name, tk_name_use use);

/* Fills in the use's name and position. */
static inline void tk_note_name(tk_compilation *c, const tk_ast *name, tk_name_use use) {
    if (c->index) {
        tk_add_name_use(c, name, use);
    }
}

/* Call this when the lexer's current line has been parsed. */
void tk_note_line(const tk_lexer *lexer, uint32_t depth, bool belongs_to_block);

#endif
