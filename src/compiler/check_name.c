/* Names, members, indexes and calls. */
#include "checker.h"

static const tk_symbol *parameter_for(const tk_callee *callee, uint32_t index) {
    return callee->parameters[index < callee->count ? index : callee->count - 1];
}

static bool takes_count(const tk_callee *callee, uint32_t count) {
    return count >= callee->required &&
           count <= (callee->is_variadic ? TK_MAX_ARGUMENTS : callee->count);
}

static int cost_of_call(const tk_callee *callee, tk_syntax *arguments) {
    int total = 0;
    uint32_t index = 0;
    if (!takes_count(callee, tk_count_items(arguments))) {
        return -1;
    }
    TK_EACH_ITEM(argument, arguments) {
        int cost = tk_conversion_cost(argument, parameter_for(callee, index++)->type);
        if (cost < 0) {
            return -1;
        }
        total += cost;
    }
    return total;
}

/* The latest module that has one that fits hides the rest, so that no new built-in can take over a
 * game's call. If none fits, the only one with the right count has the best message. */
static tk_callee *best_overload(tk_callee *first, tk_syntax *arguments) {
    tk_callee *best = NULL;
    tk_callee *plausible = first;
    uint32_t plausible_count = 0;
    int least = 0;
    for (tk_callee *callee = first; callee; callee = callee->overload) {
        if (best && callee->definition->at.source->module != best->definition->at.source->module) {
            break;
        }
        int cost = cost_of_call(callee, arguments);
        if (cost >= 0 && (!best || cost < least)) {
            best = callee;
            least = cost;
        }
        if (takes_count(callee, tk_count_items(arguments))) {
            plausible = callee;
            plausible_count++;
        }
    }
    return best ? best : plausible_count <= 1 ? plausible : NULL;
}

static const char *declaration_of(tk_checker *k, const tk_callee *callee) {
    if (callee->letter) {
        return callee->definition->body->text;
    }
    const char *text = "";
    for (uint32_t i = 0; i < callee->count; i++) {
        text = tk_arena_format(k->c, "%s%s%s as %s", text, i ? ", " : "",
                               callee->parameters[i]->name, callee->parameters[i]->type->name);
    }
    return tk_arena_format(k->c, "%s(%s)", callee->definition->text, text);
}

static void reject_count(tk_checker *k, tk_syntax *node, const tk_callee *callee, uint32_t count) {
    unsigned object = callee->letter && callee->definition->c;
    unsigned least = callee->required - object;
    unsigned most = (callee->is_variadic ? TK_MAX_ARGUMENTS : callee->count) - object;
    const char *wanted = least == most
                             ? tk_arena_format(k->c, "%u argument%s", least, least == 1 ? "" : "s")
                             : tk_arena_format(k->c, "%u to %u arguments", least, most);
    tk_error(k->c, node->at, TK_D_ARGUMENTS, callee->definition->text, wanted,
             (unsigned)count - object, declaration_of(k, callee));
}

void tk_resolve_call(tk_checker *k, tk_syntax *node, tk_callee *first, tk_syntax *arguments) {
    tk_callee *callee = best_overload(first, arguments);
    uint32_t count = tk_count_items(arguments);
    if (!callee || !takes_count(callee, count)) {
        if (callee) {
            reject_count(k, node, callee, count);
        } else {
            tk_error(k->c, node->at, TK_D_NO_OVERLOAD, first->definition->text,
                     declaration_of(k, first));
        }
        tk_make_error(k, node);
        return;
    }
    tk_syntax **slot = &arguments;
    for (uint32_t i = 0; *slot || i < callee->count; i++, slot = &(*slot)->next) {
        const tk_symbol *parameter = parameter_for(callee, i);
        if (!*slot) {
            *slot = tk_new_syntax(k->c, TK_FORM_ERROR, node->at);
            tk_replace_syntax(*slot, parameter->value);
        } else if ((*slot)->type != parameter->type) {
            tk_convert(
                k, *slot, parameter->type,
                tk_arena_format(k->c, "'%s' of %s", parameter->name, callee->definition->text));
        }
    }
    tk_replace_syntax(node, &(tk_syntax){.form = TK_FORM_CALL,
                                         .callee = callee,
                                         .list = arguments,
                                         .type = callee->result});
    if (callee->letter == TK_IMPORT_CONSTANT) {
        int32_t value = (int32_t)callee->definition->second;
        tk_make_literal(node, callee->result,
                        callee->result->sort == TK_SORT_BOOL ? value != 0 : value);
        callee->index = 1; /* in use, so the loader is to check its value */
    }
}

static void check_each_value(tk_checker *k, tk_syntax *list) {
    TK_EACH_ITEM(item, list) {
        tk_check_value(k, item);
    }
}

static bool is_spelled(tk_checker *k, const tk_syntax *node, const char *name) {
    return node->atom == tk_name_atom(k->c, name);
}

/* The node holds what is indexed. */
static void apply_indexes(tk_checker *k, tk_syntax *node, tk_syntax *indexes) {
    uint32_t rank = 0;
    uint32_t count = tk_count_items(indexes);
    for (const tk_type *type = node->type; type->element; type = type->element) {
        rank++;
    }
    if (tk_has_sort(node, TK_SORT_ERROR)) {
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
        tk_convert(k, index, k->basic[TK_SORT_LONG], "an index");
        tk_wrap_syntax(k, node, TK_FORM_ELEMENT, node->type->element);
        node->b = index;
    }
}

/* False if the name is none of an array's. */
static bool check_array_member(tk_checker *k, tk_syntax *node, const tk_syntax *name,
                               tk_syntax *arguments) {
    static const struct {
        const char *name, *declaration, *wanted;
        tk_form form;
        bool has_index, has_value;
    } members[] = {{"Length", "Length", "0 arguments", TK_FORM_LENGTH, false, false},
                   {"Append", "Append(value)", "1 argument", TK_FORM_INSERT, false, true},
                   {"Insert", "Insert(index, value)", "2 arguments", TK_FORM_INSERT, true, true},
                   {"Remove", "Remove(index)", "1 argument", TK_FORM_REMOVE, true, false},
                   {"Clear", "Clear", "0 arguments", TK_FORM_REDIM, false, false}};
    size_t i = 0;
    while (!is_spelled(k, name, members[i].name)) {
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
    tk_syntax made = {.form = (uint8_t)members[i].form, .a = name->a};
    made.type = k->basic[made.form == TK_FORM_LENGTH ? TK_SORT_LONG : TK_SORT_VOID];
    if (members[i].has_index) {
        made.b = arguments;
        tk_convert(k, made.b, k->basic[TK_SORT_LONG], "an index");
    }
    if (members[i].has_value) {
        made.c = made.b ? made.b->next : arguments;
        tk_convert(k, made.c, name->a->type->element, "an element");
    }
    if (made.form == TK_FORM_REDIM) {
        made.list = tk_new_syntax(k->c, TK_FORM_ERROR, node->at);
        tk_make_literal(made.list, k->basic[TK_SORT_LONG], -1);
    }
    tk_replace_syntax(node, &made);
    return true;
}

/* Len and UBound take any array, which no binding can. */
static bool check_array_function(tk_checker *k, tk_syntax *node, const tk_syntax *name,
                                 tk_syntax *arguments) {
    tk_type *whole = k->basic[TK_SORT_LONG];
    if (name->atom->symbol || !arguments || arguments->next ||
        !tk_has_sort(arguments, TK_SORT_ARRAY)) {
        return false;
    }
    bool is_bound = is_spelled(k, name, "UBound");
    if (!is_bound && !is_spelled(k, name, "Len")) {
        return false;
    }
    tk_replace_syntax(node, &(tk_syntax){.form = TK_FORM_LENGTH, .a = arguments, .type = whole});
    if (is_bound) {
        tk_wrap_syntax(k, node, TK_FORM_BINARY, whole);
        node->word = TK_WORD_MINUS;
        node->b = tk_new_syntax(k->c, TK_FORM_ERROR, node->at);
        tk_make_literal(node->b, whole, 1);
    }
    return true;
}

static void refer_to_symbol(tk_checker *k, tk_syntax *node, tk_symbol *symbol, tk_syntax *object) {
    if (!symbol || symbol->type->sort == TK_SORT_ERROR) {
        tk_make_error(k, node);
    } else if (symbol->role == TK_ROLE_CONSTANT) {
        tk_replace_syntax(node, symbol->value);
    } else {
        tk_form form = symbol->role == TK_ROLE_FIELD      ? TK_FORM_FIELD
                       : symbol->role == TK_ROLE_WAIT_ERR ? TK_FORM_WAIT_ERR
                                                          : TK_FORM_VARIABLE;
        tk_replace_syntax(
            node, &(tk_syntax){
                      .form = (uint8_t)form, .symbol = symbol, .a = object, .type = symbol->type});
    }
}

void tk_check_reference(tk_checker *k, tk_syntax *node) {
    bool is_applied = node->form == TK_FORM_APPLY;
    tk_syntax name = is_applied ? *node->a : *node;
    tk_syntax *arguments = is_applied ? node->list : NULL;
    tk_syntax *object = name.form == TK_FORM_MEMBER ? name.a : NULL;
    if (object) {
        tk_check_value(k, object);
    }
    check_each_value(k, arguments);
    if (name.form != TK_FORM_NAME && !object) {
        tk_check_value(k, node->a);
        tk_replace_syntax(node, node->a);
        apply_indexes(k, node, arguments);
        return;
    }
    if (object ? tk_has_sort(object, TK_SORT_ARRAY) && check_array_member(k, node, &name, arguments)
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
