/* The instructions on fixed point, durations, strings, arrays and records, and the quick
 * instructions' rare cases. */
#include <ticklet/fixed.h>

#include "arithmetic.h"
#include "core/base/duration.h"
#include "object.h"

tk_duration tk_script_duration(int32_t amount, unsigned unit) {
    if (unit < TK_UNIT_OF_FIXED) {
        return tk_duration_of(amount, (tk_unit)unit);
    }
    if (amount < 0) {
        return TK_JIFFIES(-1);
    }
    uint32_t bits = (uint32_t)amount;
    uint32_t thousandths = (bits >> 16) * 1000 + (((bits & 0xFFFF) * 1000 + 0x8000) >> 16);
    switch (unit - TK_UNIT_OF_FIXED) {
    case TK_UNIT_JIFFY:
        return (tk_duration){thousandths, 1000};
    case TK_UNIT_MS:
        return (tk_duration){thousandths * 3, 10000};
    case TK_UNIT_SEC:
        return TK_MS(thousandths);
    case TK_UNIT_HZ:
        return TK_HZ_RATIO(thousandths, 1000);
    default:
        return TK_HZ(thousandths);
    }
}

static uint32_t *ref_operand(const tk_run *run, size_t at) {
    return tk_frame_ref(run->frame, run->pc[at]);
}

static uint32_t *word_operand(const tk_run *run, size_t at) {
    return &run->frame[run->pc[at]];
}

static tk_flow step_over(tk_run *run, size_t size) {
    run->pc += size;
    return TK_FLOW_ON;
}

static tk_flow step_if_room(tk_run *run, bool had_room, size_t size) {
    return had_room ? step_over(run, size) : tk_fail(run, TK_F_MEMORY);
}

/* These two give null after a run-time error. `spare` is 1 where the end counts as an index. */
static tk_object *require_object(tk_run *run, uint32_t ref) {
    if (!ref) {
        tk_fail(run, TK_F_NOT_MADE);
    }
    return ref ? tk_object_at(run->world, ref) : NULL;
}

static tk_object *require_index(tk_run *run, uint32_t ref, uint32_t index, uint32_t spare) {
    tk_object *array = require_object(run, ref);
    if (!array || index < array->length + spare) {
        return array;
    }
    if (array->length) {
        tk_fail(run, TK_F_INDEX, (int)index, (int)array->length - 1);
    } else {
        tk_fail(run, TK_F_INDEX_OF_EMPTY, (int)index);
    }
    return NULL;
}

static tk_flow run_division(tk_run *run, tk_op op) {
    int32_t left = (int32_t)*word_operand(run, 2);
    int32_t right = (int32_t)*word_operand(run, 3);
    if (right == 0) {
        return tk_fail(run, TK_F_DIVISION);
    }
    *word_operand(run, 1) = (uint32_t)(op == TK_OP_DIV   ? tk_long_quotient(left, right)
                                       : op == TK_OP_MOD ? tk_long_remainder(left, right)
                                                         : tk_fixed_div(left, right));
    return step_over(run, 4);
}

static tk_flow run_duration(tk_run *run) {
    tk_duration duration = tk_script_duration((int32_t)*word_operand(run, 2), run->pc[3]);
    const char *fault = tk_duration_fault(duration);
    if (fault) {
        return tk_fail(run, TK_F_DURATION, fault);
    }
    word_operand(run, 1)[0] = duration.num;
    word_operand(run, 1)[1] = duration.den;
    return step_over(run, 4);
}

static tk_flow enter_stepped_loop(tk_run *run) {
    int32_t first = (int32_t)*word_operand(run, 1);
    int32_t last = (int32_t)*word_operand(run, 2);
    int32_t step = (int32_t)*word_operand(run, 3);
    if (step == 0) {
        return tk_fail(run, TK_F_ZERO_STEP);
    }
    return step_over(run, (step > 0 ? first > last : first < last) ? tk_read24(run->pc + 4) : 7);
}

static tk_flow run_text_of(tk_run *run) {
    char text[TK_NUMBER_TEXT_SIZE];
    uint32_t string = 0;
    size_t length = tk_write_value(text, *word_operand(run, 2), run->pc[3]);
    bool had_room = tk_text_new(run->world, text, length, &string);
    tk_put_ref(run->script, ref_operand(run, 1), string);
    return step_if_room(run, had_room, 4);
}

static tk_flow run_print(tk_run *run) {
    tk_text line = tk_text_of(run->script, *ref_operand(run, 1));
    if (run->world->stepping_again) {
        /* it was printed the first time */
    } else if (run->script->on_print) {
        run->script->on_print(run->world, line.bytes, line.length);
    } else {
        tk_port_log(line.bytes);
    }
    run->pc += 2;
    return tk_go_on(run);
}

static tk_flow run_new(tk_run *run) {
    const tk_image *image = &run->script->image;
    const uint8_t *routine = tk_routine_at(image, tk_frame_routine(run->frame));
    uint32_t type =
        tk_byte_list_word(tk_data_at(image, routine + TK_ROUTINE_REF_TYPES), run->pc[1]);
    tk_put_ref(run->script, ref_operand(run, 1), 0);
    return step_if_room(run, tk_object_new(run->script, type, ref_operand(run, 1)), 2);
}

static bool resize_each_level(const tk_script *script, tk_object *array, const uint32_t *bounds,
                              uint32_t levels) {
    bool had_room = tk_array_resize(script, array, *bounds + 1);
    for (uint32_t i = 0; had_room && levels > 1 && i < array->length; i++) {
        tk_object *row = tk_object_at(script->world, tk_items_of(script->world, array)[i]);
        had_room = resize_each_level(script, row, bounds + 1, levels - 1);
    }
    return had_room;
}

static tk_flow run_resize(tk_run *run) {
    const uint32_t *bounds = word_operand(run, 2);
    uint32_t levels = run->pc[3];
    for (uint32_t i = 0; i < levels; i++) {
        if ((int32_t)bounds[i] < -1) {
            return tk_fail(run, TK_F_BOUND, (int)bounds[i]);
        }
    }
    tk_object *array = require_object(run, *ref_operand(run, 1));
    return array ? step_if_room(run, resize_each_level(run->script, array, bounds, levels), 4)
                 : TK_FLOW_FAILED;
}

static tk_flow run_assign(tk_run *run) {
    tk_object *to = require_object(run, *ref_operand(run, 1));
    tk_object *from = to ? require_object(run, *ref_operand(run, 2)) : NULL;
    return from ? step_if_room(run, tk_object_assign(run->script, to, from), 3) : TK_FLOW_FAILED;
}

static tk_flow insert_or_remove(tk_run *run, bool inserting) {
    uint32_t index = *word_operand(run, 2);
    tk_object *array = require_index(run, *ref_operand(run, 1), index, inserting);
    if (!array) {
        return TK_FLOW_FAILED;
    }
    if (inserting) {
        return step_if_room(run, tk_array_insert(run->script, array, index), 3);
    }
    tk_array_remove(run->script, array, index);
    return step_over(run, 3);
}

/* A quick instruction comes here only with an index that is wrong. */
static tk_flow run_element_op(tk_run *run, tk_op op) {
    bool global = op == TK_OP_GET_IN_GLOBAL || op == TK_OP_SET_IN_GLOBAL;
    uint32_t ref = global ? run->script->global_refs[tk_read16(run->pc + 2)] : *ref_operand(run, 2);
    size_t index = *word_operand(run, global ? 4 : 3);
    const tk_object *array = require_index(run, ref, (uint32_t)index, 0);
    if (!array) {
        return TK_FLOW_FAILED;
    }
    uint32_t *items = tk_items_of(run->world, array);
    if (op == TK_OP_SET_TEXT) {
        tk_put_ref(run->script, &items[index], tk_retain(run->world, *ref_operand(run, 1)));
    } else if (op == TK_OP_GET_PAIR) {
        tk_copy(word_operand(run, 1), &items[2 * index], 2 * sizeof *items);
    } else {
        tk_copy(&items[2 * index], word_operand(run, 1), 2 * sizeof *items);
    }
    return step_over(run, 4);
}

static tk_flow run_field_op(tk_run *run, tk_op op) {
    tk_object *record = require_object(run, *ref_operand(run, 2));
    if (!record) {
        return TK_FLOW_FAILED;
    }
    uint32_t *field = &tk_slots_of(record)[run->pc[3]];
    if (op == TK_OP_GET_FIELD_REF) {
        tk_put_ref(run->script, ref_operand(run, 1), tk_retain(run->world, *field));
    } else {
        tk_put_ref(run->script, field, tk_retain(run->world, *ref_operand(run, 1)));
    }
    return step_over(run, 4);
}

tk_flow tk_run_value_op(tk_run *run) {
    tk_script *script = run->script;
    tk_op op = (tk_op)*run->pc;
    switch (op) {
    case TK_OP_DIV:
    case TK_OP_MOD:
    case TK_OP_DIV_FIXED:
        return run_division(run, op);
    case TK_OP_TO_FIXED:
        if (!tk_fits_fixed((int32_t)*word_operand(run, 2))) {
            return tk_fail(run, TK_F_FIXED_RANGE, (int)*word_operand(run, 2));
        }
        *word_operand(run, 1) = *word_operand(run, 2) << 16;
        return step_over(run, 3);
    case TK_OP_MUL_FIXED:
        *word_operand(run, 1) =
            (uint32_t)tk_fixed_mul((int32_t)*word_operand(run, 2), (int32_t)*word_operand(run, 3));
        return step_over(run, 4);
    case TK_OP_DURATION:
        return run_duration(run);
    case TK_OP_FOR_STEP:
        return enter_stepped_loop(run);
    case TK_OP_TEXT:
        tk_put_ref(script, ref_operand(run, 1), tk_read24(run->pc + 2) << 1 | 1);
        return step_over(run, 5);
    case TK_OP_TEXT_OF:
        return run_text_of(run);
    case TK_OP_JOIN_TEXT:
        return step_if_room(
            run,
            tk_text_join(script, ref_operand(run, 1), *ref_operand(run, 2), *ref_operand(run, 3)),
            4);
    case TK_OP_COMPARE:
        *word_operand(run, 1) = (uint32_t)tk_text_compare(tk_text_of(script, *ref_operand(run, 2)),
                                                          tk_text_of(script, *ref_operand(run, 3)));
        return step_over(run, 4);
    case TK_OP_PRINT:
        return run_print(run);
    case TK_OP_MOVE_REF:
        tk_put_ref(script, ref_operand(run, 1), tk_retain(run->world, *ref_operand(run, 2)));
        return step_over(run, 3);
    case TK_OP_SET_GLOBAL_REF:
        tk_put_ref(script, &script->global_refs[tk_read16(run->pc + 2)],
                   tk_retain(run->world, *ref_operand(run, 1)));
        return step_over(run, 4);
    case TK_OP_NEW:
        return run_new(run);
    case TK_OP_ASSIGN:
        return run_assign(run);
    case TK_OP_RESIZE:
        return run_resize(run);
    case TK_OP_INSERT:
    case TK_OP_REMOVE:
        return insert_or_remove(run, op == TK_OP_INSERT);
    case TK_OP_GET_FIELD:
    case TK_OP_SET_FIELD:
    case TK_OP_LENGTH:
        return tk_fail(run, TK_F_NOT_MADE);
    case TK_OP_GET_FIELD_REF:
    case TK_OP_SET_FIELD_TEXT:
        return run_field_op(run, op);
    default:
        return run_element_op(run, op);
    }
}
