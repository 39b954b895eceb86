/* One routine's registers, instructions and line table. */
#include "generator.h"

static TK_NORETURN void run_out_of_registers(tk_generator *g, const char *what) {
    tk_error(g->c, g->at, TK_D_TOO_MANY, TK_MAX_REGISTERS, what,
             "split the routine, or keep values in arrays; a handle counts twice");
    tk_give_up(g->c);
}

uint32_t tk_take_words(tk_generator *g, uint32_t count) {
    g->words += count;
    if (g->words > TK_MAX_REGISTERS) {
        run_out_of_registers(g, "numbers and handles in use here");
    }
    g->most_words = g->words > g->most_words ? g->words : g->most_words;
    return g->words - count;
}

uint32_t tk_take_register(tk_generator *g, tk_type *type) {
    if (!tk_is_ref_type(type)) {
        return tk_take_words(g, tk_width_of(type));
    }
    uint32_t ref = 0;
    while (ref < g->ref_count && (g->ref_is_taken[ref] || g->ref_types[ref] != type)) {
        ref++;
    }
    if (ref == TK_MAX_REGISTERS) {
        run_out_of_registers(g, "strings, arrays and records in use here");
    }
    g->ref_count += ref == g->ref_count;
    g->ref_types[ref] = type;
    g->ref_is_taken[ref] = true;
    g->taken_refs[g->taken_count++] = (uint8_t)ref;
    return ref;
}

tk_register_mark tk_mark_registers(const tk_generator *g) {
    return (tk_register_mark){g->words, g->taken_count};
}

void tk_free_registers(tk_generator *g, tk_register_mark mark) {
    g->words = mark.words;
    while (g->taken_count > mark.refs) {
        g->ref_is_taken[g->taken_refs[--g->taken_count]] = false;
    }
}

static void add_varint(tk_generator *g, uint32_t value) {
    for (; value >= 0x80; value >>= 7) {
        tk_pile_number(g->c, &g->made.lines, value | 0x80, 1);
    }
    tk_pile_number(g->c, &g->made.lines, value, 1);
}

static void note_position(tk_generator *g, tk_position at) {
    if (at.source != g->begins.source ||
        (at.line == g->noted.line && at.column == g->noted.column)) {
        return;
    }
    add_varint(g, g->made.code.size - g->noted_offset + 1);
    add_varint(g, at.line - g->begins.line);
    add_varint(g, at.column);
    g->noted = at;
    g->noted_offset = g->made.code.size;
}

static bool can_fail_or_wait(tk_op op) {
    return op == TK_OP_DIV || op == TK_OP_MOD ||
           (op >= TK_OP_LOOP && op != TK_OP_TEXT && op != TK_OP_RETURN && op != TK_OP_RETURN_WORD);
}

void tk_emit_code(tk_generator *g, uint32_t value, size_t size) {
    tk_pile_number(g->c, &g->made.code, value, size);
    tk_pile_number(g->c, &g->made.starts, 0, size);
}

void tk_emit(tk_generator *g, const tk_syntax *node, tk_op op, const uint32_t *operands) {
    uint32_t start = g->made.code.size;
    if (can_fail_or_wait(op)) {
        note_position(g, node ? node->at : g->at);
    }
    tk_emit_code(g, op, 1);
    g->made.starts.bytes[start] = 1;
    g->certain += g->open_jumps == g->jumps_at_top;
    for (const char *letter = tk_op_operands[op]; *letter && *letter != 'c' && *letter != '*';
         letter++, operands++) {
        size_t size = *letter == 'k'             ? 4
                      : strchr("tjJ", *letter)   ? 3
                      : strchr("ipgGh", *letter) ? 2
                                                 : 1;
        tk_emit_code(g, *letter == 'J' ? start - *operands : *operands, size);
    }
}

void tk_note_jump(tk_generator *g, tk_jump **list) {
    tk_jump *jump = tk_arena_take(g->c, sizeof *jump);
    *jump = (tk_jump){g->made.code.size - 1, g->made.code.size, *list};
    while (!g->made.starts.bytes[jump->start]) {
        jump->start--;
    }
    *list = jump;
    g->open_jumps++;
}

void tk_land_jumps(tk_generator *g, tk_jump *list) {
    for (; list; list = list->next, g->open_jumps--) {
        tk_store_number(g->made.code.bytes + list->end - 3, g->made.code.size - list->start, 3);
    }
}

void tk_begin_routine(tk_generator *g, tk_assembly *assembly, const char *name, tk_position at,
                      tk_type *result) {
    *g = (tk_generator){
        .assembly = assembly, .c = assembly->c, .result = result, .begins = at, .at = at};
    g->made.name = name;
    g->made.file = at.source->path;
    g->made.kinds[g->made.kind_count++] = tk_kind_of_type(result);
    add_varint(g, at.line);
}

uint32_t tk_add_parameter(tk_generator *g, tk_type *type) {
    uint32_t first = tk_take_register(g, type);
    g->made.kinds[g->made.kind_count++] = tk_kind_of_type(type);
    g->made.entry[TK_ROUTINE_WORD_PARAMS] = (uint8_t)g->words;
    g->made.entry[TK_ROUTINE_REF_PARAMS] = (uint8_t)g->ref_count;
    return first;
}

void tk_end_routine(tk_generator *g, uint32_t index, unsigned flags) {
    uint8_t types[2 * TK_MAX_REGISTERS] = {0};
    uint8_t *entry = g->made.entry;
    tk_gen_return(g, NULL);
    add_varint(g, 0);
    for (size_t i = 0; i < g->ref_count; i++) {
        tk_store_number(&types[2 * i], tk_add_type(g->assembly, g->ref_types[i]), 2);
    }
    uint32_t result = g->result->sort == TK_SORT_VOID ? TK_RESULT_NONE
                      : tk_is_ref_type(g->result)
                          ? TK_RESULT_REF + tk_add_type(g->assembly, g->result)
                          : tk_width_of(g->result);
    entry[TK_ROUTINE_WORDS] = (uint8_t)g->most_words;
    entry[TK_ROUTINE_REFS] = (uint8_t)g->ref_count;
    entry[TK_ROUTINE_FLAGS] = (uint8_t)flags;
    tk_store_number(entry + TK_ROUTINE_REF_TYPES,
                    tk_add_list(g->assembly, types, 2 * (size_t)g->ref_count), 4);
    tk_store_number(entry + TK_ROUTINE_RESULT, result, 2);
    memcpy(g->assembly->routines.bytes + index * sizeof g->made, &g->made, sizeof g->made);
}
