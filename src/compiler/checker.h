/* The type checker: resolves every name, gives every expression its type, and folds constants. */
#ifndef TICKLET_COMPILER_CHECKER_H
#define TICKLET_COMPILER_CHECKER_H

#include "source_index.h"

typedef struct tk_checker {
    tk_compilation *c;
    tk_type *basic[TK_TY_COUNT]; /* the built-in type of each kind */
    tk_type *task, *signal;      /* the handle types that the language itself knows */

    /* Totals for the code generator. */
    uint32_t routine_count; /* with routine 0, which initializes the globals */
    uint32_t global_words;
    tk_byte_buffer global_refs; /* a tk_symbol pointer for each global that is a reference */
    tk_ast *hidden_globals, **hidden_globals_end; /* the dims that hold what has been seen */
    tk_byte_buffer enums;                         /* a tk_type pointer for each */

    /* Where the checker is. */
    tk_symbol *scope_symbols; /* those of all open scopes, newest first */
    uint32_t scope;           /* the current depth; zero at the top level */
    tk_callee *routine;       /* null outside any routine */
    tk_symbol *subject;       /* holds the value of the select whose cases are being checked */
    tk_ast *loops[TK_MAX_BLOCK_DEPTH + 2]; /* the enclosing loops, outermost first */
    uint32_t loop_count;
    tk_ast *raced_choice; /* the options of a `choose` in the race just checked, or null */

    /* For finding repeated cases. */
    tk_intern_table case_values; /* each entry's number is the line of its first case */
    tk_byte_buffer case_key;
    uint32_t select_count;
} tk_checker;

/* Checks a whole program. Code can be generated only if `k->c->error_count` is then zero. */
void tk_check_program(tk_checker *k, tk_ast *declarations);

/* Checks the old names and the marks of a program that has been parsed. */
void tk_check_identities(tk_compilation *c, tk_ast *declarations);

/* Gives an id to each line and option that has none, and reports any that comes twice. */
void tk_assign_line_ids(tk_compilation *c);

/* An id made of the routine's oldest name and a hash. */
const char *tk_make_line_id(tk_compilation *c, const tk_ast *routine, const char *speaker,
                            const char *text);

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

/* The same for map(key, value), without its rank. */
tk_type *tk_resolve_map_type(tk_checker *k, const tk_ast *name);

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

/* Gives a checked dim its place among the globals. */
void tk_place_global(tk_checker *k, const tk_ast *node);

/* Enters the enum's type and its members. */
void tk_declare_enum(tk_checker *k, tk_ast *node);

/* Checks `Mood.CALM`, and returns false for anything else. */
bool tk_check_enum_member(tk_checker *k, tk_ast *node);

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

/* These make a node that needs no checking. */
tk_ast *tk_new_long(tk_checker *k, tk_position at, int64_t value);
tk_ast *tk_new_string(tk_checker *k, tk_position at, const void *text, size_t length);
tk_ast *tk_new_variable(tk_checker *k, tk_position at, tk_symbol *symbol);
tk_ast *tk_new_operation(tk_checker *k, tk_token_kind op, tk_ast *left, tk_ast *right);
tk_ast *tk_new_either(tk_checker *k, tk_ast *condition, tk_ast *when_true, tk_ast *when_false);

/* Turns the node into a `kind` whose first child is what the node was. */
void tk_wrap_node(tk_checker *k, tk_ast *node, tk_ast_kind kind, tk_type *type);

/* Returns 0 if the node has this type, 1 if it converts implicitly, and -1 if it does not. */
int tk_conversion_cost(const tk_ast *node, const tk_type *type);

/* Checks a TK_AST_NAME, TK_AST_MEMBER or TK_AST_APPLY. Unlike tk_check_value, it takes a SUB's name
 * as a call, and allows a call that waits. */
void tk_check_name_use(tk_checker *k, tk_ast *node);

/* Turns the node into a call of the best overload. The arguments must have been checked. */
void tk_resolve_call(tk_checker *k, tk_ast *node, tk_callee *callee, tk_ast *arguments);

/* These check a member of a map, or Contains, IndexOf or Sort, and return false for anything else.
 * The second is for the form Sort(a). The object has been checked, and the arguments have not. */
bool tk_check_collection_member(tk_checker *k, tk_ast *node, const tk_ast *name, tk_ast *object,
                                tk_ast *arguments);
bool tk_check_collection_function(tk_checker *k, tk_ast *node, const tk_ast *name,
                                  tk_ast *arguments);

/* Call this for what a statement changes. Each map on the way to it then adds a missing key. */
void tk_mark_as_changed(tk_ast *node);

/* Turns a checked `routine` value into a call of it. Returns false for anything else, and for a
 * function's result unless `also_result` is set. */
bool tk_call_routine_value(tk_checker *k, tk_ast *node, bool also_result);

void tk_check_operator(tk_checker *k, tk_ast *node);

/* The same for a binary operator whose operands have been checked. */
void tk_check_binary(tk_checker *k, tk_ast *node);

/* These turn a TK_AST_TEXT into a string: the finished text, or a packed line for the stage. */
void tk_check_filled_string(tk_checker *k, tk_ast *node);
void tk_check_packed_line(tk_checker *k, tk_ast *node);

/* Turns a TK_AST_LINE into a call that waits, or an error. */
void tk_check_line(tk_checker *k, tk_ast *node);

/* These turn their statement into a TK_AST_CONDITIONAL, and say whether control can fall through.
 */
bool tk_check_once(tk_checker *k, tk_ast *node);
bool tk_check_vary(tk_checker *k, tk_ast *node);
bool tk_check_choose(tk_checker *k, tk_ast *node);

/* Turns a `choose` that is line `place` of a race into its call, and sets k->raced_choice. */
void tk_check_raced_choose(tk_checker *k, tk_ast *node, uint32_t place);

void tk_check_jump(tk_checker *k, tk_ast *node);

/* Checks Visits(Routine), and returns false for anything else. */
bool tk_check_visits(tk_checker *k, tk_ast *node);

/* Returns the global that counts a routine's visits, and makes it if need be. */
tk_symbol *tk_visit_counter(tk_checker *k, tk_callee *routine);

/* Makes the global that remembers a ONCE, a VARY or an OPTION, whose body is still unchecked. */
tk_symbol *tk_new_seen_counter(tk_checker *k, const tk_ast *node);

/* Once every body is checked: makes routines count their visits, and declares the counters. */
void tk_finish_seen_counters(tk_checker *k, tk_ast *declarations);

/* Checks wait, start, delay, race and all. */
void tk_check_wait(tk_checker *k, tk_ast *node);

/* Reports an error that names `keyword`, unless the current routine is declared with WAIT. */
void tk_require_waiting_routine(tk_checker *k, const tk_ast *node, const char *keyword);

/* Returns false if control cannot reach the end of the statements. */
bool tk_check_block(tk_checker *k, tk_ast *statements);
bool tk_check_scoped_block(tk_checker *k, tk_ast *statements);

#endif
