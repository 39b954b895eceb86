/* The checker: gives every name its meaning and every expression its type, and folds constants. */
#ifndef TICKLET_COMPILER_CHECKER_H
#define TICKLET_COMPILER_CHECKER_H

#include "ast.h"

/* The first few are the kinds that cross to the host, in their order. */
typedef enum tk_sort {
    TK_SORT_VOID,
    TK_SORT_LONG,
    TK_SORT_FIXED,
    TK_SORT_BOOL,
    TK_SORT_STRING,
    TK_SORT_DURATION,
    TK_SORT_HANDLE,
    TK_SORT_ROUTINE,
    TK_SORT_ARRAY,
    TK_SORT_RECORD,
    TK_SORT_NONE,  /* of `none` and `[]`, until they meet a type */
    TK_SORT_ERROR, /* fits anywhere, so that one mistake gives one message */
    TK_SORT_COUNT
} tk_sort;

typedef struct tk_type {
    tk_sort sort;
    const char *name;
    struct tk_type *element, *array; /* what it is an array of, and an array of it */
    struct tk_symbol *members;
    const tk_syntax *definition; /* of a record */
    bool is_unfinished;
    uint32_t depth;
    uint32_t words, refs; /* of a record */
    uint32_t index;       /* in the bytecode, or zero so far */
} tk_type;

typedef enum tk_role {
    TK_ROLE_CONSTANT,
    TK_ROLE_GLOBAL,
    TK_ROLE_LOCAL,
    TK_ROLE_FIELD,
    TK_ROLE_ROUTINE, /* the script's or the host's; also a property or a named object */
    TK_ROLE_WAIT_ERR
} tk_role;

typedef struct tk_symbol {
    tk_role role;
    tk_atom *atom;
    const char *name;
    tk_position at;
    tk_type *type;    /* null until its definition has been checked */
    tk_syntax *value; /* a constant's, or a parameter's default */
    struct tk_callee *callee;
    uint32_t slot;   /* its register, global or field, in the bank that its type uses */
    uint32_t length; /* with which a field's array begins */
    uint32_t scope;
    struct tk_symbol *hidden; /* what its name means outside its scope */
    struct tk_symbol *next;   /* among members, or in its scope */
} tk_symbol;

/* Something to call: a script's routine, or one of the host's bindings. */
typedef struct tk_callee {
    const tk_syntax *definition;
    tk_symbol *parameters[TK_MAX_ARGUMENTS]; /* a method's first is its object */
    uint32_t count, required;
    tk_type *result;
    bool waits, is_variadic;
    char letter;    /* of its import; zero for a script's routine */
    uint32_t index; /* of a script's routine */
    struct tk_callee *overload;
} tk_callee;

typedef struct tk_checker {
    tk_compilation *c;
    tk_type *basic[TK_SORT_COUNT];
    tk_type *task, *signal;
    uint32_t routine_count, global_words;
    tk_pile global_refs; /* their symbols */

    tk_symbol *scope_symbols; /* newest first */
    uint32_t scope;
    const tk_callee *routine; /* null outside any */
    tk_symbol *subject;
    tk_syntax *loops[TK_MAX_BLOCK_DEPTH + 2];
    uint32_t loop_count;
} tk_checker;

static inline bool tk_is_ref_type(const tk_type *type) {
    return type->sort == TK_SORT_STRING || type->sort == TK_SORT_ARRAY ||
           type->sort == TK_SORT_RECORD;
}

static inline bool tk_is_object_type(const tk_type *type) {
    return type->sort == TK_SORT_ARRAY || type->sort == TK_SORT_RECORD;
}

/* The words in a value that is not a reference. */
static inline uint32_t tk_width_of(const tk_type *type) {
    return type->sort == TK_SORT_HANDLE || type->sort == TK_SORT_DURATION ? 2 : 1;
}

static inline bool tk_has_sort(const tk_syntax *node, tk_sort sort) {
    return node->type->sort == sort;
}

static inline bool tk_is_numeric(const tk_syntax *node) {
    return tk_has_sort(node, TK_SORT_LONG) || tk_has_sort(node, TK_SORT_FIXED);
}

void tk_check_program(tk_checker *k, tk_syntax *declarations);

/* Types and scopes. */
void tk_declare_basics(tk_checker *k);
tk_type *tk_new_type(tk_checker *k, tk_sort sort, const char *name);
tk_type *tk_array_of(tk_checker *k, tk_type *element, int64_t rank, tk_position at);
tk_type *tk_resolve_type(tk_checker *k, const tk_syntax *name);
const char *tk_type_phrase(tk_checker *k, const tk_type *type); /* "a long" */
tk_symbol *tk_new_symbol(tk_checker *k, tk_role role, const tk_syntax *name, tk_type *type);
void tk_enter_symbol(tk_checker *k, tk_symbol *symbol);
void tk_open_scope(tk_checker *k);
void tk_close_scope(tk_checker *k);
tk_symbol *tk_find_member(const tk_type *type, const tk_atom *name);

/* These report a name that is unknown, and give null. */
tk_symbol *tk_look_up(tk_checker *k, const tk_syntax *name);
tk_symbol *tk_look_up_member(tk_checker *k, const tk_type *type, const tk_syntax *name);

/* Declarations. Each fills in the symbol, which it does not enter in any scope. */
void tk_check_constant(tk_checker *k, tk_syntax *node, tk_symbol *symbol);
void tk_check_variable(tk_checker *k, tk_syntax *node, tk_symbol *symbol);

/* Expressions are changed in place, and keep their `next`. */
void tk_check_expression(tk_checker *k, tk_syntax *node); /* it may have no value */
void tk_check_value(tk_checker *k, tk_syntax *node);
void tk_check_as(tk_checker *k, tk_syntax *node, tk_type *type, const char *what);
void tk_convert(tk_checker *k, tk_syntax *node, tk_type *type, const char *what);
void tk_convert_to_text(tk_checker *k, tk_syntax *node);
void tk_check_operator(tk_checker *k, tk_syntax *node);
void tk_make_error(tk_checker *k, tk_syntax *node);
void tk_replace_syntax(tk_syntax *node, const tk_syntax *with);
void tk_make_literal(tk_syntax *node, tk_type *type, int64_t value);

/* Moves a node's contents to a new one, which becomes its `a`. */
void tk_wrap_syntax(tk_checker *k, tk_syntax *node, tk_form form, tk_type *type);

/* 0 for the same type, 1 for one that converts, and -1 for any other. */
int tk_conversion_cost(const tk_syntax *node, const tk_type *type);

/* A name, a member or an application. Unlike in a value, a SUB's name is a call, and it may be of
 * something that waits. */
void tk_check_reference(tk_checker *k, tk_syntax *node);

/* Makes the node a call of the best overload. The arguments have been checked. */
void tk_resolve_call(tk_checker *k, tk_syntax *node, tk_callee *callee, tk_syntax *arguments);

void tk_check_wait(tk_checker *k, tk_syntax *node); /* wait, start, delay, race and all */
void tk_require_waiting_routine(tk_checker *k, const tk_syntax *node, const char *word);

/* False if control cannot reach the end. */
bool tk_check_block(tk_checker *k, tk_syntax *statements);

static inline bool tk_is_waiting_call(const tk_syntax *node) {
    return node->form == TK_FORM_CALL && node->callee->waits;
}

static inline bool tk_is_property(const tk_callee *callee) {
    return callee->letter == TK_IMPORT_GETTER || callee->letter == TK_IMPORT_OBJECT ||
           callee->letter == TK_IMPORT_CONSTANT;
}

#endif
