/* Generates calls, waits, starts and defers. A task or a deferred call can begin only in a script
 * routine. Anything else, such as a host function or a delay, is wrapped in a thunk: a small hidden
 * routine that takes the evaluated arguments as its parameters. */
#include "generator.h"

/* A call whose arguments have been evaluated into registers. */
typedef struct prepared_call {
    const tk_ast *node;
    uint8_t registers[TK_MAX_ARGUMENTS]; /* each argument's first register */
    uint32_t state; /* for a host's wait that has begun, the first of its TK_WAIT_WORDS registers */
} prepared_call;

static bool is_script_call(const tk_ast *node) {
    return node->kind == TK_AST_CALL && !node->callee->import_kind;
}

static bool is_host_wait(const tk_ast *node) {
    return tk_is_waiting_call(node) && node->callee->import_kind;
}

static prepared_call evaluate_arguments(tk_generator *g, const tk_ast *node) {
    prepared_call call = {.node = node};
    uint32_t count = 0;
    TK_EACH_ITEM(argument, node->list) {
        TK_ASSERT(count < TK_MAX_ARGUMENTS);
        call.registers[count++] = (uint8_t)tk_gen_operand(g, argument);
    }
    return call;
}

static void emit_host_arguments(tk_generator *g, const prepared_call *call) {
    for (uint32_t i = 0; i < tk_count_items(call->node->list); i++) {
        tk_emit_uint(g, call->registers[i], 1);
    }
}

/* Emits a `c` operand: the routine, all word arguments, all reference arguments, and the result's
 * register. The thunk of a host's wait takes the wait's state in place of the arguments. */
static void emit_script_call(tk_generator *g, const prepared_call *call, uint32_t routine,
                             uint32_t target) {
    tk_emit_uint(g, routine, 2);
    for (uint32_t i = 0; i < TK_WAIT_WORDS && is_host_wait(call->node); i++) {
        tk_emit_uint(g, call->state + i, 1);
    }
    for (int refs = 0; refs < 2 && !is_host_wait(call->node); refs++) {
        const uint8_t *first = call->registers;
        TK_EACH_ITEM(argument, call->node->list) {
            for (uint32_t i = 0; i < tk_width_of(argument->type); i++) {
                if (tk_is_ref_type(argument->type) == refs) {
                    tk_emit_uint(g, *first + i, 1);
                }
            }
            first++;
        }
    }
    tk_emit_uint(g, target, 1);
}

static void begin_host_wait(tk_generator *g, prepared_call *call) {
    if (is_host_wait(call->node)) {
        call->state = tk_alloc_words(g, TK_WAIT_WORDS);
        TK_EMIT(g, call->node, TK_OP_BEGIN_WAIT, tk_add_import(g->program, call->node),
                call->state);
        emit_host_arguments(g, call);
    }
}

static uint32_t result_register(tk_generator *g, const tk_ast *node, uint32_t target) {
    return tk_has_type_kind(node, TK_TY_VOID) ? 0
           : target == TK_NO_TARGET           ? tk_alloc_register(g, node->type)
                                              : target;
}

/* Returns the result's register. */
static uint32_t resume_host_wait(tk_generator *g, const tk_ast *node, uint32_t state,
                                 uint32_t target) {
    TK_EMIT(g, node, TK_OP_RESUME_WAIT, tk_add_import(g->program, node), state);
    uint32_t result = result_register(g, node, target);
    tk_emit_uint(g, result, 1);
    return result;
}

static void gen_call(tk_generator *g, const tk_ast *node, uint32_t target) {
    TK_ASSERT(node->kind == TK_AST_CALL);
    tk_register_mark mark = tk_mark_registers(g);
    prepared_call call = evaluate_arguments(g, node);
    if (is_host_wait(node)) {
        begin_host_wait(g, &call);
        target = resume_host_wait(g, node, call.state, target);
    } else if (is_script_call(node)) {
        TK_EMIT(g, node, node->callee->waits ? TK_OP_WAIT_CALL : TK_OP_CALL, 0);
        target = result_register(g, node, target);
        emit_script_call(g, &call, node->callee->index, target);
    } else {
        TK_EMIT(g, node, TK_OP_CALL_HOST, tk_add_import(g->program, node));
        tk_emit_uint(g, result_register(g, node, target), 1);
        emit_host_arguments(g, &call);
    }
    if (node->callee->waits) {
        tk_record_wait(g, mark.temporaries, node->type, target);
    }
    tk_free_registers(g, mark);
}

static void gen_value_call(tk_generator *g, const tk_ast *node) {
    tk_temporary *pending = g->cursor.temporaries;
    TK_EMIT(g, node, node->waits ? TK_OP_WAIT_VALUE : TK_OP_CALL_VALUE,
            tk_gen_operand(g, node->list));
    if (node->waits) {
        tk_record_wait(g, pending, NULL, 0);
    }
}

static void gen_delay(tk_generator *g, const tk_ast *node) {
    const tk_ast *amount = node->list;
    tk_temporary *pending = g->cursor.temporaries;
    if (!node->counts_frames) {
        TK_EMIT(g, node, TK_OP_SLEEP, tk_gen_operand(g, amount));
    } else if (amount->kind == TK_AST_LITERAL && amount->value == 1) {
        TK_EMIT(g, node, TK_OP_FRAME, 0);
    } else {
        uint32_t left = tk_alloc_words(g, 1);
        tk_gen_into(g, amount, left, true);
        TK_EMIT(g, node, TK_OP_FRAMES, left);
        TK_EMIT(g, node, TK_OP_MORE_FRAMES, left);
    }
    tk_record_wait(g, pending, NULL, 0);
}

static void gen_join(tk_generator *g, const tk_ast *node, uint32_t target) {
    bool is_signal = node->list->type == g->program->checker->signal;
    bool gives_value = is_signal && target != TK_NO_TARGET;
    tk_temporary *pending = g->cursor.temporaries;
    TK_EMIT(g, node, is_signal ? TK_OP_AWAIT : TK_OP_JOIN, tk_gen_operand(g, node->list));
    tk_record_wait(g, pending, gives_value ? node->type : NULL, target);
    TK_EMIT(g, node, TK_OP_SET_WAIT_ERR, 0);
    if (gives_value) {
        TK_EMIT(g, node, TK_OP_SIGNAL_VALUE, target);
    }
}

/* Gives the thunk a parameter for each argument, and returns a copy of `node` that uses those. */
static tk_ast with_parameters(tk_generator *g, const tk_ast *node) {
    tk_ast copy = *node;
    tk_ast **end = &copy.list;
    unsigned count = 0;
    TK_EACH_ITEM(argument, node->list) {
        tk_ast *variable = *end = tk_new_node(g->c, TK_AST_VARIABLE, argument->at);
        variable->type = argument->type;
        variable->symbol = tk_arena_alloc(g->c, sizeof *variable->symbol);
        variable->symbol->kind = TK_SYMBOL_LOCAL;
        variable->symbol->slot = tk_add_parameter(g, argument->type);
        (void)tk_record_local(g, TK_LOCAL_VARIABLE, tk_arena_format(g->c, "%u", ++count),
                              argument->type, variable->symbol->slot);
        end = &variable->next;
    }
    return copy;
}

/* A thunk's name in the symbols. Thunks with the same key have the same code. */
static const char *thunk_key(tk_compilation *c, const tk_ast *node, const char *name) {
    char signature[TK_MAX_SIGNATURE + 1] = "";
    if (node->kind == TK_AST_CALL) {
        (void)tk_write_signature(node->callee->import_kind, node->callee->definition->declaration,
                                 0, signature);
        name = node->gives_pick ? "pick " : "call ";
    } else if (node->kind == TK_AST_DELAY && node->counts_frames) {
        name = "frames";
    }
    const char *key = tk_arena_format(c, " %s%s", name, signature);
    TK_EACH_ITEM(argument, is_host_wait(node) ? NULL : node->list) {
        key = tk_arena_format(c, "%s %s", key, argument->type->name);
    }
    return key;
}

static void gen_thunk_body(tk_generator *g, const tk_ast *node) {
    if (is_host_wait(node)) {
        for (uint32_t i = 0; i < TK_WAIT_WORDS; i++) {
            (void)tk_add_parameter(g, g->program->checker->basic[TK_TY_LONG]);
        }
        uint32_t result = resume_host_wait(g, node, 0, TK_NO_TARGET);
        tk_record_wait(g, NULL, node->type, result);
        if (node->gives_pick) { /* a member's code is all that its race passes on; see PICKED */
            TK_EMIT(g, node, TK_OP_ABORT_ON_ERR, 0);
            TK_EMIT(g, node, TK_OP_ADD_I, result, result, 1);
            TK_EMIT(g, node, TK_OP_ABORT, result);
        }
    } else {
        tk_ast copy = with_parameters(g, node);
        tk_gen_non_declaring_statement(g, &copy);
    }
}

/* Returns the index of the script routine that `node` calls, or of a new thunk that does `node`. */
static uint32_t routine_or_thunk_for(tk_generator *outer, const tk_ast *node) {
    if (is_script_call(node)) {
        return node->callee->index;
    }
    const tk_checker *k = outer->program->checker;
    bool joins = node->kind == TK_AST_JOIN || (node->kind == TK_AST_CALL_VALUE && node->waits);
    const char *name = node->kind == TK_AST_CALL         ? node->callee->definition->text
                       : joins                           ? "wait"
                       : node->kind == TK_AST_CALL_VALUE ? "call"
                       : node->kind == TK_AST_DELAY      ? "delay"
                                                         : "print";
    bool can_abort = is_host_wait(node) || joins;
    bool waits = can_abort || node->kind == TK_AST_DELAY;
    uint32_t index = tk_reserve_routine(outer->program);
    tk_generator g;
    tk_begin_routine(&g, outer->program, name, node->at, k->basic[TK_TY_VOID]);
    tk_begin_info(&g, NULL, thunk_key(g.c, node, name));
    tk_begin_statement(&g, node);
    gen_thunk_body(&g, node);
    if (can_abort) {
        TK_EMIT(&g, node, TK_OP_ABORT_ON_ERR, 0);
    }
    tk_end_statement(&g);
    tk_end_routine(&g, index, TK_ROUTINE_HIDDEN | (waits ? TK_ROUTINE_WAITS : 0));
    return index;
}

static void gen_start(tk_generator *g, const tk_ast *node, uint32_t target) {
    prepared_call call = evaluate_arguments(g, node->operand);
    uint32_t group = node->group ? tk_gen_operand(g, node->group) : 0;
    begin_host_wait(g, &call);
    bool by_value = node->operand->kind == TK_AST_CALL_VALUE;
    TK_EMIT(g, node, TK_OP_START,
            (by_value ? TK_START_BY_VALUE : 0U) | (node->is_joinable ? TK_START_JOINABLE : 0U) |
                (node->group ? TK_START_IN_GROUP : 0U));
    tk_emit_uint(g, group, 1);
    target = node->is_joinable ? target : 0;
    if (by_value) {
        tk_emit_uint(g, call.registers[0], 1);
        tk_emit_uint(g, target, 1);
    } else {
        emit_script_call(g, &call, routine_or_thunk_for(g, node->operand), target);
    }
}

/* All arguments are evaluated before any wait begins, so an error in one leaves no wait begun. */
static void gen_wait_group(tk_generator *g, const tk_ast *node, uint32_t target) {
    prepared_call calls[TK_MAX_MEMBERS];
    tk_temporary *pending = g->cursor.temporaries;
    uint32_t count = 0;
    TK_EACH_ITEM(member, node->list) {
        TK_ASSERT(count < TK_MAX_MEMBERS);
        calls[count++] = evaluate_arguments(g, member);
    }
    for (uint32_t i = 0; i < count; i++) {
        begin_host_wait(g, &calls[i]);
    }
    TK_EMIT(g, node, TK_OP_WAIT_GROUP, node->token == TK_TOKEN_RACE, count);
    for (uint32_t i = 0; i < count; i++) {
        emit_script_call(g, &calls[i], routine_or_thunk_for(g, calls[i].node), 0);
    }
    tk_record_wait(g, pending, node->type, target);
    TK_EMIT(g, node, TK_OP_SET_WAIT_ERR, 0);
    if (node->gives_winner) {
        TK_EMIT(g, node, TK_OP_WINNER, target);
    }
}

void tk_gen_defer(tk_generator *g, const tk_ast *call, bool ends_block) {
    if (tk_count_items(call->list) > TK_MAX_ARGUMENTS) {
        tk_error(g->c, call->at, TK_D_TOO_MANY, TK_MAX_ARGUMENTS, "values in a deferred print",
                 "join some with &");
        tk_abort_compilation(g->c);
    }
    prepared_call ready = evaluate_arguments(g, call);
    TK_EMIT(g, call, TK_OP_DEFER, ends_block);
    emit_script_call(g, &ready, routine_or_thunk_for(g, call), 0);
}

/* A task's first frame cannot be replaced by a larger one. At a jump it turns into this routine,
 * which has no registers, and stands just after its call. */
static uint32_t jump_root(tk_program_builder *program, tk_position at) {
    if (!program->jump_root) {
        tk_generator g;
        program->jump_root = tk_reserve_routine(program);
        tk_begin_routine(&g, program, "jump", at, program->checker->basic[TK_TY_VOID]);
        tk_begin_info(&g, NULL, TK_JUMP_ROOT_NAME);
        TK_EMIT(&g, NULL, TK_OP_WAIT_CALL, 0);
        tk_emit_uint(&g, program->jump_root, 3);
        TK_EMIT(&g, NULL, TK_OP_ABORT_ON_ERR, 0);
        tk_end_routine(&g, program->jump_root, TK_ROUTINE_HIDDEN | TK_ROUTINE_WAITS);
    }
    return program->jump_root;
}

void tk_gen_jump(tk_generator *g, const tk_ast *call) {
    prepared_call ready = evaluate_arguments(g, call);
    TK_EMIT(g, call, TK_OP_TAIL_CALL, jump_root(g->program, call->at));
    emit_script_call(g, &ready, call->callee->index, 0);
}

void tk_gen_call_or_wait(tk_generator *g, const tk_ast *node, uint32_t target) {
    switch (node->kind) {
    case TK_AST_WAIT:
        if (target != TK_NO_TARGET) {
            tk_gen_zero(g, node->type, target); /* the result if the wait is aborted */
            tk_record_blank(g, node->type, target, 0);
        }
        tk_gen_call_or_wait(g, node->operand, target);
        if (node->propagates_abort) {
            TK_EMIT(g, node, TK_OP_ABORT_ON_ERR, 0);
        }
        break;
    case TK_AST_START:
        gen_start(g, node, target);
        break;
    case TK_AST_WAIT_GROUP:
        gen_wait_group(g, node, target);
        break;
    case TK_AST_DELAY:
        gen_delay(g, node);
        break;
    case TK_AST_CALL_VALUE:
        gen_value_call(g, node);
        break;
    case TK_AST_JOIN:
        gen_join(g, node, target);
        break;
    default:
        gen_call(g, node, target);
    }
}
