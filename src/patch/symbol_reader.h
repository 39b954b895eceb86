/* A script's symbols, read into structs. docs/bytecode.md has the format.
 *
 * They come from bytecode or from the outline in a save, and neither is trusted. The reader checks
 * each register, slot and type against the verified tables, so its users need not. */
#ifndef TICKLET_PATCH_SYMBOL_READER_H
#define TICKLET_PATCH_SYMBOL_READER_H

#include "core/base/c_string.h"
#include "patch_job.h"
#include "vm/bytecode_reader.h"
#include "vm/symbol_format.h"

/* The present name, then each `was`, newest first. A nameless thing has none. */
typedef struct tk_sym_names {
    const char **texts;
    uint32_t count;
} tk_sym_names;

typedef struct tk_sym_type {
    const char *handle; /* the name of a handle's type */
    uint16_t
        index;    /* of a reference's type in the types section; or, for a long, its enum from 1 */
    uint8_t kind; /* a tk_value_type, TK_KIND_ROUTINE or TK_KIND_OBJECT */
} tk_sym_type;

/* A global, a field, a local or a temporary. */
typedef struct tk_sym_variable {
    tk_sym_names names;
    tk_sym_type type;
    uint32_t slot;          /* among the references or among the words, as its type says */
    const uint32_t *bounds; /* the lengths with which an array was declared */
    uint8_t rank;           /* how many of those there are */
    bool unmatched; /* set by the plan, for the report: it has no twin in the other script */
} tk_sym_variable;

typedef struct tk_sym_global {
    tk_sym_variable variable;
    uint32_t routine, start,
        end; /* the code that gives it its first value; none if they are zero */
} tk_sym_global;

/* An entry of the types section. */
typedef struct tk_sym_object {
    tk_sym_names names; /* a record's; an array has none */
    tk_sym_type element;
    tk_sym_variable *fields;
    uint32_t field_count;
} tk_sym_object;

typedef struct tk_sym_member {
    tk_sym_names names;
    uint32_t successor; /* set by the plan, for an old one: its number in the new enum */
    bool unmatched;     /* it has none, and a value held it */
} tk_sym_member;

typedef struct tk_sym_enum {
    tk_sym_names names;
    tk_sym_member *members;
    uint32_t member_count;
    uint32_t successor; /* set by the plan, for an old one: the new enum, from 1; or zero */
} tk_sym_enum;

/* Offsets count from the start of the routine's code. Indexes may be TK_NO_INDEX. */
typedef struct tk_sym_statement {
    uint32_t parent, previous, next, last_child;
    uint32_t start, body, end;
    uint32_t hash, former, words, mark;
    uint32_t first_wait;
    uint16_t shape;
    uint8_t kind; /* a tk_statement_kind */
    bool has_mark;
} tk_sym_statement;

typedef struct tk_sym_local {
    tk_sym_variable variable;
    uint32_t start, end;     /* where it is live */
    uint32_t outer;          /* the latest local that is live at its start */
    uint32_t loop;           /* the statement that it serves, unless it is a TK_LOCAL_VARIABLE */
    uint32_t first_value[2]; /* the words, a string's offset, or a statement */
    uint8_t first_kind;      /* a tk_first_value */
    uint8_t role;            /* a tk_local_role */
} tk_sym_local;

/* A part-finished result that is held across a wait. */
typedef struct tk_sym_pending {
    tk_sym_variable variable;
    uint32_t hash; /* of the value that it holds */
} tk_sym_pending;

/* An instruction at which a task can be suspended. */
typedef struct tk_sym_wait {
    uint32_t statement, at, after, restart;
    tk_sym_variable result;
    tk_sym_pending *pendings;
    uint32_t pending_count;
    uint32_t operand;      /* the callee, or the first register of the wait's state */
    const char *signature; /* of a host's wait */
    uint8_t op;
} tk_sym_wait;

/* All but the names and the flags are read only when tk_read_routine is called. */
typedef struct tk_sym_routine {
    tk_sym_names names;
    tk_sym_statement *statements;
    tk_sym_local *locals;
    tk_sym_wait *waits;
    uint32_t statement_count, local_count, wait_count;
    uint32_t last_top_level; /* the last statement that is in no block */
    uint16_t index;
    uint8_t flags;
} tk_sym_routine;

typedef struct tk_sym_program {
    tk_patch_job *job;
    const tk_bytecode_reader *bytecode;
    /* An outline has no code and only some of the routines. These are their indexes in the whole
     * script, ascending, in 16 bits each. Null for bytecode. */
    const uint8_t *whole_indexes;
    tk_sym_enum *enums;
    uint32_t enum_count;
    tk_sym_object *types;
    tk_sym_global *globals;
    tk_sym_routine *routines;
    uint32_t type_count, global_count, routine_count;
} tk_sym_program;

/* Each returns false after failing the job. The first needs `job`, `bytecode` and `whole_indexes`.
 */
bool tk_read_program(tk_sym_program *program);
bool tk_read_routine(const tk_sym_program *program, tk_sym_routine *routine);

/* Turns a routine's index as code and values hold it into its index here, or TK_NO_INDEX. */
uint32_t tk_routine_in_program(const tk_sym_program *program, uint32_t whole_index);
uint32_t tk_whole_index_of(const tk_sym_program *program, uint32_t routine);

/* For bytecode: whether an instruction of this routine starts there. */
bool tk_is_instruction_at(const tk_sym_program *program, uint32_t routine, uint32_t offset);

static inline uint32_t tk_code_start_of(const tk_sym_program *program, uint32_t routine) {
    return tk_read32(tk_routine_at(program->bytecode, routine) + TK_ROUTINE_CODE);
}

static inline bool tk_routine_can_wait(const tk_sym_program *program, uint32_t routine) {
    return (tk_routine_at(program->bytecode, routine)[TK_ROUTINE_FLAGS] & TK_ROUTINE_WAITS) != 0;
}

static inline bool tk_is_jump_root(const tk_sym_routine *routine) {
    return tk_same_text(routine->names.texts[0], TK_JUMP_ROOT_NAME);
}

static inline bool tk_is_reference(const tk_sym_type *type) {
    return type->kind == TK_VALUE_STRING || type->kind == TK_KIND_OBJECT;
}

/* In words, for a type that is no reference. */
static inline uint32_t tk_words_of(const tk_sym_type *type) {
    return type->kind == TK_VALUE_DURATION || type->kind == TK_VALUE_HANDLE ? 2 : 1;
}

static inline const char *tk_present_name(const tk_sym_names *names) {
    return names->count ? names->texts[0] : "";
}

#endif
