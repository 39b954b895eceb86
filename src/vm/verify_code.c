/* The verifier's last stage: the instructions. A register keeps one type for its whole routine, and
 * references begin as none, so each instruction can be checked alone, in one pass and with no
 * memory. A word may hold any bits, since an index or a handle is checked when it is used. */
#include "map.h"

#define NOT_A_TYPE 0xFFFFFFFFU

typedef struct verifier_state {
    const tk_bytecode_reader *bytecode;
    const uint8_t *code;
    const uint8_t *routine; /* the entry of the routine being checked */
    uint32_t begin, end;    /* the offsets of that routine's code */
    uint32_t start, at;     /* the offsets of the instruction, and of its next operand */
    const char *fault;      /* the first thing found wrong, or null */
} verifier_state;

static void require(verifier_state *check, bool valid, const char *fault) {
    if (!valid && !check->fault) {
        check->fault = fault;
    }
}

static uint32_t take_operand(verifier_state *check, uint32_t size) {
    uint32_t value = 0;
    require(check, size <= check->end - check->at, TK_DAMAGED "an instruction is cut short");
    for (uint32_t i = 0; i < size && !check->fault; i++) {
        value |= (uint32_t)check->code[check->at++] << 8 * i;
    }
    return value;
}

static bool starts_instruction(const verifier_state *check, uint32_t position) {
    return check->bytecode->sections[TK_SECTION_STARTS][position / 8] >> position % 8 & 1;
}

static uint32_t take_words(verifier_state *check, uint32_t count) {
    uint32_t first = take_operand(check, 1);
    require(check, first + count <= check->routine[TK_ROUTINE_WORDS],
            TK_DAMAGED "a register is out of range");
    return first;
}

/* These two return the register's type, or the string's type after a fault. */
static uint32_t take_typed(verifier_state *check, uint32_t size, tk_byte_list types) {
    uint32_t index = take_operand(check, size);
    require(check, index < types.size / 2, TK_DAMAGED "a register is out of range");
    return check->fault ? 0 : tk_byte_list_word(types, index);
}

static uint32_t take_ref(verifier_state *check) {
    return take_typed(check, 1, tk_data_at(check->bytecode, check->routine + TK_ROUTINE_REF_TYPES));
}

static void require_type(verifier_state *check, bool valid) {
    require(check, valid, TK_DAMAGED "an operand has the wrong type");
}

static void take_result(verifier_state *check, uint32_t result) {
    if (result >= TK_RESULT_REF) {
        require_type(check, take_ref(check) == result - TK_RESULT_REF);
    } else if (result != TK_RESULT_NONE) {
        take_words(check, result);
    } else {
        take_operand(check, 1);
    }
}

static void take_of_kind(verifier_state *check, uint8_t kind) {
    if (tk_is_array_kind(kind)) {
        require_type(check, tk_is_array_of_kind(check->bytecode, take_ref(check), kind));
        return;
    }
    bool pair = kind == TK_VALUE_DURATION || kind == TK_VALUE_HANDLE;
    take_result(check, kind == TK_VALUE_NONE     ? TK_RESULT_NONE
                       : kind == TK_VALUE_STRING ? TK_RESULT_REF
                       : pair                    ? TK_RESULT_PAIR
                                                 : TK_RESULT_WORD);
}

/* Checks a call's routine and arguments, but not its result. Returns the callee's entry. */
static const uint8_t *take_callee(verifier_state *check) {
    uint32_t index = take_operand(check, 2);
    require(check, index < tk_routine_count(check->bytecode),
            TK_DAMAGED "a routine is out of range");
    const uint8_t *callee = tk_routine_at(check->bytecode, check->fault ? 0 : index);
    tk_byte_list types = tk_data_at(check->bytecode, callee + TK_ROUTINE_REF_TYPES);
    for (uint32_t i = 0; i < callee[TK_ROUTINE_WORD_PARAMS]; i++) {
        take_words(check, 1);
    }
    for (uint32_t i = 0; i < callee[TK_ROUTINE_REF_PARAMS]; i++) {
        require_type(check, take_ref(check) == tk_byte_list_word(types, i));
    }
    return callee;
}

static void take_call(verifier_state *check, tk_op op) {
    const uint8_t *callee = take_callee(check);
    require_type(check,
                 op != TK_OP_TAIL_CALL || tk_read16(callee + TK_ROUTINE_RESULT) == TK_RESULT_NONE);
    require(check,
            op == TK_OP_WAIT_CALL || op == TK_OP_TAIL_CALL ||
                !(callee[TK_ROUTINE_FLAGS] & TK_ROUTINE_WAITS),
            TK_DAMAGED "a routine that waits is called as one that does not");
    take_result(check, op == TK_OP_DEFER ? TK_RESULT_NONE : tk_read16(callee + TK_ROUTINE_RESULT));
}

static void take_jump(verifier_state *check, bool back) {
    uint32_t distance = take_operand(check, 3);
    bool inside = back ? distance <= check->start - check->begin
                       : distance > 0 && distance < check->end - check->start;
    require(check,
            inside &&
                starts_instruction(check, back ? check->start - distance : check->start + distance),
            TK_DAMAGED "a jump goes astray");
}

/* Returns the type of a reference, and the value of any other operand. */
static uint32_t take_by_letter(verifier_state *check, tk_op op, char letter) {
    uint32_t value = 0;
    switch (letter) {
    case 'w':
    case 'd':
    case 'q':
        return take_words(check, letter == 'w' ? 1 : letter == 'd' ? 2 : TK_WAIT_WORDS);
    case 's':
    case 'o':
    case 'r':
        value = take_ref(check);
        require_type(check, letter == 'r' || (value == 0) == (letter == 's'));
        return value;
    case 'G':
        return take_typed(check, 2, tk_global_ref_types(check->bytecode));
    case 'g':
        value = take_operand(check, 2);
        require(check, value < tk_global_words(check->bytecode),
                TK_DAMAGED "a global is out of range");
        return value;
    case 'h':
        value = take_operand(check, 2);
        require(check, value < tk_import_count(check->bytecode),
                TK_DAMAGED "an import is out of range");
        return value;
    case 'p':
        value = take_operand(check, 2);
        require(check, value != 0, TK_DAMAGED "a constant divisor is zero");
        return value;
    case 't':
        value = take_operand(check, 3);
        require(check, tk_byte_list_fits(check->bytecode, TK_SECTION_DATA, value),
                TK_DAMAGED "a text is out of range");
        return value;
    case 'j':
    case 'J':
        take_jump(check, letter == 'J');
        return 0;
    case 'c':
        take_call(check, op);
        return 0;
    default:
        return take_operand(check, letter == 'k' ? 4 : letter == 'i' ? 2 : letter == 'b');
    }
}

static void take_host_operands(verifier_state *check, tk_op op, uint32_t index) {
    const uint8_t *import = tk_import_at(check->bytecode, index);
    tk_byte_list kinds = tk_data_at(check->bytecode, import + TK_IMPORT_KINDS);
    uint8_t letter = tk_data_at(check->bytecode, import + TK_IMPORT_SIGNATURE).bytes[0];
    require_type(check, letter != TK_IMPORT_CONSTANT &&
                            (letter == TK_IMPORT_WAIT) == (op != TK_OP_CALL_HOST));
    if (op != TK_OP_BEGIN_WAIT) {
        take_of_kind(check, kinds.bytes[0]);
    }
    for (uint32_t i = 1; i < kinds.size && op != TK_OP_RESUME_WAIT; i++) {
        take_of_kind(check, kinds.bytes[i]);
    }
}

static uint8_t shape_of_type(const verifier_state *check, uint32_t type) {
    return tk_type_at(check->bytecode, type)[TK_TYPE_SHAPE];
}

static bool is_array_type(const verifier_state *check, uint32_t type) {
    return type != NOT_A_TYPE && type != 0 && shape_of_type(check, type) != TK_SHAPE_RECORD;
}

static uint32_t element_type_of(const verifier_state *check, uint32_t type) {
    return shape_of_type(check, type) == TK_SHAPE_REFS
               ? tk_read16(tk_type_at(check->bytecode, type) + TK_TYPE_ELEMENT)
               : NOT_A_TYPE;
}

/* `wanted` is the field's type, or NOT_A_TYPE for a word. */
static bool has_field(const verifier_state *check, uint32_t record, uint32_t slot,
                      uint32_t wanted) {
    const uint8_t *type = tk_type_at(check->bytecode, record);
    if (type[TK_TYPE_SHAPE] != TK_SHAPE_RECORD) {
        return false;
    }
    uint32_t refs = tk_record_refs(check->bytecode, type);
    if (slot < refs) {
        return tk_read16(tk_record_field(check->bytecode, type, slot)) == wanted;
    }
    return wanted == NOT_A_TYPE && slot - refs < tk_read16(type + TK_TYPE_WORDS);
}

static bool can_resize(const verifier_state *check, uint32_t type, uint32_t first, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (!is_array_type(check, type)) {
            return false;
        }
        type = element_type_of(check, type);
    }
    return count > 0 && first + count <= check->routine[TK_ROUTINE_WORDS];
}

static bool is_jump_root(const verifier_state *check, uint32_t index) {
    if (index >= tk_routine_count(check->bytecode)) {
        return false;
    }
    const uint8_t *entry = tk_routine_at(check->bytecode, index);
    uint32_t start = tk_read32(entry + TK_ROUTINE_CODE);
    return !entry[TK_ROUTINE_WORDS] && !entry[TK_ROUTINE_REFS] &&
           tk_read16(entry + TK_ROUTINE_RESULT) == TK_RESULT_NONE &&
           start + TK_JUMP_ROOT_CALL_SIZE < tk_section_size(check->bytecode, TK_SECTION_CODE) &&
           check->code[start] == TK_OP_WAIT_CALL && tk_read16(check->code + start + 1) == index;
}

static bool can_sort(const verifier_state *check, uint32_t array, uint32_t slot) {
    uint32_t item = element_type_of(check, array);
    if (item == NOT_A_TYPE || item == 0) {
        return item == 0 || shape_of_type(check, array) == TK_SHAPE_WORDS;
    }
    return has_field(check, item, slot, 0) || has_field(check, item, slot, NOT_A_TYPE);
}

static bool is_map_op(tk_op op) {
    return op >= TK_OP_MAP_GET && op <= TK_OP_MAP_NEXT;
}

/* A register for one item of an array of this type. */
static void take_item(verifier_state *check, uint32_t array) {
    uint8_t shape = shape_of_type(check, array);
    take_result(check, shape == TK_SHAPE_REFS    ? TK_RESULT_REF + element_type_of(check, array)
                       : shape == TK_SHAPE_PAIRS ? TK_RESULT_PAIR
                                                 : TK_RESULT_WORD);
}

static void take_map_operands(verifier_state *check, tk_op op, uint32_t map) {
    take_item(check, tk_map_part_type(check->bytecode, map, TK_MAP_KEYS));
    if (op == TK_OP_MAP_FIND) {
        take_words(check, 1);
    } else if (op != TK_OP_MAP_REMOVE && op != TK_OP_MAP_NEXT) {
        take_item(check, tk_map_part_type(check->bytecode, map, TK_MAP_VALUES));
    }
}

static bool operands_agree(const verifier_state *check, tk_op op, const uint32_t *operand) {
    uint32_t result = tk_read16(check->routine + TK_ROUTINE_RESULT);
    switch (op) {
    case TK_OP_GET_ELEMENT:
    case TK_OP_SET_ELEMENT:
    case TK_OP_GET_IN_GLOBAL:
    case TK_OP_SET_IN_GLOBAL:
        return shape_of_type(check, operand[1]) == TK_SHAPE_WORDS;
    case TK_OP_GET_PAIR:
    case TK_OP_SET_PAIR:
        return shape_of_type(check, operand[1]) == TK_SHAPE_PAIRS;
    case TK_OP_GET_REF:
    case TK_OP_SET_STRING:
        return element_type_of(check, operand[1]) == operand[0];
    case TK_OP_GET_FIELD:
    case TK_OP_SET_FIELD:
        return has_field(check, operand[1], operand[2], NOT_A_TYPE);
    case TK_OP_GET_FIELD_REF:
    case TK_OP_SET_FIELD_STRING:
        return has_field(check, operand[1], operand[2], operand[0]);
    case TK_OP_LENGTH:
        return is_array_type(check, operand[1]);
    case TK_OP_INSERT:
    case TK_OP_REMOVE:
        return is_array_type(check, operand[0]);
    case TK_OP_RESIZE:
        return can_resize(check, operand[0], operand[1], operand[2]);
    case TK_OP_INDEX_OF:
        return tk_has_plain_items(check->bytecode, operand[0]);
    case TK_OP_SORT:
        return can_sort(check, operand[0], operand[1]);
    case TK_OP_GET_GLOBAL_REF:
    case TK_OP_SET_GLOBAL_REF:
    case TK_OP_MOVE_REF:
    case TK_OP_ASSIGN:
        return operand[0] == operand[1];
    case TK_OP_TAIL_CALL:
        return result == TK_RESULT_NONE && is_jump_root(check, operand[0]);
    case TK_OP_RETURN:
        return result == TK_RESULT_NONE;
    case TK_OP_RETURN_WORD:
        return result == TK_RESULT_WORD;
    case TK_OP_RETURN_PAIR:
        return result == TK_RESULT_PAIR;
    case TK_OP_RETURN_REF:
        return result == TK_RESULT_REF + operand[0];
    default:
        return !is_map_op(op) || tk_has_map_layout(check->bytecode, operand[0]);
    }
}

static void take_further_operands(verifier_state *check, tk_op op, const uint32_t *operand) {
    if (op == TK_OP_CALL_HOST || op == TK_OP_BEGIN_WAIT || op == TK_OP_RESUME_WAIT) {
        take_host_operands(check, op, operand[0]);
    } else if (is_map_op(op) && !check->fault) {
        take_map_operands(check, op, operand[0]);
    } else if (op == TK_OP_INDEX_OF) {
        take_item(check, operand[0]);
        take_words(check, 1);
    } else if (op == TK_OP_START) {
        take_result(check, operand[0] & TK_START_IN_GROUP ? TK_RESULT_PAIR : TK_RESULT_NONE);
        if (operand[0] & TK_START_BY_VALUE) {
            take_words(check, 1);
        } else {
            take_callee(check);
        }
        take_result(check, operand[0] & TK_START_JOINABLE ? TK_RESULT_PAIR : TK_RESULT_NONE);
    } else if (op == TK_OP_WAIT_GROUP) {
        require(check, operand[1] > 0 && operand[1] <= TK_MAX_MEMBERS,
                TK_DAMAGED "a count is out of range");
        for (uint32_t i = 0; i < operand[1]; i++) {
            take_callee(check);
            take_result(check, TK_RESULT_NONE);
        }
    }
}

static void check_one_instruction(verifier_state *check, tk_op op) {
    uint32_t operand[5] = {0};
    const char *letters = tk_op_operands[op];
    require(check, !tk_is_wait_op(op) || check->routine[TK_ROUTINE_FLAGS] & TK_ROUTINE_WAITS,
            TK_DAMAGED "a routine waits, and does not say so");
    for (size_t i = 0; letters[i]; i++) {
        operand[i] = take_by_letter(check, op, letters[i]);
    }
    if (!check->fault) {
        require_type(check, operands_agree(check, op, operand));
        take_further_operands(check, op, operand);
    }
    for (uint32_t position = check->start; position < check->at; position++) {
        require(check, starts_instruction(check, position) == (position == check->start),
                TK_DAMAGED "the map of instructions is wrong");
    }
}

static void check_routine_code(verifier_state *check) {
    uint32_t op = TK_OP_COUNT;
    while (!check->fault && check->at < check->end) {
        check->start = check->at;
        op = take_operand(check, 1);
        require(check, op < TK_OP_COUNT, TK_DAMAGED "an instruction is unknown");
        if (op < TK_OP_COUNT) {
            check_one_instruction(check, (tk_op)op);
        }
    }
    require(check, tk_is_return_op(op), TK_DAMAGED "a routine does not end in a return");
}

const char *tk_verify_code(const tk_bytecode_reader *bytecode) {
    verifier_state check = {.bytecode = bytecode, .code = bytecode->sections[TK_SECTION_CODE]};
    for (uint32_t i = 0, count = tk_routine_count(bytecode); i < count && !check.fault; i++) {
        check.routine = tk_routine_at(bytecode, i);
        check.begin = check.at;
        check.end = i + 1 < count ? tk_read32(tk_routine_at(bytecode, i + 1) + TK_ROUTINE_CODE)
                                  : tk_section_size(bytecode, TK_SECTION_CODE);
        check_routine_code(&check);
    }
    return check.fault;
}
