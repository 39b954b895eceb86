/* Writes the C for one instruction. */
#include <string.h>

#include "native_writer.h"

#define HAS_ITEM "tk_private_has_item(run, $B, $C)"
#define ITEM "TK_PRIVATE_WORD(items, $B, $C)"
#define FIELD "TK_PRIVATE_WORD(fields, $B, $C)"
#define FIRST_OF_PAIR "TK_PRIVATE_WORD(items, $B, 2 * $C)"
#define SECOND_OF_PAIR "TK_PRIVATE_WORD(items, $B, 2 * $C + 1)"
#define SHARE(slot, ref) "held = tk_private_share(run, " slot ", " ref "); " slot " = held;"
#define OF_LONGS(function) "$A = (uint32_t)" function "((int32_t)$B, (int32_t)$C);"

/* $A, $B and so on stand for the operands, as in opcodes.h, and $a for the word after $A. */
typedef struct op_template {
    const char *code;  /* null if the instruction has no template */
    const char *guard; /* unless this holds, the instruction is left to the interpreter */
} op_template;

static const op_template op_templates[TK_OP_COUNT] = {
    [TK_OP_MOVE] = {"$A = $B;", NULL},
    [TK_OP_LOAD_SMALL] = {"$A = (uint32_t)$B;", NULL},
    [TK_OP_LOAD] = {"$A = $B;", NULL},
    [TK_OP_GET_GLOBAL] = {"$A = $B;", NULL},
    [TK_OP_SET_GLOBAL] = {"$A = $B;", NULL},

    [TK_OP_ADD] = {"$A = $B + $C;", NULL},
    [TK_OP_SUB] = {"$A = $B - $C;", NULL},
    [TK_OP_MUL] = {"$A = $B * $C;", NULL},
    [TK_OP_DIV] = {OF_LONGS("tk_private_quotient"), "$C"},
    [TK_OP_MOD] = {OF_LONGS("tk_private_remainder"), "$C"},
    [TK_OP_NEGATE] = {"$A = 0U - $B;", NULL},
    [TK_OP_ADD_I] = {"$A = $B + (uint32_t)$C;", NULL},
    [TK_OP_MUL_I] = {"$A = $B * (uint32_t)$C;", NULL},
    [TK_OP_DIV_I] = {"$A = (uint32_t)((int32_t)$B / $C);", NULL},
    [TK_OP_MOD_I] = {"$A = (uint32_t)((int32_t)$B % $C);", NULL},
    [TK_OP_TO_FIXED] = {"$A = $B << 16;", "tk_private_fits_fixed((int32_t)$B)"},
    [TK_OP_MUL_FIXED] = {OF_LONGS("tk_private_fixed_product"), NULL},
    [TK_OP_DIV_FIXED] = {OF_LONGS("tk_fixed_div"), "$C"},

    [TK_OP_JUMP] = {"goto $A;", NULL},
    [TK_OP_IF_EQ] = {"if (tk_private_equal($A, $B)) { goto $C; }", NULL},
    [TK_OP_IF_NE] = {"if (!tk_private_equal($A, $B)) { goto $C; }", NULL},
    [TK_OP_IF_LT] = {"if (tk_private_less($A, $B)) { goto $C; }", NULL},
    [TK_OP_IF_LE] = {"if (!tk_private_less($B, $A)) { goto $C; }", NULL},
    [TK_OP_IF_EQ_I] = {"if ((int32_t)$A == $B) { goto $C; }", NULL},
    [TK_OP_IF_NE_I] = {"if ((int32_t)$A != $B) { goto $C; }", NULL},
    [TK_OP_IF_LT_I] = {"if ((int32_t)$A < $B) { goto $C; }", NULL},
    [TK_OP_IF_LE_I] = {"if ((int32_t)$A <= $B) { goto $C; }", NULL},
    [TK_OP_IF_GT_I] = {"if ((int32_t)$A > $B) { goto $C; }", NULL},
    [TK_OP_IF_GE_I] = {"if ((int32_t)$A >= $B) { goto $C; }", NULL},

    [TK_OP_LOOP] = {"fuel -= $A + 1; goto $B;", "fuel > $A"},
    [TK_OP_FOR_PREP] =
        {"if (tk_private_for_is_empty((int32_t)$A, (int32_t)$B, (int32_t)$C)) { goto $D; }", "$C"},
    [TK_OP_FOR_NEXT] = {"if (tk_private_less($A, $B)) { $A++; fuel -= $C + 1; goto $D; }\n"
                        "    $A++;",
                        "fuel > $C"},
    [TK_OP_FOR_NEXT_STEP] = {"if (tk_private_for_goes_on((int32_t)$A, (int32_t)$B, (int32_t)$C)) "
                             "{ $A += $C; fuel -= $D + 1; goto $E; }\n    $A += $C;",
                             "fuel > $D"},

    [TK_OP_LENGTH] = {"$A = tk_private_object_at(run, $B)->length;", "$B"},
    [TK_OP_GET_ELEMENT] = {"$A = " ITEM ";", HAS_ITEM},
    [TK_OP_SET_ELEMENT] = {ITEM " = $A;", HAS_ITEM},
    [TK_OP_GET_IN_GLOBAL] = {"$A = " ITEM ";", HAS_ITEM},
    [TK_OP_SET_IN_GLOBAL] = {ITEM " = $A;", HAS_ITEM},
    [TK_OP_GET_FIELD] = {"$A = " FIELD ";", "$B"},
    [TK_OP_SET_FIELD] = {FIELD " = $A;", "$B"},
    /* The first word of the result may be the index. */
    [TK_OP_GET_PAIR] = {"held = " SECOND_OF_PAIR "; $A = " FIRST_OF_PAIR "; $a = held;", HAS_ITEM},
    [TK_OP_SET_PAIR] = {FIRST_OF_PAIR " = $A; " SECOND_OF_PAIR " = $a;", HAS_ITEM},

    [TK_OP_LOAD_STRING] = {"tk_private_release(run, $A); $A = $B;", NULL},
    [TK_OP_MOVE_REF] = {SHARE("$A", "$B"), NULL},
    [TK_OP_GET_GLOBAL_REF] = {SHARE("$A", "$B"), NULL},
    [TK_OP_SET_GLOBAL_REF] = {SHARE("$B", "$A"), NULL},
    [TK_OP_GET_REF] = {SHARE("$A", "TK_PRIVATE_LINK(items, $B, $C)"), HAS_ITEM},
    [TK_OP_SET_STRING] = {SHARE("TK_PRIVATE_LINK(items, $B, $C)", "$A"), HAS_ITEM},
    [TK_OP_GET_FIELD_REF] = {SHARE("$A", "TK_PRIVATE_LINK(fields, $B, $C)"), "$B"},
    [TK_OP_SET_FIELD_STRING] = {SHARE("TK_PRIVATE_LINK(fields, $B, $C)", "$A"), "$B"},
};

static void put_c_operand(tk_native_writer *w, char letter, uint32_t value) {
    unsigned long number = value;
    if (strchr("wd", letter)) {
        tk_put_c(w, "r[%lu].v", number);
    } else if (strchr("sor", letter)) {
        tk_put_c(w, "r[%d].v", tk_ref_index(value));
    } else if (strchr("gG", letter)) {
        tk_put_c(w, "TK_PRIVATE_GLOBAL(%lu)",
                 number + (letter == 'G' ? tk_global_words(&w->bytecode) : 0));
    } else if (strchr("jJ", letter)) {
        tk_put_c(w, "at_%lu", number);
    } else if (strchr("kt", letter)) {
        tk_put_c(w, "%luU", letter == 't' ? (unsigned long)tk_ref_of_literal(value) : number);
    } else {
        tk_put_c(w, "%ld", letter == 'i' ? (long)(int16_t)value : (long)value);
    }
}

static void put_template(tk_native_writer *w, const char *text, uint32_t at) {
    const char *letters = tk_op_operands[w->code[at]];
    uint32_t operands[TK_MOST_OPERANDS] = {0};
    tk_read_operands(w, at, operands);
    for (const char *mark = strchr(text, '$'); mark; text = mark + 2, mark = strchr(text, '$')) {
        size_t index = (size_t)(tk_ascii_lower(mark[1]) - 'a');
        TK_ASSERT(index < strlen(letters));
        tk_put_c_bytes(w, text, (size_t)(mark - text));
        put_c_operand(w, letters[index], operands[index] + (mark[1] >= 'a'));
    }
    tk_put_c_bytes(w, text, strlen(text));
}

static void put_plain_op(tk_native_writer *w, const op_template *op, uint32_t at) {
    if (op->guard) {
        tk_put_c(w, "    TK_PRIVATE_CHECK(");
        put_template(w, op->guard, at);
        tk_put_c(w, ", %lu);\n", (unsigned long)at);
    }
    tk_put_c(w, "    ");
    put_template(w, op->code, at);
    tk_put_c(w, "\n");
}

static void put_library_op(tk_native_writer *w, const char *name, unsigned long at) {
    tk_put_c(w, "    TK_PRIVATE_LIBRARY(%s, %lu);\n", name, at);
}

static uint8_t built_in_at(const tk_native_writer *w, uint32_t at) {
    return w->code[at] == TK_OP_CALL_HOST ? w->built_ins[tk_read16(w->code + at + 1)] : 0;
}

static const char *name_of_built_in(uint8_t built_in) {
#define BUILT_IN_NAME(name, arguments) #name,
    static const char *const names[] = {"", TK_INLINE_MATHS(BUILT_IN_NAME)
                                                TK_INLINE_TEXT(BUILT_IN_NAME)};
    return names[built_in];
}

/* One check serves all the maths up to a label, or to an instruction that may do other work. */
static void put_work_check(tk_native_writer *w, uint32_t start) {
    unsigned long calls = 0;
    uint32_t at = start;
    do {
        calls += tk_is_inline_maths(built_in_at(w, at));
        at = tk_after_instruction(w, at);
    } while (!w->positions[at] &&
             (op_templates[w->code[at]].code || tk_is_inline_maths(built_in_at(w, at))));
    w->work_checked_to = at;
    tk_put_c(w, "    TK_PRIVATE_CHECK(*run->work >= %lu, %lu);\n", calls * TK_WORK_OF_CALL,
             (unsigned long)start);
}

static void put_maths(tk_native_writer *w, uint32_t at) {
    const uint8_t *pc = w->code + at;
    if (at >= w->work_checked_to) {
        put_work_check(w, at);
    }
    tk_put_c(w, "    *run->work -= %d;\n    r[%d].v = (uint32_t)tk_private_math_%s(",
             TK_WORK_OF_CALL, pc[3], name_of_built_in(built_in_at(w, at)));
    for (uint32_t i = 4, size = tk_after_instruction(w, at) - at; i < size; i++) {
        tk_put_c(w, "%s(int32_t)r[%d].v", i > 4 ? ", " : "", pc[i]);
    }
    tk_put_c(w, ");\n");
}

/* A string result is written in place, and a number comes back in `held`. */
static void put_text_built_in(tk_native_writer *w, uint32_t at, tk_byte_list kinds) {
    const uint8_t *operands = w->code + at + 3;
    bool gives_number = kinds.bytes[0] != TK_VALUE_STRING;
    tk_put_c(w, "    if (!tk_private_text_%s(run%s", name_of_built_in(built_in_at(w, at)),
             gives_number ? ", &held" : "");
    for (uint32_t i = gives_number; i < kinds.size; i++) {
        tk_put_c(w, ", r[%d].v",
                 kinds.bytes[i] == TK_VALUE_STRING ? tk_ref_index(operands[i]) : operands[i]);
    }
    tk_put_c(w, ")) {\n    ");
    put_library_op(w, "call_host", at);
    if (gives_number) {
        tk_put_c(w, "    } else {\n        r[%d].v = held;\n", operands[0]);
    }
    tk_put_c(w, "    }\n");
}

static void put_to_string(tk_native_writer *w, unsigned long at) {
    put_library_op(w, "to_string", at);
    if (tk_is_text_only_joined(w->code + at)) {
        tk_put_c(w, "    if (vm->pc == run->code + %lu) { goto at_%lu; }\n",
                 at + TK_JOINED_TEXT_SIZE, at + TK_JOINED_TEXT_SIZE);
    }
}

static void put_direct_host_call(tk_native_writer *w, uint32_t at, tk_byte_list kinds,
                                 bool is_method) {
    const uint8_t *pc = w->code + at;
    uint8_t result = kinds.bytes[0];
    int words = result == TK_VALUE_NONE                                    ? 0
                : result == TK_VALUE_DURATION || result == TK_VALUE_HANDLE ? 2
                                                                           : 1;
    if (is_method) {
        tk_put_c(w, "    TK_PRIVATE_CHECK(r[%d].v, %lu);\n", pc[4] + 1, (unsigned long)at);
    }
    tk_put_c(w, "    TK_PRIVATE_CALL(%lu, %lu, %lu, r + %d, %d);\n", (unsigned long)at,
             (unsigned long)tk_read16(pc + 1), (unsigned long)kinds.size - 1, words ? pc[3] : 0,
             words);
}

static void put_host_call(tk_native_writer *w, uint32_t at) {
    const uint8_t *import = tk_import_at(&w->bytecode, tk_read16(w->code + at + 1));
    tk_byte_list kinds = tk_data_at(&w->bytecode, import + TK_IMPORT_KINDS);
    bool is_method = tk_declares_method(
        (const char *)tk_data_at(&w->bytecode, import + TK_IMPORT_SIGNATURE).bytes);
    bool has_handle = kinds.size > 1 && kinds.bytes[1] == TK_VALUE_HANDLE;
    if (tk_is_inline_maths(built_in_at(w, at))) {
        put_maths(w, at);
    } else if (built_in_at(w, at)) {
        put_text_built_in(w, at, kinds);
    } else if (kinds.bytes[0] == TK_VALUE_STRING || tk_is_array_kind(kinds.bytes[0]) ||
               (is_method && !has_handle)) {
        put_library_op(w, "call_host", at);
    } else {
        put_direct_host_call(w, at, kinds, is_method);
    }
}

static void put_c_arguments(tk_native_writer *w, const uint8_t *callee, const uint8_t *argument) {
    for (int i = 0; i < callee[TK_ROUTINE_WORD_PARAMS]; i++) {
        tk_put_c(w, "        callee[%d].v = r[%d].v;\n", i, *argument++);
    }
    for (size_t i = 0; i < callee[TK_ROUTINE_REF_PARAMS]; i++) {
        tk_put_c(w, "        callee[%d].v = tk_private_retain(run, r[%d].v);\n", tk_ref_index(i),
                 tk_ref_index(*argument++));
    }
    if (callee[TK_ROUTINE_REFS] > callee[TK_ROUTINE_REF_PARAMS]) {
        tk_put_c(w, "        for (int i = %d; i >= %d; i--) { callee[i].v = 0; }\n",
                 tk_ref_index(callee[TK_ROUTINE_REF_PARAMS]),
                 tk_ref_index(callee[TK_ROUTINE_REFS] - 1U));
    }
}

static void put_c_result(tk_native_writer *w, uint32_t result, uint8_t target) {
    if (result >= TK_RESULT_REF) {
        tk_put_c(w, "        tk_private_release(run, r[%d].v);\n", tk_ref_index(target));
        tk_put_c(w, "        r[%d].v = run->result[0];\n", tk_ref_index(target));
    }
    for (int i = 0; result < TK_RESULT_REF && i < (int)result; i++) {
        tk_put_c(w, "        r[%d].v = run->result[%d];\n", target + i, i);
    }
}

/* It lays out the callee's frame as the interpreter's CALL does. */
static void put_c_call(tk_native_writer *w, uint32_t at) {
    unsigned long index = tk_read16(w->code + at + 1);
    const uint8_t *callee = tk_routine_at(&w->bytecode, index);
    unsigned long refs = callee[TK_ROUTINE_REFS];
    unsigned long next = tk_after_instruction(w, at);
    int size = 1 + (int)tk_frame_words(callee);
    tk_put_c(w,
             "    TK_PRIVATE_CHECK(fuel >= TK_PRIVATE_CALL_FUEL && "
             "run->stack_end - run->stack_top >= %d, %lu);\n",
             size, (unsigned long)at);
    tk_put_c(w,
             "    {\n        uint32_t *top = run->stack_top;\n"
             "        tk_private_register *callee = (tk_private_register *)top + %lu;\n",
             1 + TK_FRAME_HEADER + refs);
    put_c_arguments(w, callee, w->code + at + 3);
    tk_put_c(w, "        r[%d].v = %lu;\n", TK_FRAME_POSITION, next);
    tk_put_c(w, "        callee[%d].v = %luU;\n", TK_FRAME_INFO, index | refs << 16);
    tk_put_c(w,
             "        ((tk_private_register *)top)->v = (uint32_t)(callee - r);\n"
             "        run->stack_top = top + %d;\n",
             size);
    tk_put_c(w,
             "        fuel = %s_routine_%lu(vm, callee, fuel - TK_PRIVATE_CALL_FUEL, "
             "TK_PRIVATE_CALLED);\n",
             w->def->array_name, index);
    tk_put_c(w, "        if (TK_PRIVATE_RARELY(fuel < 0)) { return fuel; }\n");
    tk_put_c(w, "        run->stack_top = top;\n");
    put_c_result(w, tk_read16(callee + TK_ROUTINE_RESULT), w->code[next - 1]);
    tk_put_c(w, "    }\n");
}

/* The library returns from a frame that it has entered. */
static void put_direct_return(tk_native_writer *w, uint32_t at) {
    const uint8_t *pc = w->code + at;
    tk_put_c(w, "    if (at == TK_PRIVATE_CALLED) {\n");
    if (*pc == TK_OP_RETURN_REF) {
        tk_put_c(w, "        run->result[0] = tk_private_retain(run, r[%d].v);\n",
                 tk_ref_index(pc[1]));
    } else if (*pc != TK_OP_RETURN) {
        tk_put_c(w, "        run->result[0] = r[%d].v;\n", pc[1]);
    }
    if (*pc == TK_OP_RETURN_PAIR) {
        tk_put_c(w, "        run->result[1] = r[%d].v;\n", pc[1] + 1);
    }
    tk_put_c(w, "        goto returned;\n    }\n");
}

void tk_put_instruction(tk_native_writer *w, uint32_t routine, uint32_t at) {
    uint8_t op = w->code[at];
    if (op_templates[op].code) {
        put_plain_op(w, &op_templates[op], at);
    } else if (op == TK_OP_CALL) {
        put_c_call(w, at);
    } else if (op == TK_OP_CALL_HOST) {
        put_host_call(w, at);
    } else if (op == TK_OP_FRAME) {
        tk_put_c(w, "    r[%d].v = %lu;\n    return TK_PRIVATE_NEXT_FRAME;\n", TK_FRAME_POSITION,
                 at + 1UL);
    } else if (tk_is_task_op(op) || tk_is_return_op(op)) {
        if (tk_is_return_op(op) && w->routines[routine] & TK_IS_CALLED) {
            put_direct_return(w, at);
        }
        tk_put_c(w, "    TK_PRIVATE_STOP(TASK_OP, %lu);\n", (unsigned long)at);
    } else if (op == TK_OP_TO_STRING) {
        put_to_string(w, at);
    } else {
        put_library_op(w, op == TK_OP_CONCAT ? "concat" : "value_op", at);
    }
}
