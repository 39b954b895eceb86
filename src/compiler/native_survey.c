/* Finds what the C for a script depends on: its labels, its calls and its inline built-ins. */
#include <string.h>

#include "native_writer.h"

uint32_t tk_start_of_routine(const tk_native_writer *w, uint32_t routine) {
    return routine < tk_routine_count(&w->bytecode)
               ? tk_read32(tk_routine_at(&w->bytecode, routine) + TK_ROUTINE_CODE)
               : tk_section_size(&w->bytecode, TK_SECTION_CODE);
}

static bool is_instruction(const tk_native_writer *w, uint32_t at) {
    return w->bytecode.sections[TK_SECTION_STARTS][at / 8] >> at % 8 & 1;
}

uint32_t tk_after_instruction(const tk_native_writer *w, uint32_t at) {
    while (++at < tk_section_size(&w->bytecode, TK_SECTION_CODE) && !is_instruction(w, at)) {
    }
    return at;
}

void tk_read_operands(const tk_native_writer *w, uint32_t at, uint32_t operands[TK_MOST_OPERANDS]) {
    const char *letters = tk_op_operands[w->code[at]];
    const uint8_t *next = w->code + at + 1;
    for (size_t i = 0; letters[i]; i++) {
        uint32_t value = 0;
        for (size_t byte = 0; byte < tk_operand_size(letters[i]); byte++) {
            value |= (uint32_t)*next++ << 8 * byte;
        }
        operands[i] = letters[i] == 'j' ? at + value : letters[i] == 'J' ? at - value : value;
    }
}

static uint32_t target_of_jump(const tk_native_writer *w, uint32_t at) {
    uint32_t operands[TK_MOST_OPERANDS] = {0};
    tk_read_operands(w, at, operands);
    return operands[strlen(tk_op_operands[w->code[at]]) - 1];
}

/* It goes backwards, to meet each loop at its end. */
static void survey_calls(tk_native_writer *w, uint32_t routine) {
    uint32_t loop_top = UINT32_MAX;
    for (uint32_t at = tk_start_of_routine(w, routine + 1);
         at-- > tk_start_of_routine(w, routine);) {
        uint8_t op = is_instruction(w, at) ? w->code[at] : (uint8_t)TK_OP_MOVE;
        if (op == TK_OP_CALL) {
            uint8_t *callee = &w->routines[tk_read16(w->code + at + 1)];
            *callee |= *callee & TK_IS_CALLED ? TK_IS_CALLED_TWICE : TK_IS_CALLED;
            *callee |= at >= loop_top ? TK_IS_CALLED_IN_LOOP : 0;
            w->routines[routine] |= TK_MAKES_CALLS;
        } else if (tk_is_task_op(op) && !tk_is_return_op(op)) {
            w->routines[routine] |= TK_HAS_TASK_OPS;
        } else if (strchr(tk_op_operands[op], 'J') && target_of_jump(w, at) < loop_top) {
            loop_top = target_of_jump(w, at);
        }
    }
}

static void survey_callees(tk_native_writer *w, uint32_t routine) {
    for (uint32_t at = tk_start_of_routine(w, routine); at < tk_start_of_routine(w, routine + 1);
         at = tk_after_instruction(w, at)) {
        uint8_t callee = w->code[at] == TK_OP_CALL ? w->routines[tk_read16(w->code + at + 1)] : 0;
        w->routines[routine] |= callee & TK_MAKES_CALLS ? TK_CALLS_DEEPLY : 0;
        w->routines[routine] |= callee & TK_HAS_TASK_OPS ? TK_CALLS_TASK_OPS : 0;
    }
}

/* An entry is where the library may have to come back in. Each hampers the C compiler, so there is
 * none after a call of a routine that never stops but for good. */
static void survey_labels(tk_native_writer *w, uint32_t at) {
    uint8_t op = w->code[at];
    if (strpbrk(tk_op_operands[op], "jJ")) {
        w->positions[target_of_jump(w, at)] |= TK_IS_TARGET;
    }
    if (op == TK_OP_TO_STRING && tk_is_text_only_joined(w->code + at)) {
        w->positions[at + TK_JOINED_TEXT_SIZE] |= TK_IS_TARGET;
    }
    if (op == TK_OP_RESUME_WAIT || op == TK_OP_MORE_FRAMES) {
        w->positions[at] |= TK_IS_ENTRY;
    }
    if (op == TK_OP_CALL ? w->routines[tk_read16(w->code + at + 1)] & TK_MAY_PAUSE
                         : tk_is_task_op(op) && !tk_is_return_op(op)) {
        w->positions[tk_after_instruction(w, at)] |= TK_IS_ENTRY;
    }
}

static void survey_built_ins(tk_native_writer *w, const tk_module *module) {
    for (const tk_binding *binding = module->bindings; binding < module->bindings + module->count;
         binding++) {
        char signature[TK_MAX_SIGNATURE + 1];
        size_t length = tk_write_signature(TK_IMPORT_FUNCTION, binding->declaration, 0, signature);
        for (uint32_t i = 0; i < tk_import_count(&w->bytecode); i++) {
            const uint8_t *import = tk_import_at(&w->bytecode, i);
            tk_byte_list wanted = tk_data_at(&w->bytecode, import + TK_IMPORT_SIGNATURE);
            if (wanted.size == length && !memcmp(wanted.bytes, signature, length)) {
                w->built_ins[i] = tk_built_in_of(
                    binding, signature, tk_data_at(&w->bytecode, import + TK_IMPORT_KINDS));
            }
        }
    }
}

void tk_survey_bytecode(tk_native_writer *w) {
    uint32_t count = tk_routine_count(&w->bytecode);
    survey_built_ins(w, &tk_math_module);
    survey_built_ins(w, &tk_string_module);
    for (uint32_t i = 0; i < count; i++) {
        survey_calls(w, i);
    }
    for (uint32_t i = 0; i < count; i++) {
        survey_callees(w, i);
    }
    for (uint32_t at = 0; at < tk_start_of_routine(w, count); at = tk_after_instruction(w, at)) {
        survey_labels(w, at);
    }
}
