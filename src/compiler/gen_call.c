/* Calls, waits and starts. A task or a deferred call can only begin in a script's routine, so for
 * anything else a small hidden routine is made, with the evaluated arguments as its parameters. */
#include "generator.h"

/* A call whose arguments are in registers. */
typedef struct ready_call {
    const tk_syntax *node;
    uint8_t registers[TK_MAX_ARGUMENTS];
    uint32_t state; /* of a host's wait that has begun */
} ready_call;

static bool is_script_call(const tk_syntax *node) {
    return node->form == TK_FORM_CALL && !node->callee->letter;
}

static bool is_host_wait(const tk_syntax *node) {
    return tk_is_waiting_call(node) && node->callee->letter;
}

static ready_call evaluate_arguments(tk_generator *g, const tk_syntax *node) {
    ready_call call = {.node = node};
    uint32_t count = 0;
    TK_EACH_ITEM(argument, node->list) {
        call.registers[count++] = (uint8_t)tk_gen_operand(g, argument);
    }
    return call;
}

static void emit_host_arguments(tk_generator *g, const ready_call *call) {
    for (uint32_t i = 0; i < tk_count_items(call->node->list); i++) {
        tk_emit_code(g, call->registers[i], 1);
    }
}

/* All the words, then all the references. */
static void emit_script_call(tk_generator *g, const ready_call *call, uint32_t routine,
                             uint32_t target) {
    tk_emit_code(g, routine, 2);
    for (uint32_t i = 0; i < TK_WAIT_WORDS && is_host_wait(call->node); i++) {
        tk_emit_code(g, call->state + i, 1);
    }
    for (int refs = 0; refs < 2 && !is_host_wait(call->node); refs++) {
        const uint8_t *first = call->registers;
        TK_EACH_ITEM(argument, call->node->list) {
            for (uint32_t i = 0; i < tk_width_of(argument->type); i++) {
                if (tk_is_ref_type(argument->type) == refs) {
                    tk_emit_code(g, *first + i, 1);
                }
            }
            first++;
        }
    }
    tk_emit_code(g, target, 1);
}

static void begin_host_wait(tk_generator *g, ready_call *call) {
    if (is_host_wait(call->node)) {
        call->state = tk_take_words(g, TK_WAIT_WORDS);
        TK_EMIT(g, call->node, TK_OP_BEGIN, tk_add_import(g->assembly, call->node), call->state);
        emit_host_arguments(g, call);
    }
}

static uint32_t place_for_result(tk_generator *g, const tk_syntax *node, uint32_t target) {
    return tk_has_sort(node, TK_SORT_VOID) ? 0
           : target == TK_NO_TARGET        ? tk_take_register(g, node->type)
                                           : target;
}

static void resume_host_wait(tk_generator *g, const tk_syntax *node, uint32_t state,
                             uint32_t target) {
    TK_EMIT(g, node, TK_OP_RESUME, tk_add_import(g->assembly, node), state);
    tk_emit_code(g, place_for_result(g, node, target), 1);
}

static void gen_call(tk_generator *g, const tk_syntax *node, uint32_t target) {
    tk_register_mark mark = tk_mark_registers(g);
    ready_call call = evaluate_arguments(g, node);
    if (is_host_wait(node)) {
        begin_host_wait(g, &call);
        resume_host_wait(g, node, call.state, target);
    } else if (is_script_call(node)) {
        TK_EMIT(g, node, node->callee->waits ? TK_OP_WAIT_CALL : TK_OP_CALL, 0);
        emit_script_call(g, &call, node->callee->index, place_for_result(g, node, target));
    } else {
        TK_EMIT(g, node, TK_OP_HOST, tk_add_import(g->assembly, node));
        tk_emit_code(g, place_for_result(g, node, target), 1);
        emit_host_arguments(g, &call);
    }
    tk_free_registers(g, mark);
}

static void gen_delay(tk_generator *g, const tk_syntax *node) {
    const tk_syntax *amount = node->list;
    if (!node->flag) {
        TK_EMIT(g, node, TK_OP_SLEEP, tk_gen_operand(g, amount));
    } else if (amount->form == TK_FORM_LITERAL && amount->value == 1) {
        TK_EMIT(g, node, TK_OP_FRAME, 0);
    } else {
        uint32_t left = tk_take_words(g, 1);
        tk_gen_into(g, amount, left, true);
        TK_EMIT(g, node, TK_OP_FRAMES, left);
        TK_EMIT(g, node, TK_OP_MORE_FRAMES, left);
    }
}

static void gen_join(tk_generator *g, const tk_syntax *node, uint32_t target) {
    bool is_signal = node->list->type == g->assembly->k->signal;
    TK_EMIT(g, node, is_signal ? TK_OP_AWAIT : TK_OP_JOIN, tk_gen_operand(g, node->list));
    TK_EMIT(g, node, TK_OP_WOKE, 0);
    if (is_signal && target != TK_NO_TARGET) {
        TK_EMIT(g, node, TK_OP_SIGNAL_VALUE, target);
    }
}

/* A copy of the action whose arguments are the routine's parameters. */
static tk_syntax with_parameters(tk_generator *g, const tk_syntax *node) {
    tk_syntax copy = *node;
    tk_syntax **end = &copy.list;
    TK_EACH_ITEM(argument, node->list) {
        tk_syntax *variable = *end = tk_new_syntax(g->c, TK_FORM_VARIABLE, argument->at);
        variable->type = argument->type;
        variable->symbol = tk_arena_take(g->c, sizeof *variable->symbol);
        variable->symbol->role = TK_ROLE_LOCAL;
        variable->symbol->slot = tk_add_parameter(g, argument->type);
        end = &variable->next;
    }
    return copy;
}

static uint32_t routine_that_does(tk_generator *outer, const tk_syntax *node) {
    if (is_script_call(node)) {
        return node->callee->index;
    }
    const tk_checker *k = outer->assembly->k;
    const char *name = node->form == TK_FORM_CALL    ? node->callee->definition->text
                       : node->form == TK_FORM_JOIN  ? "wait"
                       : node->form == TK_FORM_DELAY ? "delay"
                                                     : "print";
    bool can_abort = is_host_wait(node) || node->form == TK_FORM_JOIN;
    bool waits = can_abort || node->form == TK_FORM_DELAY;
    uint32_t index = tk_reserve_routine(outer->assembly);
    tk_generator g;
    tk_begin_routine(&g, outer->assembly, name, node->at, k->basic[TK_SORT_VOID]);
    if (is_host_wait(node)) {
        for (uint32_t i = 0; i < TK_WAIT_WORDS; i++) {
            (void)tk_add_parameter(&g, k->basic[TK_SORT_LONG]);
        }
        resume_host_wait(&g, node, 0, TK_NO_TARGET);
    } else {
        tk_syntax copy = with_parameters(&g, node);
        tk_gen_statement(&g, &copy);
    }
    if (can_abort) {
        TK_EMIT(&g, node, TK_OP_CHECK, 0);
    }
    tk_end_routine(&g, index, TK_ROUTINE_HIDDEN | (waits ? TK_ROUTINE_WAITS : 0));
    return index;
}

static void gen_start(tk_generator *g, const tk_syntax *node, uint32_t target) {
    ready_call call = evaluate_arguments(g, node->a);
    uint32_t group = node->b ? tk_gen_operand(g, node->b) : 0;
    begin_host_wait(g, &call);
    TK_EMIT(g, node, TK_OP_START,
            (node->flag ? TK_START_JOINABLE : 0U) | (node->b ? TK_START_IN_GROUP : 0U));
    tk_emit_code(g, group, 1);
    emit_script_call(g, &call, routine_that_does(g, node->a), node->flag ? target : 0);
}

/* No wait begins until every argument is known, so an error in one leaves none under way. */
static void gen_gather(tk_generator *g, const tk_syntax *node, uint32_t target) {
    ready_call calls[TK_MAX_MEMBERS];
    uint32_t count = 0;
    TK_EACH_ITEM(member, node->list) {
        calls[count++] = evaluate_arguments(g, member);
    }
    for (uint32_t i = 0; i < count; i++) {
        begin_host_wait(g, &calls[i]);
    }
    TK_EMIT(g, node, TK_OP_GATHER, node->word == TK_WORD_RACE, count);
    for (uint32_t i = 0; i < count; i++) {
        emit_script_call(g, &calls[i], routine_that_does(g, calls[i].node), 0);
    }
    TK_EMIT(g, node, TK_OP_WOKE, 0);
    if (node->flag) {
        TK_EMIT(g, node, TK_OP_WINNER, target);
    }
}

void tk_gen_defer(tk_generator *g, const tk_syntax *call, bool ends_block) {
    if (tk_count_items(call->list) > TK_MAX_ARGUMENTS) {
        tk_error(g->c, call->at, TK_D_TOO_MANY, TK_MAX_ARGUMENTS, "values in a deferred print",
                 "join some with &");
        tk_give_up(g->c);
    }
    ready_call ready = evaluate_arguments(g, call);
    TK_EMIT(g, call, TK_OP_DEFER, ends_block);
    emit_script_call(g, &ready, routine_that_does(g, call), 0);
}

void tk_gen_action(tk_generator *g, const tk_syntax *node, uint32_t target) {
    switch (node->form) {
    case TK_FORM_WAIT:
        if (target != TK_NO_TARGET) {
            tk_gen_zero(g, node->type, target); /* what it gives if it aborts */
        }
        tk_gen_action(g, node->a, target);
        if (node->flag) {
            TK_EMIT(g, node, TK_OP_CHECK, 0);
        }
        break;
    case TK_FORM_START:
        gen_start(g, node, target);
        break;
    case TK_FORM_GATHER:
        gen_gather(g, node, target);
        break;
    case TK_FORM_DELAY:
        gen_delay(g, node);
        break;
    case TK_FORM_JOIN:
        gen_join(g, node, target);
        break;
    default:
        gen_call(g, node, target);
    }
}
