/* Generates statements: local variables, conditionals, loops, returns and the rest. */
#include "generator.h"

#define MAX_LOOP_COST 255 /* its operand is one byte */

static void gen_resize(tk_generator *g, const tk_ast *node, uint32_t array) {
    uint32_t count = tk_count_items(node->list);
    uint32_t first = tk_alloc_words(g, count);
    uint32_t bound = first;
    TK_EACH_ITEM(item, node->list) {
        tk_gen_into(g, item, bound++, true);
    }
    TK_EMIT(g, node, TK_OP_RESIZE, array, first, count);
}

/* A local's register stays allocated until its block ends. */
static void gen_dim(tk_generator *g, const tk_ast *node) {
    tk_symbol *symbol = node->symbol;
    bool is_global = symbol->kind == TK_SYMBOL_GLOBAL;
    bool is_object = tk_is_object_type(symbol->type);
    tk_register_mark before = tk_mark_registers(g);
    uint32_t variable_register = tk_alloc_register(g, symbol->type);
    tk_register_mark after = tk_mark_registers(g);
    if (node->initializer && (!is_object || node->initializer->kind == TK_AST_ARRAY)) {
        tk_gen_into(g, node->initializer, variable_register, true);
    } else {
        tk_gen_zero(g, symbol->type, variable_register);
        tk_record_blank(g, symbol->type, variable_register, 0);
        if (node->initializer) {
            TK_EMIT(g, node, TK_OP_ASSIGN, variable_register, tk_gen_operand(g, node->initializer));
        } else if (node->list) {
            gen_resize(g, node, variable_register);
        }
    }
    tk_free_registers(g, after);
    if (is_global) {
        tk_gen_set_global(g, symbol, variable_register);
        tk_free_registers(g, before);
    } else {
        symbol->slot = variable_register;
        tk_record_variable(g, node);
    }
}

static void gen_insert(tk_generator *g, const tk_ast *node) {
    uint32_t array = tk_gen_operand(g, node->array);
    uint32_t index = node->index ? tk_gen_operand(g, node->index) : tk_alloc_words(g, 1);
    uint32_t operands[] = {tk_gen_operand(g, node->element), array, index};
    if (!node->index) {
        TK_EMIT(g, node, TK_OP_LENGTH, index, array);
    }
    TK_EMIT(g, node, TK_OP_INSERT, array, index);
    tk_gen_element(g, node, node->element->type, true, operands);
}

static void gen_remove(tk_generator *g, const tk_ast *node) {
    uint32_t array = tk_gen_operand(g, node->array);
    TK_EMIT(g, node, TK_OP_REMOVE, array, tk_gen_operand(g, node->index));
}

static void gen_jump(tk_generator *g, tk_jump_list **list) {
    TK_EMIT(g, NULL, TK_OP_JUMP, 0);
    tk_add_pending_jump(g, list);
}

/* `subject` is the temporary of a select, which only the tests read. Nothing but locals is live
 * where a statement is run again, so a wait in a `case` restarts the whole select. */
static void gen_arm(tk_generator *g, const tk_ast *arm, tk_temporary *subject,
                    tk_jump_list **passed) {
    const tk_statement_info *conditional = g->cursor.statement;
    tk_jump_list *chosen = NULL;
    g->at = arm->at;
    tk_begin_statement(g, arm);
    g->cursor.temporaries = subject;
    if (conditional->node->subject) {
        g->cursor.statement->restart = conditional->start;
    }
    TK_EACH_ITEM(test, arm->list) {
        tk_gen_branch(g, test, test->next != NULL, test->next ? &chosen : passed);
    }
    tk_patch_jumps(g, chosen);
    tk_begin_body(g);
    tk_gen_block(g, arm->body);
    tk_end_statement(g);
}

static void gen_conditional(tk_generator *g, const tk_ast *node) {
    tk_jump_list *done = NULL;
    if (node->subject) {
        node->symbol->slot = tk_gen_operand(g, node->subject);
    }
    tk_temporary *subject = g->cursor.temporaries;
    tk_begin_body(g);
    TK_EACH_ITEM(arm, node->body) {
        tk_jump_list *passed = NULL;
        gen_arm(g, arm, subject, &passed);
        if (arm->next) {
            gen_jump(g, &done);
        }
        tk_patch_jumps(g, passed);
    }
    tk_patch_jumps(g, done);
}

/* Returns the loop's cost: how many of the body's instructions run in every iteration. */
static uint32_t gen_loop_body(tk_generator *g, tk_loop_context *loop) {
    uint32_t loop_cost = g->loop_cost;
    uint32_t jumps_at_loop_top = g->jumps_at_loop_top;
    loop->outer = g->loop;
    loop->cutscenes = g->cutscenes;
    g->loop = loop;
    g->loop_cost = 0;
    g->jumps_at_loop_top = g->pending_jumps;
    tk_begin_body(g);
    tk_gen_block(g, loop->node->body);
    uint32_t cost = g->loop_cost < MAX_LOOP_COST ? g->loop_cost : MAX_LOOP_COST;
    tk_patch_jumps(g, loop->continues);
    g->loop = loop->outer;
    g->loop_cost = loop_cost;
    g->jumps_at_loop_top = jumps_at_loop_top;
    g->at = loop->node->at;
    return cost;
}

static void gen_loop(tk_generator *g, const tk_ast *node) {
    tk_loop_context loop = {.node = node};
    uint32_t top = g->routine.code.size;
    if (node->pre_test) {
        tk_gen_branch(g, node->pre_test, false, &loop.exits);
    }
    uint32_t cost = gen_loop_body(g, &loop);
    if (node->post_test) {
        g->cursor.statement->restart = g->routine.code.size;
        tk_add_line_entry(g, node->post_test->at);
        tk_gen_branch(g, node->post_test, false, &loop.exits);
    }
    TK_EMIT(g, node, TK_OP_LOOP, cost, top);
    tk_patch_jumps(g, loop.exits);
}

static uint32_t gen_into_temporary(tk_generator *g, const tk_ast *node) {
    uint32_t copy = tk_alloc_register(g, node->type);
    tk_gen_into(g, node, copy, true);
    return copy;
}

static tk_local_info *record_loop_variable(tk_generator *g, const tk_symbol *symbol) {
    return tk_record_local(g, TK_LOCAL_LOOP_VARIABLE, symbol->name, symbol->type, symbol->slot);
}

/* The bounds and the step are evaluated once, before the counter is set, since they may read it. */
static void gen_for(tk_generator *g, const tk_ast *node) {
    tk_loop_context loop = {.node = node};
    bool counts_up = node->step->kind == TK_AST_LITERAL && node->step->value == 1;
    bool sets_at_once = node->declares_counter || node->from->kind == TK_AST_LITERAL;
    tk_local_info *declared = NULL;
    if (node->declares_counter) {
        node->symbol->slot = tk_alloc_words(g, 1);
        tk_gen_into(g, node->from, node->symbol->slot, true);
        declared = record_loop_variable(g, node->symbol);
    }
    tk_register_mark mark = tk_mark_registers(g);
    uint32_t counter = node->symbol->slot;
    uint32_t first = sets_at_once ? counter : gen_into_temporary(g, node->from);
    uint32_t last = gen_into_temporary(g, node->to);
    uint32_t step = counts_up ? 0 : gen_into_temporary(g, node->step);
    if (sets_at_once && !node->declares_counter) {
        tk_gen_into(g, node->from, counter, true);
    }
    tk_gen_move(g, node->symbol->type, counter, first);
    if (counts_up) {
        TK_EMIT(g, node, TK_OP_IF_LT, last, counter);
    } else {
        TK_EMIT(g, node, TK_OP_FOR_PREP, counter, last, step);
    }
    tk_add_pending_jump(g, &loop.exits);
    uint32_t top = g->routine.code.size;
    if (declared) {
        declared->start = top;
    }
    (void)tk_record_local(g, TK_LOCAL_LIMIT, "", node->to->type, last);
    if (!counts_up) {
        (void)tk_record_local(g, TK_LOCAL_STEP, "", node->step->type, step);
    }
    uint32_t cost = gen_loop_body(g, &loop);
    if (counts_up) {
        TK_EMIT(g, node, TK_OP_FOR_NEXT, counter, last, cost, top);
    } else {
        TK_EMIT(g, node, TK_OP_FOR_NEXT_STEP, counter, last, step, cost, top);
    }
    tk_patch_jumps(g, loop.exits);
    tk_free_registers(g, mark);
}

/* The length is read in each iteration, since the body may change it. The word after the index is
 * scratch. A map's index is a serial number. */
static void gen_next_item(tk_generator *g, const tk_ast *node, const uint32_t *item_array_index,
                          tk_jump_list **exits) {
    uint32_t array = item_array_index[1];
    uint32_t index = item_array_index[2];
    if (node->array->type->key) {
        TK_EMIT(g, node, TK_OP_MAP_NEXT, array, index, index + 1);
        tk_emit_uint(g, item_array_index[0], 1);
        TK_EMIT(g, node, TK_OP_IF_EQ_I, index + 1, 0);
        tk_add_pending_jump(g, exits);
        return;
    }
    TK_EMIT(g, node, TK_OP_LENGTH, index + 1, array);
    TK_EMIT(g, node, TK_OP_IF_LE, index + 1, index);
    tk_add_pending_jump(g, exits);
    tk_gen_element(g, node, node->symbol->type, false, item_array_index);
    TK_EMIT(g, node, TK_OP_ADD_I, index, index, 1);
}

static void gen_for_each(tk_generator *g, const tk_ast *node) {
    tk_loop_context loop = {.node = node};
    uint32_t array = tk_gen_operand(g, node->array);
    uint32_t index = tk_alloc_words(g, 2);
    uint32_t operands[] = {tk_alloc_register(g, node->symbol->type), array, index};
    node->symbol->slot = operands[0];
    tk_gen_number(g, index, 0);
    uint32_t top = g->routine.code.size;
    gen_next_item(g, node, operands, &loop.exits);
    (void)record_loop_variable(g, node->symbol);
    (void)tk_record_local(g, TK_LOCAL_ARRAY, "", node->array->type, array);
    (void)tk_record_local(g, TK_LOCAL_INDEX, "", g->program->checker->basic[TK_TY_LONG], index);
    uint32_t cost = gen_loop_body(g, &loop);
    TK_EMIT(g, node, TK_OP_LOOP, cost, top);
    tk_patch_jumps(g, loop.exits);
}

/* Ends each cutscene that the jump leaves. */
static void gen_exit(tk_generator *g, const tk_ast *node) {
    tk_loop_context *loop = g->loop;
    while (loop->node != node->loop) {
        loop = loop->outer;
        TK_ASSERT(loop != NULL);
    }
    for (uint32_t i = loop->cutscenes; i < g->cutscenes; i++) {
        TK_EMIT(g, node, TK_OP_RUN_DEFERRED, 0);
    }
    gen_jump(g, node->is_continue ? &loop->continues : &loop->exits);
}

void tk_gen_return(tk_generator *g, const tk_ast *value) {
    if (g->result->kind == TK_TY_VOID) {
        TK_EMIT(g, NULL, TK_OP_RETURN, 0);
        return;
    }
    uint32_t result = value ? tk_gen_operand(g, value) : tk_alloc_register(g, g->result);
    if (!value) {
        tk_gen_zero(g, g->result, result);
    }
    TK_EMIT(g, NULL,
            tk_is_ref_type(g->result)     ? TK_OP_RETURN_REF
            : tk_width_of(g->result) == 2 ? TK_OP_RETURN_PAIR
                                          : TK_OP_RETURN_WORD,
            result);
}

static void gen_print(tk_generator *g, const tk_ast *node) {
    tk_type *string = g->program->checker->basic[TK_TY_STRING];
    uint32_t line = tk_alloc_register(g, string);
    if (!node->list) {
        tk_gen_zero(g, string, line);
    }
    TK_EACH_ITEM(item, node->list) {
        if (item == node->list) {
            tk_gen_into(g, item, line, true);
            tk_record_blank(g, string, line, 0);
            tk_record_item(g, item);
            continue;
        }
        tk_register_mark mark = tk_mark_registers(g);
        uint32_t part = tk_alloc_register(g, string);
        TK_EMIT(g, NULL, TK_OP_LOAD_STRING, part, tk_add_data(g->program, " ", 1));
        TK_EMIT(g, NULL, TK_OP_CONCAT, line, line, part);
        tk_gen_into(g, item, part, true);
        TK_EMIT(g, NULL, TK_OP_CONCAT, line, line, part);
        tk_free_registers(g, mark);
        tk_record_item(g, item);
    }
    TK_EMIT(g, NULL, TK_OP_PRINT, line);
}

static void gen_cutscene(tk_generator *g, const tk_ast *node) {
    tk_register_mark mark = tk_mark_registers(g);
    tk_gen_defer(g, node->end_call, true);
    tk_free_registers(g, mark);
    g->cutscenes++;
    tk_begin_body(g);
    tk_gen_block(g, node->body);
    g->cutscenes--;
    TK_EMIT(g, node, TK_OP_RUN_DEFERRED, 0);
}

static void gen_abort(tk_generator *g, const tk_ast *node) {
    uint32_t code = node->operand ? tk_gen_operand(g, node->operand) : tk_alloc_words(g, 1);
    if (!node->operand) {
        tk_gen_number(g, code, 0);
    }
    TK_EMIT(g, node, TK_OP_ABORT, code);
}

void tk_gen_non_declaring_statement(tk_generator *g, const tk_ast *node) {
    switch (node->kind) {
    case TK_AST_CONST:
        break;
    case TK_AST_REDIM:
        if (node->array->type->key) {
            tk_gen_map_removal(g, node);
        } else {
            gen_resize(g, node, tk_gen_operand(g, node->array));
        }
        break;
    case TK_AST_SORT:
        tk_gen_sort(g, node);
        break;
    case TK_AST_INSERT:
        gen_insert(g, node);
        break;
    case TK_AST_REMOVE:
        (node->array->type->key ? tk_gen_map_removal : gen_remove)(g, node);
        break;
    case TK_AST_ASSIGN:
        tk_gen_store(g, node->target, node->source);
        break;
    case TK_AST_CONDITIONAL:
        gen_conditional(g, node);
        break;
    case TK_AST_LOOP:
        gen_loop(g, node);
        break;
    case TK_AST_FOR_EACH:
        gen_for_each(g, node);
        break;
    case TK_AST_EXIT:
        gen_exit(g, node);
        break;
    case TK_AST_RETURN:
        tk_gen_return(g, node->operand);
        break;
    case TK_AST_ABORT:
        gen_abort(g, node);
        break;
    case TK_AST_PRINT:
        gen_print(g, node);
        break;
    case TK_AST_END_TASK:
        TK_EMIT(g, node, node->token == TK_TOKEN_KILL ? TK_OP_KILL : TK_OP_DISMISS,
                tk_gen_operand(g, node->operand));
        break;
    case TK_AST_DEFER:
        tk_gen_defer(g, node->operand, false);
        break;
    case TK_AST_JUMP:
        tk_gen_jump(g, node->operand);
        break;
    case TK_AST_CUTSCENE:
        gen_cutscene(g, node);
        break;
    default:
        tk_gen_call_or_wait(g, node, TK_NO_TARGET);
    }
}

void tk_gen_statement(tk_generator *g, const tk_ast *node) {
    g->at = node->at;
    g->cursor.temporaries = NULL;
    tk_begin_statement(g, node);
    if (node->kind == TK_AST_DIM) {
        gen_dim(g, node);
    } else if (node->kind == TK_AST_FOR) {
        gen_for(g, node);
    } else {
        tk_register_mark mark = tk_mark_registers(g);
        tk_gen_non_declaring_statement(g, node);
        tk_free_registers(g, mark);
    }
    tk_end_statement(g);
}

void tk_gen_block(tk_generator *g, const tk_ast *statements) {
    tk_register_mark mark = tk_mark_registers(g);
    for (const tk_ast *node = statements; node; node = node->next) {
        tk_gen_statement(g, node);
    }
    tk_free_registers(g, mark);
}
