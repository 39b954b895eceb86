/* The checker: gives every name its meaning and every expression its type, and folds constants. */
#ifndef TICKLET_COMPILER_CHECKER_H
#define TICKLET_COMPILER_CHECKER_H

#include "symbols.h"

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

void tk_check_program(tk_checker *k, tk_ast *declarations);

/* Types and scopes. */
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

tk_callee *tk_new_callee(tk_checker *k, const tk_ast *definition);
void tk_check_signature(tk_checker *k, tk_callee *callee);

void tk_declare_built_ins(tk_checker *k);
void tk_declare_modules(tk_checker *k);
void tk_declare_bindings(tk_checker *k, tk_ast *declarations);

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

/* Turns the node into a `kind` whose first child is what the node was. */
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

#endif
