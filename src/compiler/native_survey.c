/* Finds what the C for a script depends on: its labels, its calls and its inline built-ins. */
#include <string.h>

#include "native_writer.h"

uint32_t tk_start_of_routine(const tk_native_writer *w, uint32_t routine) {
    return routine < tk_routine_count(&w->bytecode)
               ? tk_read32(tk_routine_at(&w->bytecode, routine) + TK_ROUTINE_CODE)
               : tk_section_size(&w->bytecode, TK_SECTION_CODE);
}

uint32_t tk_after_instruction(const tk_native_writer *w, uint32_t at) {
    const uint8_t *starts = w->bytecode.sections[TK_SECTION_STARTS];
    uint32_t end = tk_section_size(&w->bytecode, TK_SECTION_CODE);
    while (++at < end && !(starts[at / 8] >> at % 8 & 1)) {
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

static void survey_calls(tk_native_writer *w, uint32_t routine) {
    for (uint32_t at = tk_start_of_routine(w, routine); at < tk_start_of_routine(w, routine + 1);
         at = tk_after_instruction(w, at)) {
        if (w->code[at] == TK_OP_CALL) {
            w->routines[routine] |= TK_MAKES_CALLS;
            w->routines[tk_read16(w->code + at + 1)] |= TK_IS_CALLED;
        } else if (tk_is_task_op(w->code[at]) && !tk_is_return_op(w->code[at])) {
            w->routines[routine] |= TK_HAS_TASK_OPS;
        }
    }
}

/* An entry is where the library may have to come back in. Each hampers the C compiler, so there is
 * none after a call of a routine that never stops but for good. */
static void survey_labels(tk_native_writer *w, uint32_t at) {
    uint8_t op = w->code[at];
    const char *jump = strpbrk(tk_op_operands[op], "jJ");
    if (jump) {
        uint32_t operands[TK_MOST_OPERANDS];
        tk_read_operands(w, at, operands);
        w->positions[operands[jump - tk_op_operands[op]]] |= TK_IS_TARGET;
    }
    if (op == TK_OP_RESUME_WAIT || op == TK_OP_MORE_FRAMES) {
        w->positions[at] |= TK_IS_ENTRY;
    }
    if (op == TK_OP_CALL
            ? w->routines[tk_read16(w->code + at + 1)] & (TK_MAKES_CALLS | TK_HAS_TASK_OPS)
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
    for (uint32_t at = 0; at < tk_start_of_routine(w, count); at = tk_after_instruction(w, at)) {
        survey_labels(w, at);
    }
}
