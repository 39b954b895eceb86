/* Encodes one routine: its instructions, its forward jumps, its line table and its table entry. */
#include "core/base/varint.h"
#include "generator.h"

static void add_varint(tk_generator *g, uint32_t value) {
    uint8_t bytes[TK_VARINT_MAX_SIZE];
    tk_append_bytes(g->c, &g->routine.lines, bytes, tk_varint_write(bytes, sizeof bytes, value));
}

/* Maps the next instruction to `at`. An entry is three varints: the bytes of code since the last
 * entry plus 1, the line relative to the routine's, and the column. A zero ends the table. */
void tk_add_line_entry(tk_generator *g, tk_position at) {
    if (at.source != g->routine_at.source ||
        (at.line == g->last_line_at.line && at.column == g->last_line_at.column)) {
        return;
    }
    add_varint(g, g->routine.code.size - g->last_line_offset + 1);
    add_varint(g, at.line - g->routine_at.line);
    add_varint(g, at.column);
    g->last_line_at = at;
    g->last_line_offset = g->routine.code.size;
}

/* These instructions need an entry in the line table, as does the first of each statement. */
static bool can_fail_or_wait(tk_op op) {
    return op == TK_OP_DIV || op == TK_OP_MOD ||
           (op >= TK_OP_LOOP && op != TK_OP_LOAD_STRING && op != TK_OP_RETURN &&
            op != TK_OP_RETURN_WORD);
}

void tk_emit_uint(tk_generator *g, uint32_t value, size_t size) {
    tk_append_uint(g->c, &g->routine.code, value, size);
    tk_append_uint(g->c, &g->routine.starts, 0, size);
}

/* The letters of an instruction's format are explained in vm/bytecode.h. */
void tk_emit(tk_generator *g, const tk_ast *node, tk_op op, const uint32_t *operands) {
    TK_ASSERT(op < TK_OP_COUNT);
    uint32_t start = g->cursor.last_instruction = g->routine.code.size;
    if (can_fail_or_wait(op)) {
        tk_add_line_entry(g, node ? node->at : g->at);
    }
    tk_emit_uint(g, op, 1);
    g->routine.starts.bytes[start] = 1;
    g->loop_cost += g->pending_jumps == g->jumps_at_loop_top;
    for (const char *letter = tk_op_operands[op]; *letter && *letter != 'c' && *letter != '*';
         letter++, operands++) {
        tk_emit_uint(g, *letter == 'J' ? start - *operands : *operands, tk_operand_size(*letter));
    }
}

void tk_add_pending_jump(tk_generator *g, tk_jump_list **list) {
    tk_jump_list *jump = tk_arena_alloc(g->c, sizeof *jump);
    *jump = (tk_jump_list){g->routine.code.size - 1, g->routine.code.size, *list};
    while (!g->routine.starts.bytes[jump->start]) {
        jump->start--;
    }
    *list = jump;
    g->pending_jumps++;
}

void tk_patch_jumps(tk_generator *g, tk_jump_list *list) {
    for (; list; list = list->next, g->pending_jumps--) {
        TK_ASSERT(g->pending_jumps > 0);
        tk_store_uint(g->routine.code.bytes + list->end - 3, g->routine.code.size - list->start, 3);
    }
}

void tk_begin_routine(tk_generator *g, tk_program_builder *program, const char *name,
                      tk_position at, tk_type *result) {
    *g = (tk_generator){
        .program = program, .c = program->c, .result = result, .routine_at = at, .at = at};
    g->routine.name = name;
    g->routine.file = at.source->path;
    g->routine.kinds[g->routine.kind_count++] = tk_value_kind_of(result);
    add_varint(g, at.line);
}

uint32_t tk_add_parameter(tk_generator *g, tk_type *type) {
    TK_ASSERT(g->routine.code.size == 0);
    TK_ASSERT(g->routine.kind_count < sizeof g->routine.kinds);
    uint32_t first = tk_alloc_register(g, type);
    g->routine.kinds[g->routine.kind_count++] = tk_value_kind_of(type);
    g->routine.entry[TK_ROUTINE_WORD_PARAMS] = (uint8_t)g->words;
    g->routine.entry[TK_ROUTINE_REF_PARAMS] = (uint8_t)g->ref_count;
    return first;
}

void tk_end_routine(tk_generator *g, uint32_t index, unsigned flags) {
    TK_ASSERT(g->pending_jumps == 0 && !g->loop && g->cutscenes == 0);
    TK_ASSERT(index < g->program->routines.size / sizeof g->routine);
    uint8_t types[2 * TK_MAX_REGISTERS] = {0};
    uint8_t *entry = g->routine.entry;
    tk_gen_return(g, NULL);
    tk_end_locals(g, NULL);
    TK_ASSERT(!g->cursor.statement && !g->cursor.next_mark);
    add_varint(g, 0);
    for (size_t i = 0; i < g->ref_count; i++) {
        tk_store_uint(&types[2 * i], tk_add_type(g->program, g->ref_types[i]), 2);
    }
    uint32_t result = g->result->kind == TK_TY_VOID ? TK_RESULT_NONE
                      : tk_is_ref_type(g->result)
                          ? TK_RESULT_REF + tk_add_type(g->program, g->result)
                          : tk_width_of(g->result);
    entry[TK_ROUTINE_WORDS] = (uint8_t)g->max_words;
    entry[TK_ROUTINE_REFS] = (uint8_t)g->ref_count;
    entry[TK_ROUTINE_FLAGS] = (uint8_t)flags;
    tk_store_uint(entry + TK_ROUTINE_REF_TYPES,
                  tk_add_data(g->program, types, 2 * (size_t)g->ref_count), 4);
    tk_store_uint(entry + TK_ROUTINE_RESULT, result, 2);
    memcpy(g->program->routines.bytes + index * sizeof g->routine, &g->routine, sizeof g->routine);
}
