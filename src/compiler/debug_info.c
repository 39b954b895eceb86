/* Records a routine's statements, locals and waits as its code is generated. */
#include "generator.h"

void tk_begin_info(tk_generator *g, const tk_ast *definition, const char *key) {
    tk_routine_info *info = &g->routine.info;
    *info = (tk_routine_info){.definition = definition, .key = key};
    g->cursor = (tk_info_cursor){.next_mark = definition ? definition->marks : NULL,
                                 .statements_end = &info->statements,
                                 .locals_end = &info->locals,
                                 .waits_end = &info->waits,
                                 .can_wait = definition && definition->waits};
}

void tk_begin_statement(tk_generator *g, const tk_ast *node) {
    tk_info_cursor *cursor = &g->cursor;
    tk_statement_info *statement = tk_arena_alloc(g->c, sizeof *statement);
    statement->node = node;
    statement->parent = cursor->statement;
    statement->index = g->routine.info.statement_count++;
    statement->start = statement->restart = g->routine.code.size;
    if (g->routine.info.definition) {
        tk_add_line_entry(g, node->at);
    }
    if (cursor->next_mark && cursor->next_mark->marked == node) {
        statement->mark = cursor->next_mark;
        cursor->next_mark = cursor->next_mark->next;
    }
    if (cursor->can_wait) {
        statement->hashes = tk_hash_statement(g->program->callees, node);
    }
    cursor->last_statement = cursor->statements_end;
    cursor->statement = *cursor->statements_end = statement;
    cursor->statements_end = &statement->next;
}

void tk_begin_body(tk_generator *g) {
    g->cursor.statement->body = g->routine.code.size;
    g->cursor.temporaries = NULL;
}

void tk_end_statement(tk_generator *g) {
    tk_info_cursor *cursor = &g->cursor;
    tk_statement_info *statement = cursor->statement;
    statement->end = g->routine.code.size;
    cursor->statement = statement->parent;
    if (statement->end == statement->start &&
        tk_statement_kind_of(statement->node) == TK_STATEMENT_SIMPLE) {
        TK_ASSERT(*cursor->last_statement == statement);
        cursor->statements_end = cursor->last_statement;
        *cursor->statements_end = NULL;
        g->routine.info.statement_count--;
    }
}

tk_local_info *tk_record_local(tk_generator *g, tk_local_role role, const char *name,
                               const tk_type *type, uint32_t slot) {
    tk_info_cursor *cursor = &g->cursor;
    tk_local_info *local = tk_arena_alloc(g->c, sizeof *local);
    *local = (tk_local_info){.name = name,
                             .type = type,
                             .statement = cursor->statement,
                             .role = role,
                             .slot = slot,
                             .start = g->routine.code.size,
                             .outer = cursor->live_locals};
    cursor->live_locals = *cursor->locals_end = local;
    cursor->locals_end = &local->next;
    g->routine.info.local_count++;
    return local;
}

void tk_record_variable(tk_generator *g, const tk_ast *dim) {
    const tk_symbol *symbol = dim->symbol;
    tk_record_local(g, TK_LOCAL_VARIABLE, symbol->name, symbol->type, symbol->slot)->dim = dim;
}

void tk_end_locals(tk_generator *g, const tk_local_info *kept) {
    for (tk_info_cursor *cursor = &g->cursor; cursor->live_locals != kept;
         cursor->live_locals = cursor->live_locals->outer) {
        cursor->live_locals->end = g->routine.code.size;
    }
}

static bool is_top_temporary(const tk_temporary *top, const tk_type *type, uint32_t slot) {
    return top && top->slot == slot && tk_is_ref_type(top->type) == tk_is_ref_type(type);
}

static void push_temporary(tk_generator *g, tk_temporary temporary) {
    tk_temporary *top = g->cursor.temporaries;
    temporary.below = is_top_temporary(top, temporary.type, temporary.slot) ? top->below : top;
    g->cursor.temporaries = tk_arena_alloc(g->c, sizeof temporary);
    *g->cursor.temporaries = temporary;
}

void tk_record_value(tk_generator *g, const tk_ast *node, uint32_t slot) {
    if (g->cursor.can_wait) {
        push_temporary(g, (tk_temporary){.type = node->type, .value = node, .slot = slot});
    }
}

void tk_record_blank(tk_generator *g, const tk_type *type, uint32_t slot, uint32_t length) {
    if (g->cursor.can_wait) {
        push_temporary(g, (tk_temporary){.type = type, .slot = slot, .value_hash = length});
    }
}

void tk_record_item(tk_generator *g, const tk_ast *item) {
    if (g->cursor.can_wait && item->next) {
        const tk_temporary *top = g->cursor.temporaries;
        TK_ASSERT(!top->value);
        uint32_t hash = tk_mix_hash(top->value_hash, tk_hash_value(g->program->callees, item));
        push_temporary(g, (tk_temporary){.type = top->type, .slot = top->slot, .value_hash = hash});
    }
}

/* The two rolls in `Roll() + (Roll() + wait F())` are different values, so each hash includes how
 * many like it lie below. The registers bound the recursion. */
static void hash_temporaries(const tk_generator *g, tk_temporary *top) {
    if (!top || top->has_hash) {
        return;
    }
    uint32_t twins = 0;
    hash_temporaries(g, top->below);
    if (top->value) {
        top->value_hash = tk_hash_value(g->program->callees, top->value);
    }
    for (const tk_temporary *other = top->below; other; other = other->below) {
        twins += other->value_hash == top->value_hash;
    }
    top->hash = tk_mix_hash(top->value_hash, twins);
    top->has_hash = true;
}

/* An `if` has its first test in its hash, so a wait in that test belongs to the `if`. */
static const tk_statement_info *owner_of_wait(const tk_statement_info *innermost) {
    const tk_statement_info *parent = innermost->parent;
    bool is_first_test = innermost->node->kind == TK_AST_ARM && !parent->node->subject &&
                         parent->node->body == innermost->node;
    return is_first_test ? parent : innermost;
}

void tk_record_wait(tk_generator *g, tk_temporary *pending, const tk_type *result, uint32_t slot) {
    tk_info_cursor *cursor = &g->cursor;
    tk_wait_info *wait = tk_arena_alloc(g->c, sizeof *wait);
    result = result && result->kind != TK_TY_VOID ? result : NULL;
    if (result && is_top_temporary(pending, result, slot)) {
        pending = pending->below; /* the zero that the result is until the wait ends */
    }
    hash_temporaries(g, pending);
    *wait = (tk_wait_info){.statement = owner_of_wait(cursor->statement),
                           .result = result,
                           .pending = pending,
                           .at = cursor->last_instruction,
                           .after = g->routine.code.size,
                           .restart = cursor->statement->restart,
                           .result_slot = slot};
    *cursor->waits_end = wait;
    cursor->waits_end = &wait->next;
    g->routine.info.wait_count++;
}
