/* The checker: gives every name its meaning and every expression its type, and folds constants. */
#ifndef TICKLET_COMPILER_CHECKER_H
#define TICKLET_COMPILER_CHECKER_H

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

typedef struct tk_checker {
    tk_compilation *c;
    tk_type *basic[TK_TY_COUNT];
    tk_type *task, *signal;
    uint32_t routine_count, global_words;
    tk_byte_buffer global_refs; /* their symbols */

    tk_symbol *scope_symbols; /* newest first */
    uint32_t scope;
    const tk_callee *routine; /* null outside any */
    tk_symbol *subject;
    tk_ast *loops[TK_MAX_BLOCK_DEPTH + 2];
    uint32_t loop_count;
} tk_checker;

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

void tk_check_program(tk_checker *k, tk_ast *declarations);

/* Types and scopes. */
void tk_declare_built_ins(tk_checker *k);
tk_type *tk_new_type(tk_checker *k, tk_type_kind kind, const char *name);
tk_type *tk_array_of(tk_checker *k, tk_type *element, int64_t rank, tk_position at);
tk_type *tk_resolve_type(tk_checker *k, const tk_ast *name);
const char *tk_type_phrase(tk_checker *k, const tk_type *type); /* "a long" */
tk_symbol *tk_new_symbol(tk_checker *k, tk_symbol_kind kind, const tk_ast *name, tk_type *type);
void tk_enter_symbol(tk_checker *k, tk_symbol *symbol);
void tk_open_scope(tk_checker *k);
void tk_close_scope(tk_checker *k);
tk_symbol *tk_find_member(const tk_type *type, const tk_interned *name);

/* These report a name that is unknown, and give null. */
tk_symbol *tk_look_up(tk_checker *k, const tk_ast *name);
tk_symbol *tk_look_up_member(tk_checker *k, const tk_type *type, const tk_ast *name);

/* Declarations. Each fills in the symbol, which it does not enter in any scope. */
void tk_check_constant(tk_checker *k, tk_ast *node, tk_symbol *symbol);
void tk_check_variable(tk_checker *k, tk_ast *node, tk_symbol *symbol);

/* Expressions are changed in place, and keep their `next`. */
void tk_check_expression(tk_checker *k, tk_ast *node); /* it may have no value */
void tk_check_value(tk_checker *k, tk_ast *node);
void tk_check_as(tk_checker *k, tk_ast *node, tk_type *type, const char *what);
void tk_convert(tk_checker *k, tk_ast *node, tk_type *type, const char *what);
void tk_convert_to_text(tk_checker *k, tk_ast *node);
void tk_check_operator(tk_checker *k, tk_ast *node);
void tk_make_error(tk_checker *k, tk_ast *node);
void tk_replace_node(tk_ast *node, const tk_ast *with);
void tk_make_literal(tk_ast *node, tk_type *type, int64_t value);

/* Moves a node's contents to a new one, which becomes its `a`. */
void tk_wrap_node(tk_checker *k, tk_ast *node, tk_ast_kind kind, tk_type *type);

/* 0 for the same type, 1 for one that converts, and -1 for any other. */
int tk_conversion_cost(const tk_ast *node, const tk_type *type);

/* A name, a member or an application. Unlike in a value, a SUB's name is a call, and it may be of
 * something that waits. */
void tk_check_name_use(tk_checker *k, tk_ast *node);

/* Makes the node a call of the best overload. The arguments have been checked. */
void tk_resolve_call(tk_checker *k, tk_ast *node, tk_callee *callee, tk_ast *arguments);

void tk_check_wait(tk_checker *k, tk_ast *node); /* wait, start, delay, race and all */
void tk_require_waiting_routine(tk_checker *k, const tk_ast *node, const char *keyword);

/* False if control cannot reach the end. */
bool tk_check_block(tk_checker *k, tk_ast *statements);

static inline bool tk_is_waiting_call(const tk_ast *node) {
    return node->kind == TK_AST_CALL && node->callee->waits;
}

static inline bool tk_is_property(const tk_callee *callee) {
    return callee->import_kind == TK_IMPORT_GETTER || callee->import_kind == TK_IMPORT_OBJECT ||
           callee->import_kind == TK_IMPORT_CONSTANT;
}

#endif
