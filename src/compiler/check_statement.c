/* Checks statements. A check that returns a bool says whether control can fall through to the next
 * statement. */
#include "checker.h"

bool tk_check_scoped_block(tk_checker *k, tk_ast *statements) {
    tk_open_scope(k);
    bool falls_through = tk_check_block(k, statements);
    tk_close_scope(k);
    return falls_through;
}

static void check_condition(tk_checker *k, tk_ast *node) {
    if (node) {
        tk_check_as(k, node, k->basic[TK_TY_BOOL], "a condition");
    }
}

static void reject_assignment(tk_checker *k, const tk_ast *target, const tk_symbol *named) {
    named = target->interned ? named : NULL;
    const char *name = target->interned ? tk_arena_format(k->c, "'%s'", target->text) : "this";
    const char *fix = "only a variable, an element, a field or a writable property can";
    if (named && named->kind == TK_SYMBOL_CONSTANT) {
        fix = "it is a constant; declare it with dim to change it";
    } else if (named && named->callee && named->callee == k->routine) {
        fix = "give the result with 'return'";
    } else if (named && !target->interned->symbol) {
        fix = "it is built in; declare a variable of that name with dim to hide it";
    }
    tk_error(k->c, target->at, TK_D_NOT_ASSIGNABLE, name, fix);
}

/* Lets a part of a target be read a second time without being worked out again. */
static tk_ast *share_part(tk_checker *k, tk_ast *part) {
    tk_ast *again = tk_new_node(k->c, TK_AST_ERROR, part->at);
    if (part->kind == TK_AST_LITERAL || part->kind == TK_AST_VARIABLE) {
        tk_replace_node(again, part);
        return again;
    }
    tk_wrap_node(k, part, TK_AST_SHARED, part->type);
    part->symbol = tk_new_symbol(k, TK_SYMBOL_LOCAL, part, part->type);
    tk_replace_node(again, tk_new_variable(k, part->at, part->symbol));
    return again;
}

/* Turns `a(F()) += 1` into `a(F()) = a(F()) + 1`, with one call of F. */
static void expand_update(tk_checker *k, tk_ast *node) {
    tk_ast *target = node->target;
    tk_ast *old = tk_new_node(k->c, TK_AST_ERROR, target->at);
    tk_replace_node(old, target);
    old->first_child = target->first_child ? share_part(k, target->first_child) : NULL;
    old->second_child = target->second_child ? share_part(k, target->second_child) : NULL;
    old->list = target->list ? share_part(k, target->list) : NULL;
    node->source = tk_new_operation(
        k, node->token == TK_TOKEN_PLUS_EQ ? TK_TOKEN_PLUS : TK_TOKEN_MINUS, old, node->source);
}

/* An assignment to a property becomes a call of its setter. */
static void check_assignment(tk_checker *k, tk_ast *node) {
    tk_ast *target = node->target;
    const tk_ast written = *target;
    const tk_symbol *named = NULL;
    if (target->kind == TK_AST_NAME) {
        named = target->interned->symbol ? target->interned->symbol : target->interned->built_in;
    }
    if (named && named->callee && !tk_is_property(named->callee)) {
        reject_assignment(k, &written, named);
        tk_make_error(k, target);
    }
    tk_check_expression(k, target);
    bool is_property = target->kind == TK_AST_CALL &&
                       target->callee->import_kind == TK_IMPORT_GETTER &&
                       target->callee->definition->is_writable;
    if (!is_property && target->kind != TK_AST_VARIABLE && target->kind != TK_AST_ELEMENT &&
        target->kind != TK_AST_FIELD && target->kind != TK_AST_ERROR) {
        reject_assignment(k, &written, named);
        tk_make_error(k, target);
    }
    tk_mark_as_changed(target);
    tk_check_value(k, node->source);
    if (node->token != TK_TOKEN_EQ) {
        expand_update(k, node);
    }
    if (node->source->type != target->type) {
        tk_convert(k, node->source, target->type,
                   written.interned ? tk_arena_format(k->c, "'%s'", written.text) : "an element");
    }
    if (is_property) {
        *(target->list ? &target->list->next : &target->list) = node->source;
        tk_replace_node(node, target);
        node->is_setter = true;
        node->type = k->basic[TK_TY_VOID];
    }
}

static void check_redim(tk_checker *k, tk_ast *node) {
    tk_check_value(k, node->array);
    tk_mark_as_changed(node->array);
    const tk_type *type = node->array->type;
    uint32_t rank = 0;
    for (; type->element; type = type->element) {
        rank++;
    }
    TK_EACH_ITEM(bound, node->list) {
        tk_check_as(k, bound, k->basic[TK_TY_LONG], "an array's bound");
    }
    if (rank == 0 && type->kind != TK_TY_ERROR) {
        tk_error(k->c, node->at, TK_D_MISMATCH, "what is resized", "an array",
                 tk_type_phrase(k, type), "declare it with brackets, as in dim a() as long");
    } else if (rank && tk_count_items(node->list) > rank) {
        tk_error(k->c, node->at, TK_D_INDEXES, (unsigned)rank,
                 (unsigned)tk_count_items(node->list));
    }
}

static bool check_conditional(tk_checker *k, tk_ast *node) {
    bool falls_through = false;
    bool has_else = false;
    tk_case_set cases = {.number = k->select_count++};
    if (node->subject) {
        tk_check_value(k, node->subject);
        if (tk_has_type_kind(node->subject, TK_TY_NONE)) {
            tk_convert(k, node->subject, k->basic[TK_TY_LONG], "what is selected");
        }
        node->symbol = tk_new_symbol(k, TK_SYMBOL_LOCAL, node, node->subject->type);
    }
    TK_EACH_ITEM(arm, node->body) {
        k->subject = node->symbol;
        TK_EACH_ITEM(test, arm->list) {
            check_condition(k, test);
            if (node->subject) {
                tk_check_case_is_new(k, &cases, test);
            }
        }
        has_else |= !arm->list;
        falls_through |= tk_check_scoped_block(k, arm->body);
    }
    return falls_through || !has_else;
}

/* `item` is the variable of a `for each`, or null. Afterwards `loop->has_exit` is known. */
static void check_loop_body(tk_checker *k, tk_ast *loop, tk_symbol *item) {
    TK_ASSERT(k->loop_count < sizeof k->loops / sizeof *k->loops);
    k->loops[k->loop_count++] = loop;
    tk_open_scope(k);
    if (item) {
        tk_enter_symbol(k, item);
    }
    (void)tk_check_block(k, loop->body);
    tk_close_scope(k);
    k->loop_count--;
}

static bool can_be_false(const tk_ast *test) {
    return test && (test->kind != TK_AST_LITERAL || !test->value);
}

static bool check_loop(tk_checker *k, tk_ast *node) {
    check_condition(k, node->pre_test);
    check_loop_body(k, node, NULL);
    check_condition(k, node->post_test);
    return node->has_exit || can_be_false(node->pre_test) || can_be_false(node->post_test);
}

/* The counter is the local of that name, if there is one. Otherwise the loop declares a local,
 * which lasts to the end of the enclosing block. A global is never the counter, because every task
 * shares it. */
static void check_for(tk_checker *k, tk_ast *node) {
    tk_ast *parts[] = {node->from, node->to, node->step};
    tk_symbol *counter = node->interned->symbol;
    tk_type *type = k->basic[TK_TY_LONG];
    for (size_t i = 0; i < 3 && parts[i]; i++) {
        tk_check_value(k, parts[i]);
        type = tk_has_type_kind(parts[i], TK_TY_FIXED) ? parts[i]->type : type;
    }
    node->declares_counter = !counter || counter->kind != TK_SYMBOL_LOCAL || !counter->at.source;
    if (node->declares_counter) {
        counter = tk_new_symbol(k, TK_SYMBOL_LOCAL, node, type);
        tk_enter_symbol(k, counter);
    } else if (counter->type->kind == TK_TY_LONG || counter->type->kind == TK_TY_FIXED) {
        type = counter->type;
    } else if (counter->type->kind != TK_TY_ERROR) {
        tk_error(k->c, node->at, TK_D_MISMATCH, "a counter", "a number",
                 tk_type_phrase(k, counter->type), "count with another name");
    }
    for (uint32_t depth = 0; depth < k->loop_count; depth++) {
        if (k->loops[depth]->kind == node->kind && k->loops[depth]->symbol == counter) {
            tk_error(k->c, node->at, TK_D_COUNTER_IN_USE, node->text);
            break;
        }
    }
    if (!node->step) {
        parts[2] = node->step = tk_new_node(k->c, TK_AST_ERROR, node->at);
        tk_make_literal(node->step, k->basic[TK_TY_LONG], 1);
    }
    for (size_t i = 0; i < 3; i++) {
        tk_convert(k, parts[i], type, "each bound and the step");
    }
    tk_note_name(k->c, node, (tk_name_use){.symbol = counter});
    node->symbol = counter;
    check_loop_body(k, node, NULL);
}

static void check_for_each(tk_checker *k, tk_ast *node) {
    tk_check_value(k, node->array);
    const tk_type *type = node->array->type;
    tk_type *element = type->key ? type->key : type->element;
    if (!element && !tk_has_type_kind(node->array, TK_TY_ERROR)) {
        tk_error(k->c, node->array->at, TK_D_MISMATCH, "what follows 'in'", "an array or a map",
                 tk_type_phrase(k, node->array->type), "to count, write for i = 1 to n");
    }
    node->symbol =
        tk_new_symbol(k, TK_SYMBOL_LOCAL, node, element ? element : k->basic[TK_TY_ERROR]);
    check_loop_body(k, node, node->symbol);
}

/* Finds the loop to leave or continue. `exit sub`, `exit function`, and a plain `exit` outside any
 * loop become a return. */
static void check_exit(tk_checker *k, tk_ast *node) {
    tk_token_kind keyword = (tk_token_kind)node->token;
    uint32_t depth = k->loop_count;
    while (depth > 0 && keyword != TK_TOKEN_NAME && k->loops[depth - 1]->token != keyword) {
        depth--;
    }
    if (depth > 0) {
        node->loop = k->loops[depth - 1];
        node->loop->has_exit |= !node->is_continue;
    } else if (keyword == TK_TOKEN_SUB || keyword == TK_TOKEN_FUNCTION ||
               (keyword == TK_TOKEN_NAME && !node->is_continue)) {
        node->kind = TK_AST_RETURN;
    } else {
        tk_error(k->c, node->at, TK_D_NO_LOOP,
                 keyword == TK_TOKEN_NAME
                     ? "a loop"
                     : tk_arena_format(k->c, "a %s loop", tk_token_kind_text(keyword)));
    }
}

static void check_return(tk_checker *k, tk_ast *node) {
    tk_type *result = k->routine->result;
    if (result->kind == TK_TY_VOID && node->operand) {
        tk_error(k->c, node->operand->at, TK_D_RETURN, "a SUB returns no value",
                 "remove the value, or make it a FUNCTION");
    } else if (node->operand) {
        tk_check_as(k, node->operand, result, "the result");
    } else if (result->kind != TK_TY_VOID) {
        tk_error(k->c, node->at, TK_D_RETURN, "a FUNCTION must return a value",
                 "put one after 'return'");
    }
}

static void check_print(tk_checker *k, tk_ast *node) {
    node->type = k->basic[TK_TY_VOID];
    TK_EACH_ITEM(item, node->list) {
        tk_check_value(k, item);
        tk_convert_to_text(k, item);
    }
}

static void check_defer(tk_checker *k, tk_ast *node) {
    tk_ast *call = node->operand;
    tk_require_waiting_routine(k, node, "defer");
    if (call->kind == TK_AST_PRINT) {
        check_print(k, call);
        return;
    }
    tk_check_expression(k, call);
    (void)tk_call_routine_value(k, call, false);
    if (tk_is_waiting_call(call)) {
        tk_error(k->c, call->at, TK_D_DEFER_WAITS, call->callee->definition->text);
    } else if (call->kind != TK_AST_ERROR && call->kind != TK_AST_CALL_VALUE &&
               (call->kind != TK_AST_CALL || tk_is_property(call->callee))) {
        tk_error(k->c, call->at, TK_D_NOT_A_CALL, "defer");
    }
}

static tk_callee *host_function_named(tk_checker *k, const char *name) {
    const tk_symbol *symbol = tk_intern_name(k->c, name)->built_in;
    tk_callee *callee = symbol ? symbol->callee : NULL;
    return callee && callee->import_kind == TK_IMPORT_FUNCTION && !callee->next_overload ? callee
                                                                                         : NULL;
}

/* A cutscene is `defer EndCutscene(BeginCutscene())`, with the deferred call made at the end of the
 * block. */
static bool check_cutscene(tk_checker *k, tk_ast *node) {
    tk_callee *begin = host_function_named(k, "BeginCutscene");
    tk_callee *end = host_function_named(k, "EndCutscene");
    tk_require_waiting_routine(k, node, "cutscene");
    if (begin && end) {
        tk_ast *id = tk_new_node(k->c, TK_AST_ERROR, node->at);
        node->end_call = tk_new_node(k->c, TK_AST_ERROR, node->at);
        tk_resolve_call(k, id, begin, NULL);
        tk_resolve_call(k, node->end_call, end, id);
    } else {
        tk_error(k->c, node->at, TK_D_NO_STAGE);
    }
    return tk_check_scoped_block(k, node->body);
}

static void check_expression_statement(tk_checker *k, tk_ast *node) {
    tk_check_expression(k, node);
    (void)tk_call_routine_value(k, node, false);
    if (tk_is_waiting_call(node)) {
        tk_warning(k->c, node->at, TK_D_IMPLIED_START, node->callee->definition->text);
        tk_wrap_node(k, node, TK_AST_START, k->basic[TK_TY_VOID]);
    }
    bool acts =
        node->kind == TK_AST_CALL ? !tk_is_property(node->callee) : node->kind == TK_AST_WAIT;
    if (!acts && !tk_has_type_kind(node, TK_TY_VOID) && !tk_has_type_kind(node, TK_TY_ERROR)) {
        tk_error(k->c, node->at, TK_D_UNUSED_VALUE);
    }
}

static void check_local(tk_checker *k, tk_ast *node) {
    bool is_constant = node->kind == TK_AST_CONST;
    tk_symbol *symbol =
        tk_new_symbol(k, is_constant ? TK_SYMBOL_CONSTANT : TK_SYMBOL_LOCAL, node, NULL);
    (is_constant ? tk_check_constant : tk_check_variable)(k, node, symbol);
    tk_enter_symbol(k, symbol);
}

static bool check_statement(tk_checker *k, tk_ast *node) {
    switch (node->kind) {
    case TK_AST_DIM:
    case TK_AST_CONST:
        check_local(k, node);
        return true;
    case TK_AST_REDIM:
        check_redim(k, node);
        return true;
    case TK_AST_ASSIGN:
        check_assignment(k, node);
        return true;
    case TK_AST_CONDITIONAL:
        return check_conditional(k, node);
    case TK_AST_LOOP:
        return check_loop(k, node);
    case TK_AST_FOR:
        check_for(k, node);
        return true;
    case TK_AST_FOR_EACH:
        check_for_each(k, node);
        return true;
    case TK_AST_EXIT:
        check_exit(k, node);
        return false;
    case TK_AST_RETURN:
        check_return(k, node);
        return false;
    case TK_AST_ABORT:
        tk_require_waiting_routine(k, node, "Abort");
        if (node->operand) {
            tk_check_as(k, node->operand, k->basic[TK_TY_LONG], "the code");
        }
        return false;
    case TK_AST_PRINT:
        check_print(k, node);
        return true;
    case TK_AST_END_TASK:
        tk_check_as(k, node->operand, k->task, "what is dismissed or killed");
        return true;
    case TK_AST_DEFER:
        check_defer(k, node);
        return true;
    case TK_AST_CUTSCENE:
        return check_cutscene(k, node);
    case TK_AST_LINE:
        tk_require_waiting_routine(k, node, ":");
        tk_check_line(k, node);
        tk_wrap_node(k, node, TK_AST_WAIT, node->type);
        node->propagates_abort = true;
        return true;
    case TK_AST_ONCE:
        return tk_check_once(k, node);
    case TK_AST_VARY:
        return tk_check_vary(k, node);
    case TK_AST_CHOOSE:
        return tk_check_choose(k, node);
    case TK_AST_JUMP:
        tk_check_jump(k, node);
        return false;
    default:
        check_expression_statement(k, node);
        return true;
    }
}

bool tk_check_block(tk_checker *k, tk_ast *statements) {
    bool falls_through = true;
    TK_EACH_ITEM(node, statements) {
        falls_through &= check_statement(k, node);
        if (k->raced_choice) { /* the picked option runs after the race, where nothing can kill it
                                */
            k->raced_choice->next = node->next;
            node->next = k->raced_choice;
            k->raced_choice = NULL;
        }
    }
    return falls_through;
}
