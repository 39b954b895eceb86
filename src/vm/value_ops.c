/* The instructions on fixed point, durations, strings, arrays and records. The rare cases and the
 * errors of the interpreter's own instructions come here too. */
#include <ticklet/fixed.h>

#include "arithmetic.h"
#include "core/base/decimals.h"
#include "core/base/duration.h"
#include "object.h"
#include "ops.h"
#include "work_limit.h"

static uint32_t *ref_operand(const tk_vm *vm, size_t at) {
    return tk_frame_ref(vm->frame, vm->pc[at]);
}

static uint32_t *word_operand(const tk_vm *vm, size_t at) {
    return &vm->frame[vm->pc[at]];
}

static tk_flow advance(tk_vm *vm, size_t size) {
    vm->pc += size;
    return TK_FLOW_CONTINUE;
}

static inline tk_flow advance_after_work(tk_vm *vm, int32_t work, size_t size) {
    return tk_check_work(vm, work) == TK_FLOW_CONTINUE ? advance(vm, size) : TK_FLOW_FAILED;
}

static inline tk_flow advance_if_allocated(tk_vm *vm, bool allocated, size_t size) {
    return allocated ? advance_after_work(vm, TK_WORK_OF_CALL, size)
                     : tk_runtime_error(vm, TK_F_MEMORY);
}

/* These two return null after a run-time error. `spare` is 1 if the index may equal the length. */
static tk_object *require_object(tk_vm *vm, uint32_t ref) {
    if (!ref) {
        tk_runtime_error(vm, TK_F_BEFORE_DIM);
    }
    return ref ? tk_object_at(vm->world, ref) : NULL;
}

static tk_object *require_index(tk_vm *vm, uint32_t ref, uint32_t index, uint32_t spare) {
    tk_object *array = require_object(vm, ref);
    if (!array || index < array->length + spare) {
        return array;
    }
    if (array->length) {
        tk_runtime_error(vm, TK_F_INDEX, (int)index, (int)array->length - 1);
    } else {
        tk_runtime_error(vm, TK_F_INDEX_OF_EMPTY, (int)index);
    }
    return NULL;
}

static tk_flow exec_division(tk_vm *vm, tk_op op) {
    int32_t left = (int32_t)*word_operand(vm, 2);
    int32_t right = (int32_t)*word_operand(vm, 3);
    if (right == 0) {
        return tk_runtime_error(vm, TK_F_DIVISION);
    }
    *word_operand(vm, 1) = (uint32_t)(op == TK_OP_DIV   ? tk_long_quotient(left, right)
                                      : op == TK_OP_MOD ? tk_long_remainder(left, right)
                                                        : tk_fixed_div(left, right));
    return advance(vm, 4);
}

static tk_flow exec_duration(tk_vm *vm) {
    tk_duration duration = tk_script_duration((int32_t)*word_operand(vm, 2), vm->pc[3]);
    const char *fault = tk_duration_fault(duration);
    if (fault) {
        return tk_runtime_error(vm, TK_F_DURATION, fault);
    }
    word_operand(vm, 1)[0] = duration.num;
    word_operand(vm, 1)[1] = duration.den;
    return advance(vm, 4);
}

static tk_flow exec_for_prep(tk_vm *vm) {
    int32_t first = (int32_t)*word_operand(vm, 1);
    int32_t last = (int32_t)*word_operand(vm, 2);
    int32_t step = (int32_t)*word_operand(vm, 3);
    if (step == 0) {
        return tk_runtime_error(vm, TK_F_ZERO_STEP);
    }
    return advance(vm, tk_private_for_is_empty(first, last, step) ? tk_read24(vm->pc + 4) : 7);
}

static TK_NOT_INLINE tk_text round_text(char rounded[TK_ROUNDED_SIZE], tk_text text,
                                        unsigned decimals) {
    return (tk_text){rounded,
                     (uint32_t)tk_round_decimals(rounded, text.bytes, text.length, decimals)};
}

tk_flow tk_exec_to_string(tk_vm *vm) {
    char digits[TK_NUMBER_TEXT_SIZE];
    char rounded[TK_ROUNDED_SIZE];
    uint32_t string = 0;
    unsigned decimals = vm->pc[3] >> TK_DECIMALS_SHIFT;
    unsigned kind = vm->pc[3] & ((1U << TK_DECIMALS_SHIFT) - 1);
    tk_text text = {digits, (uint32_t)tk_format_value(digits, *word_operand(vm, 2), kind)};
    text = decimals ? round_text(rounded, text, decimals - 1) : text;
    if (tk_is_text_only_joined(vm->pc) && !vm->range && !tk_checks_instructions(vm->world) &&
        vm->world->script_work.left >= TK_WORK_OF_CALL &&
        tk_string_add_text(vm->script, ref_operand(vm, 5), *ref_operand(vm, 6), text)) {
        tk_add_work(vm->world, TK_WORK_OF_CALL);
        vm->pc += 4;
        return advance_after_work(vm, TK_WORK_OF_CALL, 4);
    }
    bool allocated = tk_string_new(vm->world, text.bytes, text.length, &string);
    tk_store_ref(vm->script, ref_operand(vm, 1), string);
    return advance_if_allocated(vm, allocated, 4);
}

tk_flow tk_exec_concat(tk_vm *vm) {
    return advance_if_allocated(
        vm,
        tk_string_concat(vm->script, ref_operand(vm, 1), *ref_operand(vm, 2), *ref_operand(vm, 3)),
        4);
}

static tk_flow exec_print(tk_vm *vm) {
    tk_text line = tk_string_lend(vm->script, *ref_operand(vm, 1), false);
    if (!line.bytes) {
        return tk_runtime_error(vm, TK_F_MEMORY);
    }
    tk_add_work(vm->world, line.length / TK_BYTES_READ_PER_WORK);
    if (tk_check_work(vm, TK_WORK_OF_PRINT) != TK_FLOW_CONTINUE) {
        return TK_FLOW_FAILED;
    }
    if (vm->world->stepping_again) {
        /* The step is being replayed, and the line was printed the first time. */
    } else if (vm->script->on_print) {
        vm->script->on_print(vm->world, line.bytes, line.length);
    } else {
        tk_port_log(line.bytes);
    }
    vm->pc += 2;
    return tk_continue_if_alive(vm);
}

static tk_flow exec_new(tk_vm *vm) {
    const tk_bytecode_reader *bytecode = &vm->script->bytecode;
    const uint8_t *routine = tk_routine_at(bytecode, tk_frame_routine(vm->frame));
    uint32_t type =
        tk_byte_list_word(tk_data_at(bytecode, routine + TK_ROUTINE_REF_TYPES), vm->pc[1]);
    tk_store_ref(vm->script, ref_operand(vm, 1), 0);
    return advance_if_allocated(vm, tk_object_new(vm->script, type, ref_operand(vm, 1)), 2);
}

static bool resize_each_level(const tk_script *script, tk_object *array, const uint32_t *bounds,
                              uint32_t levels) {
    bool allocated = tk_array_resize(script, array, *bounds + 1);
    for (uint32_t i = 0; allocated && levels > 1 && i < array->length; i++) {
        tk_object *row = tk_object_at(script->world, tk_items_of(script->world, array)[i]);
        tk_add_work(script->world, TK_WORK_OF_CALL);
        allocated = resize_each_level(script, row, bounds + 1, levels - 1);
    }
    return allocated;
}

static tk_flow exec_resize(tk_vm *vm) {
    const uint32_t *bounds = word_operand(vm, 2);
    uint32_t levels = vm->pc[3];
    for (uint32_t i = 0; i < levels; i++) {
        if ((int32_t)bounds[i] < -1) {
            return tk_runtime_error(vm, TK_F_BOUND, (int)bounds[i]);
        }
    }
    tk_object *array = require_object(vm, *ref_operand(vm, 1));
    return array ? advance_if_allocated(vm, resize_each_level(vm->script, array, bounds, levels), 4)
                 : TK_FLOW_FAILED;
}

static tk_flow exec_assign(tk_vm *vm) {
    tk_object *to = require_object(vm, *ref_operand(vm, 1));
    tk_object *from = to ? require_object(vm, *ref_operand(vm, 2)) : NULL;
    return from ? advance_if_allocated(vm, tk_object_assign(vm->script, to, from), 3)
                : TK_FLOW_FAILED;
}

static tk_flow insert_or_remove(tk_vm *vm, bool inserting) {
    uint32_t index = *word_operand(vm, 2);
    tk_object *array = require_index(vm, *ref_operand(vm, 1), index, inserting);
    if (!array) {
        return TK_FLOW_FAILED;
    }
    if (inserting) {
        return advance_if_allocated(vm, tk_array_insert(vm->script, array, index), 3);
    }
    tk_array_remove(vm->script, array, index);
    return advance_after_work(vm, TK_WORK_OF_CALL, 3);
}

/* The interpreter's own instructions come here only to report an error. */
static tk_flow exec_element_op(tk_vm *vm, tk_op op) {
    bool global = op == TK_OP_GET_IN_GLOBAL || op == TK_OP_SET_IN_GLOBAL;
    uint32_t ref = global ? vm->script->global_refs[tk_read16(vm->pc + 2)] : *ref_operand(vm, 2);
    size_t index = *word_operand(vm, global ? 4 : 3);
    const tk_object *array = require_index(vm, ref, (uint32_t)index, 0);
    if (!array) {
        return TK_FLOW_FAILED;
    }
    uint32_t *items = tk_items_of(vm->world, array);
    if (op == TK_OP_SET_STRING) {
        tk_store_ref(vm->script, &items[index], tk_retain(vm->world, *ref_operand(vm, 1)));
    } else if (op == TK_OP_GET_PAIR) {
        tk_copy(word_operand(vm, 1), &items[2 * index], 2 * sizeof *items);
    } else {
        TK_ASSERT(op == TK_OP_SET_PAIR);
        tk_copy(&items[2 * index], word_operand(vm, 1), 2 * sizeof *items);
    }
    return advance(vm, 4);
}

static tk_flow exec_field_op(tk_vm *vm, tk_op op) {
    tk_object *record = require_object(vm, *ref_operand(vm, 2));
    if (!record) {
        return TK_FLOW_FAILED;
    }
    uint32_t *field = &tk_slots_of(record)[vm->pc[3]];
    if (op == TK_OP_GET_FIELD_REF) {
        tk_store_ref(vm->script, ref_operand(vm, 1), tk_retain(vm->world, *field));
    } else {
        tk_store_ref(vm->script, field, tk_retain(vm->world, *ref_operand(vm, 1)));
    }
    return advance(vm, 4);
}

tk_flow tk_exec_value_op(tk_vm *vm) {
    TK_ASSERT(!tk_is_task_op(*vm->pc) && *vm->pc != TK_OP_TO_STRING && *vm->pc != TK_OP_CONCAT);
    tk_script *script = vm->script;
    tk_op op = (tk_op)*vm->pc;
    switch (op) {
    case TK_OP_DIV:
    case TK_OP_MOD:
    case TK_OP_DIV_FIXED:
        return exec_division(vm, op);
    case TK_OP_TO_FIXED:
        return tk_runtime_error(vm, TK_F_FIXED_RANGE, (int)*word_operand(vm, 2));
    case TK_OP_DURATION:
        return exec_duration(vm);
    case TK_OP_FOR_PREP:
        return exec_for_prep(vm);
    case TK_OP_COMPARE:
        *word_operand(vm, 1) =
            (uint32_t)tk_string_compare(script, *ref_operand(vm, 2), *ref_operand(vm, 3));
        return advance_after_work(vm, 2, 4);
    case TK_OP_PRINT:
        return exec_print(vm);
    case TK_OP_SET_GLOBAL_REF:
        tk_store_ref(script, &script->global_refs[tk_read16(vm->pc + 2)],
                     tk_retain(vm->world, *ref_operand(vm, 1)));
        return advance(vm, 4);
    case TK_OP_NEW:
        return exec_new(vm);
    case TK_OP_ASSIGN:
        return exec_assign(vm);
    case TK_OP_RESIZE:
        return exec_resize(vm);
    case TK_OP_INSERT:
    case TK_OP_REMOVE:
        return insert_or_remove(vm, op == TK_OP_INSERT);
    case TK_OP_GET_FIELD:
    case TK_OP_SET_FIELD:
    case TK_OP_LENGTH:
        return tk_runtime_error(vm, TK_F_BEFORE_DIM);
    case TK_OP_MAP_GET:
    case TK_OP_MAP_ENTRY:
    case TK_OP_MAP_SET:
    case TK_OP_MAP_FIND:
    case TK_OP_MAP_REMOVE:
    case TK_OP_MAP_NEXT:
        return tk_exec_map_op(vm);
    case TK_OP_INDEX_OF:
        return tk_exec_index_of(vm);
    case TK_OP_SORT:
        return tk_exec_sort(vm);
    case TK_OP_GET_FIELD_REF:
    case TK_OP_SET_FIELD_STRING:
        return exec_field_op(vm, op);
    default:
        return exec_element_op(vm, op);
    }
}
