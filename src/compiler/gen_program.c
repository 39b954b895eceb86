/* The code generator's entry point: generates the globals' initializers and every routine. */
#include "generator.h"

/* A host's constant is folded into the code. Importing it too lets the loader check that the host
 * still has the same value. */
static void import_used_constants(tk_program_builder *program) {
    for (const tk_interned *name = program->c->names.newest; name; name = name->older) {
        tk_callee *callee = name->built_in ? name->built_in->callee : NULL;
        if (callee && callee->is_used_constant) {
            (void)tk_add_import(program, &(tk_ast){.callee = callee, .type = callee->result});
        }
    }
}

static bool needs_global_initializer(const tk_ast *node) {
    return node->kind == TK_AST_DIM && (node->initializer || tk_is_object_type(node->symbol->type));
}

/* Each type takes a register for the whole routine. If the routine has none left for this global,
 * it is left as it was, and the result is false. */
static bool try_gen_global(tk_generator *g, tk_ast *node) {
    const tk_generator before = *g;
    jmp_buf full;
    if (setjmp(full)) {
        *g = before;
        *g->cursor.statements_end = NULL;
        return false;
    }
    g->when_refs_run_out = g->ref_count ? &full : NULL;
    tk_gen_statement(g, node);
    g->when_refs_run_out = NULL;
    return true;
}

/* Records a global, and initializes it if it needs that. `routine` is the index of g's routine.
 * Returns false if the global is of another file or does not fit, and so needs another routine. */
static bool try_gen_declaration(tk_generator *g, uint32_t routine, tk_ast *node) {
    uint32_t start = g->routine.code.size;
    if (needs_global_initializer(node) &&
        (node->at.source != g->routine_at.source || !try_gen_global(g, node))) {
        return false;
    }
    if (node->kind == TK_AST_DIM) {
        tk_global_info global = {node, routine, start, g->routine.code.size};
        tk_append_bytes(g->c, &g->program->globals, &global, sizeof global);
    }
    return true;
}

/* Calls a new routine that initializes the consecutive globals of `node`'s file, or as many as it
 * has registers for. Returns the first declaration after them. */
static tk_ast *gen_more_globals(tk_generator *caller, tk_ast *node) {
    uint32_t index = tk_reserve_routine(caller->program);
    tk_generator g;
    tk_begin_routine(&g, caller->program, caller->routine.name, node->at, caller->result);
    tk_begin_info(&g, NULL, caller->routine.info.key);
    for (; node && node->at.source == g.routine_at.source; node = node->next) {
        if (!try_gen_declaration(&g, index, node)) {
            break;
        }
    }
    tk_end_routine(&g, index, TK_ROUTINE_HIDDEN);
    TK_EMIT(caller, NULL, TK_OP_CALL, 0);
    tk_emit_uint(caller, index, 2);
    tk_emit_uint(caller, 0, 1);
    return node;
}

/* Generates routine 0, which runs when the script is loaded. A routine's line table covers one
 * file, so the globals of an include always go in a routine of their own. */
static void gen_global_initializers(tk_program_builder *program, const tk_source *source,
                                    tk_ast *node) {
    tk_generator g;
    tk_begin_routine(&g, program, "the globals", (tk_position){source, 0, 1, 1},
                     program->checker->basic[TK_TY_VOID]);
    tk_begin_info(&g, NULL, " globals");
    while (node) {
        node = try_gen_declaration(&g, 0, node) ? node->next : gen_more_globals(&g, node);
    }
    tk_end_routine(&g, 0, TK_ROUTINE_HIDDEN);
}

static void gen_routine(tk_program_builder *program, const tk_ast *node) {
    const tk_callee *callee = node->callee;
    tk_generator g;
    tk_begin_routine(&g, program, node->text, node->at, callee->result);
    tk_begin_info(&g, node, NULL);
    TK_EACH_ITEM(parameter, node->list) {
        parameter->symbol->slot = tk_add_parameter(&g, parameter->symbol->type);
        tk_record_variable(&g, parameter);
    }
    tk_gen_block(&g, node->body);
    tk_end_routine(&g, callee->index, callee->waits ? TK_ROUTINE_WAITS : 0);
}

static const tk_callee **callees_by_index(const tk_checker *k, tk_ast *declarations) {
    const tk_callee **callees = tk_arena_alloc(k->c, k->routine_count * sizeof *callees);
    TK_EACH_ITEM(node, declarations) {
        if (node->kind == TK_AST_ROUTINE) {
            callees[node->callee->index] = node->callee;
        }
    }
    return callees;
}

tk_bytecode tk_generate(const tk_checker *k, const tk_source *source, tk_ast *declarations) {
    TK_ASSERT(k->c->error_count == 0);
    static const uint8_t string_type[TK_TYPE_SIZE] = {TK_SHAPE_STRING};
    k->c->memory_used = 0; /* the limit begins again, so the symbols cannot push a script over it */
    tk_program_builder program = {
        .c = k->c, .checker = k, .callees = callees_by_index(k, declarations)};
    tk_append_bytes(k->c, &program.sections[TK_SECTION_TYPES], string_type, sizeof string_type);
    for (uint32_t i = 0; i < k->routine_count; i++) {
        (void)tk_reserve_routine(&program);
    }
    gen_global_initializers(&program, source, declarations);
    TK_EACH_ITEM(node, declarations) {
        if (node->kind == TK_AST_ROUTINE) {
            gen_routine(&program, node);
        }
    }
    import_used_constants(&program);
    return tk_write_bytecode(&program);
}
