/* The checker's entry point. Checks the script's declarations: constants, records, routines and
 * variables. */
#include "checker.h"

static bool require_constant(tk_checker *k, tk_ast *node, const char *what) {
    if (node->kind != TK_AST_LITERAL && !tk_has_type_kind(node, TK_TY_ERROR)) {
        tk_error(k->c, node->at, TK_D_NOT_CONSTANT, what);
        tk_make_error(k, node);
    }
    return node->kind == TK_AST_LITERAL;
}

/* Checks any initializer. Returns the declared type or, if there is none, the initializer's. */
static tk_type *type_of_declarator(tk_checker *k, tk_ast *node) {
    if (node->declared_type) {
        tk_type *type =
            tk_array_of(k, tk_resolve_type(k, node->declared_type), node->rank, node->at);
        if (node->initializer) {
            tk_check_as(k, node->initializer, type, tk_arena_format(k->c, "'%s'", node->text));
        }
        return type;
    }
    if (node->initializer) {
        tk_check_value(k, node->initializer);
    }
    if (!node->initializer || tk_has_type_kind(node->initializer, TK_TY_NONE)) {
        tk_error(k->c, node->at, TK_D_NO_TYPE, node->text);
        return k->basic[TK_TY_ERROR];
    }
    return node->initializer->type;
}

void tk_check_constant(tk_checker *k, tk_ast *node, tk_symbol *symbol) {
    tk_type *type = type_of_declarator(k, node);
    (void)require_constant(k, node->initializer, "its value");
    symbol->type = node->initializer->kind == TK_AST_LITERAL ? type : k->basic[TK_TY_ERROR];
    symbol->value = node->initializer;
}

void tk_check_variable(tk_checker *k, tk_ast *node, tk_symbol *symbol) {
    TK_EACH_ITEM(bound, node->list) {
        tk_check_as(k, bound, k->basic[TK_TY_LONG], "an array's bound");
    }
    if (node->list && node->initializer) {
        tk_error(k->c, node->list->at, TK_D_BOUNDS,
                 "an array with a value takes its length from it", "leave the brackets empty");
    }
    symbol->type = type_of_declarator(k, node);
    node->symbol = symbol;
}

static void check_field(tk_checker *k, tk_type *record, tk_ast *node) {
    tk_symbol *field = tk_new_symbol(k, TK_SYMBOL_FIELD, node, NULL);
    const tk_symbol *old = tk_find_member(record, node->interned);
    tk_check_variable(k, node, field);
    if (old) {
        tk_error(k->c, node->at, TK_D_DUPLICATE, node->text, old->at.source->path,
                 (unsigned)old->at.line);
    } else if (node->initializer) {
        tk_error(k->c, node->initializer->at, TK_D_NOT_ASSIGNABLE, "the first value of a field",
                 "every field starts at zero; set it after the dim");
    } else if (node->list && node->list->next) {
        tk_error(k->c, node->list->at, TK_D_BOUNDS, "a field's array can have only one bound",
                 "declare it with (,) and size it with redim");
    } else if (node->list && require_constant(k, node->list, "a field's bound")) {
        field->length = node->list->value < 0 ? 0 : (uint32_t)node->list->value + 1;
    }
    if (field->type->depth == TK_MAX_TYPE_DEPTH) {
        tk_error(k->c, node->at, TK_D_TYPE_DEPTH, TK_MAX_TYPE_DEPTH);
    } else if (field->type->depth >= record->depth) {
        record->depth = field->type->depth + 1;
    }
    bool is_ref = tk_is_ref_type(field->type);
    field->slot = is_ref ? record->refs : record->words;
    record->refs += is_ref;
    record->words += is_ref ? 0 : tk_width_of(field->type);
    field->next = record->members;
    record->members = field;
}

static void check_record(tk_checker *k, const tk_ast *node) {
    tk_type *record = node->type;
    record->depth = 1;
    TK_EACH_ITEM(field, node->list) {
        if (field->kind == TK_AST_DIM) {
            check_field(k, record, field);
        }
        if (record->words + record->refs > TK_MAX_REGISTERS) {
            tk_error(k->c, field->at, TK_D_TOO_MANY, TK_MAX_REGISTERS, "fields in this record",
                     "group some in another record; a handle counts twice");
            tk_abort_compilation(k->c);
        }
    }
    record->is_incomplete = false;
}

static void add_parameter(tk_checker *k, tk_callee *callee, tk_ast *node) {
    TK_ASSERT(callee->parameter_count < TK_MAX_ARGUMENTS);
    tk_symbol *parameter = tk_new_symbol(k, TK_SYMBOL_LOCAL, node, NULL);
    tk_check_variable(k, node, parameter);
    if (node->list) {
        tk_error(k->c, node->list->at, TK_D_BOUNDS, "a parameter's array has no bounds",
                 "leave the brackets empty");
    }
    if (node->is_variadic && (!callee->import_kind || node->next)) {
        tk_error(k->c, node->at, TK_D_BINDING, "only a host function's last parameter can repeat");
    }
    if (node->initializer) {
        (void)require_constant(k, node->initializer, "a default");
        parameter->value = node->initializer;
    } else if (callee->required_count++ < callee->parameter_count) {
        tk_error(k->c, node->at, TK_D_DEFAULT_ORDER, node->text);
        callee->required_count = callee->parameter_count + 1;
    }
    callee->is_variadic = node->is_variadic;
    callee->parameters[callee->parameter_count++] = parameter;
}

void tk_check_signature(tk_checker *k, tk_callee *callee) {
    const tk_ast *node = callee->definition;
    TK_EACH_ITEM(parameter, node->list) {
        if (callee->parameter_count == TK_MAX_ARGUMENTS) {
            tk_error(k->c, parameter->at, TK_D_TOO_MANY, TK_MAX_ARGUMENTS, "parameters",
                     "pass a record or an array");
            tk_abort_compilation(k->c);
        }
        if (parameter->kind == TK_AST_DIM) {
            add_parameter(k, callee, parameter);
        }
    }
    callee->result =
        node->declared_type ? tk_resolve_type(k, node->declared_type) : k->basic[TK_TY_VOID];
}

tk_callee *tk_new_callee(tk_checker *k, const tk_ast *definition) {
    tk_callee *callee = tk_arena_alloc(k->c, sizeof *callee);
    callee->definition = definition;
    return callee;
}

static void predeclare_record(tk_checker *k, tk_ast *node) {
    const tk_ast *old = node->interned->type ? node->interned->type->definition : NULL;
    if (old) {
        tk_error(k->c, node->at, TK_D_DUPLICATE, node->text, old->at.source->path,
                 (unsigned)old->at.line);
    }
    node->type = node->interned->type = tk_new_type(k, TK_TY_RECORD, node->text);
    node->type->definition = node;
    node->type->is_incomplete = true;
    tk_note_name(k->c, node, (tk_name_use){.type = node->type, .declared_by = node->kind});
}

/* Every top-level name is entered before any definition is checked, so that an early use is not
 * mistaken for a built-in of the same name. */
static void predeclare(tk_checker *k, tk_ast *node) {
    if (node->kind == TK_AST_RECORD) {
        predeclare_record(k, node);
    } else if (node->kind == TK_AST_ENUM) {
        tk_declare_enum(k, node);
    } else if (node->kind != TK_AST_ERROR && node->kind != TK_AST_BINDING) {
        tk_symbol_kind kind = node->kind == TK_AST_CONST ? TK_SYMBOL_CONSTANT
                              : node->kind == TK_AST_DIM ? TK_SYMBOL_GLOBAL
                                                         : TK_SYMBOL_ROUTINE;
        node->symbol = tk_new_symbol(k, kind, node, NULL);
        tk_enter_symbol(k, node->symbol);
    }
}

static void define_routine(tk_checker *k, tk_ast *node) {
    tk_callee *callee = node->callee = node->symbol->callee = tk_new_callee(k, node);
    callee->waits = node->waits;
    callee->index = k->routine_count++;
    tk_check_signature(k, callee);
    node->symbol->type = callee->result;
}

void tk_place_global(tk_checker *k, const tk_ast *node) {
    tk_symbol *symbol = node->symbol;
    if (tk_is_ref_type(symbol->type)) {
        symbol->slot = (uint32_t)(k->global_refs.size / sizeof symbol);
        tk_append_bytes(k->c, &k->global_refs, &symbol, sizeof symbol);
    } else {
        symbol->slot = k->global_words;
        k->global_words += tk_width_of(symbol->type);
    }
    bool too_many_words = k->global_words > TK_MAX_TABLE;
    if (too_many_words || k->global_refs.size / sizeof symbol > TK_MAX_LIST / 2) {
        tk_error(k->c, node->at, TK_D_TOO_MANY, too_many_words ? TK_MAX_TABLE : TK_MAX_LIST / 2,
                 too_many_words ? "global numbers and handles"
                                : "global strings, arrays and records",
                 "keep them in arrays");
        tk_abort_compilation(k->c);
    }
}

static void check_body(tk_checker *k, const tk_ast *node) {
    k->routine = node->callee;
    tk_open_scope(k);
    for (uint32_t i = 0; i < node->callee->parameter_count; i++) {
        tk_enter_symbol(k, node->callee->parameters[i]);
    }
    uint32_t errors = k->c->error_count;
    if (tk_check_block(k, node->body) && node->token == TK_TOKEN_FUNCTION && errors == 0 &&
        k->c->error_count == 0) {
        tk_warning(k->c, node->at, TK_D_NO_RETURN, node->text);
    }
    tk_close_scope(k);
    k->routine = NULL;
}

static void require_main(tk_checker *k) {
    const tk_symbol *entry = tk_intern_name(k->c, "Main")->symbol;
    if (!entry || !entry->callee || entry->callee->parameter_count) {
        tk_position whole = {.source = &k->c->whole_program};
        tk_error(k->c, entry && entry->at.source ? entry->at : whole, TK_D_NO_MAIN);
    }
}

void tk_check_program(tk_checker *k, tk_ast *declarations) {
    k->routine_count = 1; /* routine 0 initializes the globals */
    k->hidden_globals_end = &k->hidden_globals;
    tk_declare_built_ins(k);
    tk_declare_modules(k);
    tk_declare_bindings(k, declarations);
    TK_EACH_ITEM(node, declarations) {
        predeclare(k, node);
    }
    TK_EACH_ITEM(node, declarations) {
        if (node->kind == TK_AST_CONST) {
            tk_check_constant(k, node, node->symbol);
        } else if (node->kind == TK_AST_RECORD) {
            check_record(k, node);
        }
    }
    TK_EACH_ITEM(node, declarations) {
        if (node->kind == TK_AST_ROUTINE) {
            define_routine(k, node);
        }
    }
    TK_EACH_ITEM(node, declarations) {
        if (node->kind == TK_AST_DIM) {
            tk_check_variable(k, node, node->symbol);
            tk_place_global(k, node);
        }
    }
    TK_EACH_ITEM(node, declarations) {
        if (node->kind == TK_AST_ROUTINE) {
            check_body(k, node);
        }
    }
    tk_finish_seen_counters(k, declarations);
    TK_ASSERT(k->scope == 0 && k->loop_count == 0);
    if (k->c->def->needs_main && k->c->error_count == 0) {
        require_main(k);
    }
}
