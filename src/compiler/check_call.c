/* Checks calls: picks the overload, converts the arguments and fills in defaults. */
#include "checker.h"

/* Arguments past the last parameter belong to it, for a variadic function. */
static const tk_symbol *parameter_for(const tk_callee *callee, uint32_t index) {
    TK_ASSERT(index < callee->parameter_count || callee->is_variadic);
    return callee
        ->parameters[index < callee->parameter_count ? index : callee->parameter_count - 1];
}

static bool takes_count(const tk_callee *callee, uint32_t count) {
    return count >= callee->required_count &&
           count <= (callee->is_variadic ? TK_MAX_ARGUMENTS : callee->parameter_count);
}

/* Returns how many arguments need converting, or -1 if the callee cannot take them. */
static int cost_of_call(const tk_callee *callee, tk_ast *arguments) {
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

/* Picks the cheapest overload in the latest module that has a match. Earlier modules are not
 * considered, so a new built-in can never take over a game's call. If none matches, returns the one
 * to name in the error: the only one that takes this many arguments, or the first if none does.
 * Returns null if several do. */
static tk_callee *best_overload(tk_callee *first, tk_ast *arguments) {
    tk_callee *best = NULL;
    tk_callee *plausible = first;
    uint32_t plausible_count = 0;
    int least = 0;
    for (tk_callee *callee = first; callee; callee = callee->next_overload) {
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
    if (callee->import_kind) {
        return callee->definition->declaration;
    }
    const char *text = "";
    for (uint32_t i = 0; i < callee->parameter_count; i++) {
        text = tk_arena_format(k->c, "%s%s%s as %s", text, i ? ", " : "",
                               callee->parameters[i]->name, callee->parameters[i]->type->name);
    }
    return tk_arena_format(k->c, "%s(%s)", callee->definition->text, text);
}

static void reject_count(tk_checker *k, tk_ast *node, const tk_callee *callee, uint32_t count) {
    unsigned object = callee->import_kind && callee->definition->owner;
    unsigned least = callee->required_count - object;
    unsigned most = (callee->is_variadic ? TK_MAX_ARGUMENTS : callee->parameter_count) - object;
    const char *wanted = least == most
                             ? tk_arena_format(k->c, "%u argument%s", least, least == 1 ? "" : "s")
                             : tk_arena_format(k->c, "%u to %u arguments", least, most);
    tk_error(k->c, node->at, TK_D_ARGUMENTS, callee->definition->text, wanted,
             (unsigned)count - object, declaration_of(k, callee));
}

bool tk_call_routine_value(tk_checker *k, tk_ast *node, bool also_result) {
    bool is_result =
        node->kind == TK_AST_WAIT || (node->kind == TK_AST_CALL && !tk_is_property(node->callee));
    if (!tk_has_type_kind(node, TK_TY_ROUTINE) || (is_result && !also_result)) {
        return false;
    }
    if (tk_is_waiting_call(node)) {
        tk_error(k->c, node->at, TK_D_NEEDS_WAIT, node->callee->definition->text);
    }
    tk_wrap_node(k, node, TK_AST_CALL_VALUE, k->basic[TK_TY_VOID]);
    node->list = node->first_child; /* where a call has its arguments */
    node->first_child = NULL;
    return true;
}

void tk_resolve_call(tk_checker *k, tk_ast *node, tk_callee *first, tk_ast *arguments) {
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
    tk_ast **slot = &arguments;
    for (uint32_t i = 0; *slot || i < callee->parameter_count; i++, slot = &(*slot)->next) {
        const tk_symbol *parameter = parameter_for(callee, i);
        if (!*slot) {
            *slot = tk_new_node(k->c, TK_AST_ERROR, node->at);
            tk_replace_node(*slot, parameter->value);
        } else if ((*slot)->type != parameter->type) {
            tk_convert(
                k, *slot, parameter->type,
                tk_arena_format(k->c, "'%s' of %s", parameter->name, callee->definition->text));
        }
    }
    tk_replace_node(node, &(tk_ast){.kind = TK_AST_CALL,
                                    .callee = callee,
                                    .list = arguments,
                                    .type = callee->result});
    if (callee->import_kind == TK_IMPORT_CONSTANT) {
        int32_t value = (int32_t)callee->definition->bound_value;
        tk_make_literal(node, callee->result,
                        callee->result->kind == TK_TY_BOOL ? value != 0 : value);
        callee->is_used_constant = true;
    }
}
