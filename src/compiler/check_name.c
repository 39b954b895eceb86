/* Resolves `name`, `a.name` and `name(...)` to a variable, a constant, a field, an element or a
 * call. An array's built-in members are here too. */
#include "checker.h"

static void check_each_value(tk_checker *k, tk_ast *list) {
    TK_EACH_ITEM(item, list) {
        tk_check_value(k, item);
    }
}

static bool is_named(tk_checker *k, const tk_ast *node, const char *name) {
    return node->interned == tk_intern_name(k->c, name);
}

/* Text where an index belongs is seldom a number for Val. It is more likely an item to look for. */
static void convert_index(tk_checker *k, tk_ast *index, const char *fix) {
    tk_type *type = k->basic[TK_TY_LONG];
    if (tk_conversion_cost(index, type) >= 0 || tk_is_numeric(index)) {
        tk_convert(k, index, type, "an index");
    } else {
        tk_error(k->c, index->at, TK_D_MISMATCH, "an index", tk_type_phrase(k, type),
                 tk_type_phrase(k, index->type), fix);
        tk_make_error(k, index);
    }
}

static tk_type *item_type_of(const tk_type *type) {
    return type->value ? type->value : type->element;
}

/* Wraps `node`, the checked array or map, in one TK_AST_ELEMENT for each index. */
static void apply_indexes(tk_checker *k, tk_ast *node, tk_ast *indexes) {
    uint32_t rank = 0;
    uint32_t count = tk_count_items(indexes);
    for (const tk_type *type = node->type; item_type_of(type); type = item_type_of(type)) {
        rank++;
    }
    if (tk_has_type_kind(node, TK_TY_ERROR) || (!indexes && tk_call_routine_value(k, node, true))) {
        return;
    }
    if (tk_has_type_kind(node, TK_TY_ROUTINE)) {
        tk_error(k->c, node->at, TK_D_ARGUMENTS, "a routine value", "0 arguments", (unsigned)count,
                 "a SUB with no parameters; pass it values in globals");
        tk_make_error(k, node);
        return;
    }
    if (count > rank || rank == 0) {
        if (rank) {
            tk_error(k->c, node->at, TK_D_INDEXES, (unsigned)rank, (unsigned)count);
        } else {
            tk_error(k->c, node->at, TK_D_NOT_CALLABLE, tk_type_phrase(k, node->type));
        }
        tk_make_error(k, node);
        return;
    }
    TK_EACH_ITEM(index, indexes) {
        if (node->type->key) {
            tk_convert(k, index, node->type->key, "the key");
        } else {
            convert_index(k, index,
                          "items are numbered from 0; to find one by its value, use IndexOf, or "
                          "make this a map");
        }
        tk_wrap_node(k, node, TK_AST_ELEMENT, item_type_of(node->type));
        node->index = index;
    }
}

/* Checks a built-in member of an array. Returns false if arrays have no member of this name. */
static bool check_array_member(tk_checker *k, tk_ast *node, const tk_ast *name, tk_ast *arguments) {
    static const struct {
        const char *name, *declaration, *wanted;
        tk_ast_kind kind;
        bool has_index, has_value;
    } members[] = {{"Length", "Length", "0 arguments", TK_AST_LENGTH, false, false},
                   {"Append", "Append(value)", "1 argument", TK_AST_INSERT, false, true},
                   {"Insert", "Insert(index, value)", "2 arguments", TK_AST_INSERT, true, true},
                   {"Remove", "Remove(index)", "1 argument", TK_AST_REMOVE, true, false},
                   {"Clear", "Clear", "0 arguments", TK_AST_REDIM, false, false}};
    size_t i = 0;
    while (!is_named(k, name, members[i].name)) {
        if (++i == sizeof members / sizeof *members) {
            return false;
        }
    }
    uint32_t count = tk_count_items(arguments);
    if (count != (uint32_t)members[i].has_index + members[i].has_value) {
        tk_error(k->c, name->at, TK_D_ARGUMENTS, members[i].name, members[i].wanted,
                 (unsigned)count, members[i].declaration);
        tk_make_error(k, node);
        return true;
    }
    tk_ast rewritten = {.kind = (uint8_t)members[i].kind, .array = name->object};
    rewritten.type = k->basic[rewritten.kind == TK_AST_LENGTH ? TK_TY_LONG : TK_TY_VOID];
    if (members[i].has_index) {
        rewritten.index = arguments;
        convert_index(k, rewritten.index,
                      members[i].has_value ? "Insert takes the index first, and then the item"
                                           : "Remove takes the index of an item, not its value; "
                                             "find the index with IndexOf, and remove that");
    }
    if (members[i].has_value) {
        tk_mark_as_changed(name->object);
        rewritten.element = rewritten.index ? rewritten.index->next : arguments;
        tk_convert(k, rewritten.element, name->object->type->element, "an element");
    }
    if (rewritten.kind == TK_AST_REDIM) {
        rewritten.list = tk_new_node(k->c, TK_AST_ERROR, node->at);
        tk_make_literal(rewritten.list, k->basic[TK_TY_LONG], -1);
    }
    tk_replace_node(node, &rewritten);
    return true;
}

/* Checks Len of an array or a map, or UBound of an array, and returns false for anything else. They
 * are not bindings, because they take items of any type. */
static bool check_array_function(tk_checker *k, tk_ast *node, const tk_ast *name,
                                 tk_ast *arguments) {
    tk_type *long_type = k->basic[TK_TY_LONG];
    if (name->interned->symbol || !arguments || arguments->next || !item_type_of(arguments->type)) {
        return false;
    }
    bool is_bound = !arguments->type->key && is_named(k, name, "UBound");
    if (!is_bound && !is_named(k, name, "Len")) {
        return false;
    }
    tk_replace_node(node, &(tk_ast){.kind = TK_AST_LENGTH, .array = arguments, .type = long_type});
    if (is_bound) {
        tk_wrap_node(k, node, TK_AST_BINARY, long_type);
        node->token = TK_TOKEN_MINUS;
        node->right = tk_new_node(k->c, TK_AST_ERROR, node->at);
        tk_make_literal(node->right, long_type, 1);
    }
    return true;
}

static void refer_to_symbol(tk_checker *k, tk_ast *node, tk_symbol *symbol, tk_ast *object) {
    if (!symbol || symbol->type->kind == TK_TY_ERROR) {
        tk_make_error(k, node);
    } else if (symbol->kind == TK_SYMBOL_CONSTANT) {
        tk_replace_node(node, symbol->value);
    } else {
        tk_ast_kind kind = symbol->kind == TK_SYMBOL_FIELD      ? TK_AST_FIELD
                           : symbol->kind == TK_SYMBOL_WAIT_ERR ? TK_AST_WAIT_ERR
                                                                : TK_AST_VARIABLE;
        tk_replace_node(node, &(tk_ast){.kind = (uint8_t)kind,
                                        .symbol = symbol,
                                        .object = object,
                                        .type = symbol->type});
    }
}

void tk_check_name_use(tk_checker *k, tk_ast *node) {
    if (tk_check_visits(k, node) || tk_check_enum_member(k, node)) {
        return;
    }
    bool is_applied = node->kind == TK_AST_APPLY;
    tk_ast name = is_applied ? *node->applied : *node;
    tk_ast *arguments = is_applied ? node->list : NULL;
    tk_ast *object = name.kind == TK_AST_MEMBER ? name.object : NULL;
    if (object) {
        tk_check_value(k, object);
        if (item_type_of(object->type)) {
            tk_note_name(k->c, &name, (tk_name_use){.owner = object->type});
        }
    }
    if (object
            ? tk_check_collection_member(k, node, &name, object, arguments)
            : name.kind == TK_AST_NAME && tk_check_collection_function(k, node, &name, arguments)) {
        return;
    }
    check_each_value(k, arguments);
    if (name.kind != TK_AST_NAME && !object) {
        tk_check_value(k, node->applied);
        tk_replace_node(node, node->applied);
        apply_indexes(k, node, arguments);
        return;
    }
    if (object
            ? tk_has_type_kind(object, TK_TY_ARRAY) && check_array_member(k, node, &name, arguments)
            : check_array_function(k, node, &name, arguments)) {
        return;
    }
    tk_symbol *symbol = object ? tk_look_up_member(k, object->type, &name) : tk_look_up(k, &name);
    if (symbol && symbol->callee) {
        if (object) {
            object->next = arguments;
        }
        tk_resolve_call(k, node, symbol->callee, object ? object : arguments);
        return;
    }
    refer_to_symbol(k, node, symbol, object);
    if (is_applied) {
        apply_indexes(k, node, arguments);
    }
}
