/* The type checker: resolves every name, gives every expression its type, and folds constants. */
#ifndef TICKLET_COMPILER_CHECKER_H
#define TICKLET_COMPILER_CHECKER_H

#include "symbols.h"

typedef struct tk_checker {
    tk_compilation *c;
    tk_type *basic[TK_TY_COUNT]; /* the built-in type of each kind */
    tk_type *task, *signal;      /* the handle types that the language itself knows */

    /* Totals for the code generator. */
    uint32_t routine_count; /* with routine 0, which initializes the globals */
    uint32_t global_words;
    tk_byte_buffer global_refs; /* a tk_symbol pointer for each global that is a reference */

    /* Where the checker is. */
    tk_symbol *scope_symbols; /* those of all open scopes, newest first */
    uint32_t scope;           /* the current depth; zero at the top level */
    const tk_callee *routine; /* null outside any routine */
    tk_symbol *subject;       /* holds the value of the select whose cases are being checked */
    tk_ast *loops[TK_MAX_BLOCK_DEPTH + 2]; /* the enclosing loops, outermost first */
    uint32_t loop_count;

    /* For finding repeated cases. */
    tk_intern_table case_values; /* each entry's number is the line of its first case */
    tk_byte_buffer case_key;
    uint32_t select_count;
} tk_checker;

/* Checks a whole program. Code can be generated only if `k->c->error_count` is then zero. */
void tk_check_program(tk_checker *k, tk_ast *declarations);

/* Checks the old names and the marks of a program that has been parsed. */
void tk_check_identities(tk_compilation *c, tk_ast *declarations);

typedef struct tk_case_range {
    int64_t low, high;
    uint32_t line;
} tk_case_range;

/* The cases of one select so far. */
typedef struct tk_case_set {
    uint32_t number;       /* which select of the program this is */
    tk_byte_buffer ranges; /* of tk_case_range */
} tk_case_set;

/* Adds a checked test to the set, and warns if it can never match. */
void tk_check_case_is_new(tk_checker *k, tk_case_set *cases, const tk_ast *test);

/* Types. */
tk_type *tk_new_type(tk_checker *k, tk_type_kind kind, const char *name);

/* The type of an array of `element` with `rank` dimensions. For rank 0, `element` itself. */
tk_type *tk_array_of(tk_checker *k, tk_type *element, int64_t rank, tk_position at);

/* The type that a TK_AST_TYPE_NAME stands for. After an error, the error type. */
tk_type *tk_resolve_type(tk_checker *k, const tk_ast *name);

/* The type's name with its article, such as "a long". */
const char *tk_type_phrase(tk_checker *k, const tk_type *type);

/* Scopes. A new symbol is visible only after tk_enter_symbol, which reports a duplicate. */
tk_symbol *tk_new_symbol(tk_checker *k, tk_symbol_kind kind, const tk_ast *name, tk_type *type);
void tk_enter_symbol(tk_checker *k, tk_symbol *symbol);
void tk_open_scope(tk_checker *k);
void tk_close_scope(tk_checker *k);
tk_symbol *tk_find_member(const tk_type *type, const tk_interned *name);

/* These report a name that is unknown or not yet defined, and then return null. */
tk_symbol *tk_look_up(tk_checker *k, const tk_ast *name);
tk_symbol *tk_look_up_member(tk_checker *k, const tk_type *type, const tk_ast *name);

/* Declarations. These two fill in the symbol, but do not enter it in a scope. */
void tk_check_constant(tk_checker *k, tk_ast *node, tk_symbol *symbol);
void tk_check_variable(tk_checker *k, tk_ast *node, tk_symbol *symbol);

tk_callee *tk_new_callee(tk_checker *k, const tk_ast *definition);
void tk_check_signature(tk_checker *k, tk_callee *callee);

/* These declare the language's own names, the bindings of the def's modules, and the bindings that
 * the script gives with `declare`. */
void tk_declare_built_ins(tk_checker *k);
void tk_declare_modules(tk_checker *k);
void tk_declare_bindings(tk_checker *k, tk_ast *declarations);

/* Expressions. Each check rewrites the node in place, sets its type, and keeps its `next`. This one
 * allows an expression with no value, such as a call of a SUB. */
void tk_check_expression(tk_checker *k, tk_ast *node);

/* Checks an expression that must have a value. */
void tk_check_value(tk_checker *k, tk_ast *node);

/* Checks a value and converts it to `type`. `what` names it in a message, as in "a condition". */
void tk_check_as(tk_checker *k, tk_ast *node, tk_type *type, const char *what);

/* These convert a node that has been checked, or report that it cannot be converted. */
void tk_convert(tk_checker *k, tk_ast *node, tk_type *type, const char *what);
void tk_convert_to_text(tk_checker *k, tk_ast *node);

/* Rewriting. These keep the node's position and its `next`. */
void tk_make_error(tk_checker *k, tk_ast *node);
void tk_replace_node(tk_ast *node, const tk_ast *with);
void tk_make_literal(tk_ast *node, tk_type *type, int64_t value);

/* Turns the node into a `kind` whose first child is what the node was. */
void tk_wrap_node(tk_checker *k, tk_ast *node, tk_ast_kind kind, tk_type *type);

/* Returns 0 if the node has this type, 1 if it converts implicitly, and -1 if it does not. */
int tk_conversion_cost(const tk_ast *node, const tk_type *type);

/* Checks a TK_AST_NAME, TK_AST_MEMBER or TK_AST_APPLY. Unlike tk_check_value, it takes a SUB's name
 * as a call, and allows a call that waits. */
void tk_check_name_use(tk_checker *k, tk_ast *node);

/* Turns the node into a call of the best overload. The arguments must have been checked. */
void tk_resolve_call(tk_checker *k, tk_ast *node, tk_callee *callee, tk_ast *arguments);

void tk_check_operator(tk_checker *k, tk_ast *node);

/* Checks wait, start, delay, race and all. */
void tk_check_wait(tk_checker *k, tk_ast *node);

/* Reports an error that names `keyword`, unless the current routine is declared with WAIT. */
void tk_require_waiting_routine(tk_checker *k, const tk_ast *node, const char *keyword);

/* Returns false if control cannot reach the end of the statements. */
bool tk_check_block(tk_checker *k, tk_ast *statements);

#endif
