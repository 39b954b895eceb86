/* Types, symbols and callees: what the checker learns about a program and attaches to its AST. */
#ifndef TICKLET_COMPILER_SYMBOLS_H
#define TICKLET_COMPILER_SYMBOLS_H

#include "ast.h"

/* The first few are the kinds that cross to the host, in their order. */
typedef enum tk_type_kind {
    TK_TY_VOID,
    TK_TY_LONG,
    TK_TY_FIXED,
    TK_TY_BOOL,
    TK_TY_STRING,
    TK_TY_DURATION,
    TK_TY_HANDLE,
    TK_TY_ROUTINE,
    TK_TY_ARRAY,
    TK_TY_RECORD,
    TK_TY_NONE,  /* of `none` and `[]`, until they meet a type */
    TK_TY_ERROR, /* fits anywhere, so that one mistake gives one message */
    TK_TY_COUNT
} tk_type_kind;

typedef struct tk_type {
    tk_type_kind kind;
    const char *name;
    struct tk_type *element, *array; /* what it is an array of, and an array of it */
    struct tk_symbol *members;
    const tk_ast *definition; /* of a record */
    bool is_incomplete;
    uint32_t depth;
    uint32_t words, refs; /* of a record */
    uint32_t index;       /* in the bytecode, or zero so far */
} tk_type;

typedef enum tk_symbol_kind {
    TK_SYMBOL_CONSTANT,
    TK_SYMBOL_GLOBAL,
    TK_SYMBOL_LOCAL,
    TK_SYMBOL_FIELD,
    TK_SYMBOL_ROUTINE, /* the script's or the host's; also a property or a named object */
    TK_SYMBOL_WAIT_ERR
} tk_symbol_kind;

typedef struct tk_symbol {
    tk_symbol_kind kind;
    tk_interned *interned;
    const char *name;
    tk_position at;
    tk_type *type; /* null until its definition has been checked */
    tk_ast *value; /* a constant's, or a parameter's default */
    struct tk_callee *callee;
    uint32_t slot;   /* its register, global or field, in the bank that its type uses */
    uint32_t length; /* with which a field's array begins */
    uint32_t scope;
    struct tk_symbol *shadowed; /* what its name means outside its scope */
    struct tk_symbol *next;     /* among members, or in its scope */
} tk_symbol;

/* Something to call: a script's routine, or one of the host's bindings. */
typedef struct tk_callee {
    const tk_ast *definition;
    tk_symbol *parameters[TK_MAX_ARGUMENTS]; /* a method's first is its object */
    uint32_t count, required;
    tk_type *result;
    bool waits, is_variadic;
    char import_kind; /* of its import; zero for a script's routine */
    uint32_t index;   /* of a script's routine */
    struct tk_callee *next_overload;
} tk_callee;

static inline bool tk_is_ref_type(const tk_type *type) {
    return type->kind == TK_TY_STRING || type->kind == TK_TY_ARRAY || type->kind == TK_TY_RECORD;
}

static inline bool tk_is_object_type(const tk_type *type) {
    return type->kind == TK_TY_ARRAY || type->kind == TK_TY_RECORD;
}

/* The words in a value that is not a reference. */
static inline uint32_t tk_width_of(const tk_type *type) {
    return type->kind == TK_TY_HANDLE || type->kind == TK_TY_DURATION ? 2 : 1;
}

static inline bool tk_has_type_kind(const tk_ast *node, tk_type_kind kind) {
    return node->type->kind == kind;
}

static inline bool tk_is_numeric(const tk_ast *node) {
    return tk_has_type_kind(node, TK_TY_LONG) || tk_has_type_kind(node, TK_TY_FIXED);
}

static inline bool tk_is_waiting_call(const tk_ast *node) {
    return node->kind == TK_AST_CALL && node->callee->waits;
}

static inline bool tk_is_property(const tk_callee *callee) {
    return callee->import_kind == TK_IMPORT_GETTER || callee->import_kind == TK_IMPORT_OBJECT ||
           callee->import_kind == TK_IMPORT_CONSTANT;
}

#endif
