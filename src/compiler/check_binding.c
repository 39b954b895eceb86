/* Declares what a script does not define itself: the language's built-in types and names, and
 * the host's bindings. */
#include "checker.h"

static tk_symbol *declare_built_in(tk_checker *k, tk_symbol_kind kind, const char *name) {
    tk_ast node = {.interned = tk_intern_name(k->c, name), .text = name};
    return node.interned->built_in = tk_new_symbol(k, kind, &node, k->basic[TK_TY_LONG]);
}

static void declare_wait_code(tk_checker *k, const char *name, int32_t code) {
    tk_ast *value = tk_arena_alloc(k->c, sizeof *value);
    tk_make_literal(value, k->basic[TK_TY_LONG], code);
    declare_built_in(k, TK_SYMBOL_CONSTANT, name)->value = value;
}

void tk_declare_built_ins(tk_checker *k) {
    static const char *const names[TK_TY_COUNT] = {"nothing",  "long", "fixed",   "bool", "string",
                                                   "duration", "task", "routine", "",     "",
                                                   "",         "none", "error"};
    for (int kind = 0; kind < TK_TY_COUNT; kind++) {
        k->basic[kind] = tk_new_type(k, (tk_type_kind)kind, names[kind]);
        if (kind >= TK_TY_LONG && kind <= TK_TY_ROUTINE) {
            tk_intern_name(k->c, names[kind])->type = k->basic[kind];
        }
    }
    k->task = k->basic[TK_TY_HANDLE];
    k->signal = tk_intern_name(k->c, "signal")->type = tk_new_type(k, TK_TY_HANDLE, "signal");
    declare_built_in(k, TK_SYMBOL_WAIT_ERR, "WaitErr");
    declare_wait_code(k, "WAITERR_ABORTED", TK_WAITERR_ABORTED);
    declare_wait_code(k, "WAITERR_ERROR", TK_WAITERR_ERROR);
}

static bool is_host_array(const tk_type *type) {
    return type->element && type->element->kind <= TK_TY_HANDLE;
}

/* Returns why the host cannot provide this binding, or null if it can. */
static const char *binding_error(const tk_callee *callee) {
    const tk_ast *node = callee->definition;
    char signature[TK_MAX_SIGNATURE + 1];
    bool has_arrays = false;
    bool has_objects = false;
    for (uint32_t i = 0; i <= callee->parameter_count; i++) {
        const tk_type *type = i ? callee->parameters[i - 1]->type : callee->result;
        has_arrays |= is_host_array(type);
        has_objects |= tk_is_object_type(type) && !is_host_array(type);
    }
    if (has_arrays && node->binding_kind == TK_PRIVATE_BINDING_TASK && node->at.source->module) {
        return "a TK_BIND_TASK cannot take or return an array; use TK_BIND_WAIT";
    }
    if (has_objects || callee->result->kind == TK_TY_ROUTINE) {
        return "records, maps, and arrays of arrays or of routines cannot cross to the host, nor a "
               "routine from it";
    }
    TK_EACH_ITEM(parameter, node->list) {
        if (parameter->rank) {
            return "a binding has an array's brackets after its type, as in items as long()";
        }
    }
    if (node->owner && callee->parameters[0]->type->kind != TK_TY_HANDLE) {
        return "only a handle has methods and properties";
    }
    if (tk_is_property(callee) && (node->list || !node->declared_type)) {
        return "a property, an object or a constant has a type and no parameters";
    }
    if (callee->import_kind == TK_IMPORT_OBJECT &&
        (node->owner || callee->result->kind != TK_TY_HANDLE)) {
        return "a named object must be of a bound type";
    }
    if (callee->import_kind == TK_IMPORT_CONSTANT &&
        (node->owner || callee->result->kind > TK_TY_BOOL)) {
        return "a constant must be a long, a fixed or a bool";
    }
    if (!callee->import_kind) {
        return "its kind is unknown";
    }
    return tk_write_signature(callee->import_kind, node->declaration, 0, signature)
               ? NULL
               : "its declaration is too long";
}

static void declare_binding(tk_checker *k, const tk_ast *node) {
    static const char import_kinds[] = {0,
                                        0,
                                        TK_IMPORT_CONSTANT,
                                        TK_IMPORT_OBJECT,
                                        TK_IMPORT_FUNCTION,
                                        TK_IMPORT_GETTER,
                                        TK_IMPORT_WAIT,
                                        TK_IMPORT_WAIT};
    tk_callee *callee = tk_new_callee(k, node);
    tk_type *owner = node->owner ? tk_resolve_type(k, node->owner) : NULL;
    callee->import_kind =
        import_kinds[node->binding_kind <= TK_PRIVATE_BINDING_WAIT ? node->binding_kind : 0];
    callee->waits = callee->import_kind == TK_IMPORT_WAIT;
    if (owner) {
        callee->parameters[0] = tk_new_symbol(k, TK_SYMBOL_LOCAL, node->owner, owner);
        callee->parameter_count = callee->required_count = 1;
    }
    uint32_t errors = k->c->error_count;
    tk_check_signature(k, callee);
    const char *fault = errors == k->c->error_count ? binding_error(callee) : NULL;
    if (fault) {
        tk_error(k->c, node->at, TK_D_BINDING, fault);
        return;
    }
    tk_symbol *symbol = tk_new_symbol(k, TK_SYMBOL_ROUTINE, node, callee->result);
    const tk_symbol *old = owner ? tk_find_member(owner, node->interned) : node->interned->built_in;
    if (old && old->callee && !tk_is_property(old->callee) && !tk_is_property(callee)) {
        callee->next_overload = old->callee;
    }
    symbol->callee = callee;
    symbol->next = owner ? owner->members : NULL;
    *(owner ? &owner->members : &node->interned->built_in) = symbol;
}

/* Types come first, since any signature may name them. A type may be declared twice, so that a
 * script's `declare type` works with or without the module. */
void tk_declare_bindings(tk_checker *k, tk_ast *declarations) {
    TK_EACH_ITEM(node, declarations) {
        if (node->kind == TK_AST_BINDING && node->binding_kind == TK_PRIVATE_BINDING_TYPE &&
            !node->interned->type) {
            node->interned->type = tk_new_type(k, TK_TY_HANDLE, node->text);
            tk_note_name(k->c, node,
                         (tk_name_use){.type = node->interned->type, .declared_by = node->kind});
        }
    }
    TK_EACH_ITEM(node, declarations) {
        if (node->kind == TK_AST_BINDING && node->binding_kind != TK_PRIVATE_BINDING_TYPE) {
            declare_binding(k, node);
        }
    }
}

void tk_declare_modules(tk_checker *k) {
    const tk_compile_def *def = k->c->def;
    tk_ast *first = NULL;
    tk_ast **end = &first;
    for (size_t m = 0; def->modules && m < def->module_count; m++) {
        for (size_t i = 0; def->modules[m] && i < def->modules[m]->count; i++) {
            *end = tk_parse_binding(k->c, &def->modules[m]->bindings[i], m + 1);
            end = &(*end)->next;
        }
    }
    tk_declare_bindings(k, first);
}
