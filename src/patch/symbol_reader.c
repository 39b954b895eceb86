/* Reads and checks a script's symbols. */
#include "symbol_reader.h"

#include "core/base/byte_stream.h"
#include "vm/frame.h"
#include "vm/opcodes.h"

/* One record that is being read. After a fault `in` has failed, and gives zeroes. */
typedef struct symbol_input {
    const tk_sym_program *program;
    tk_reader in;
} symbol_input;

/* Where variables lie: in the globals, a record or a frame. */
typedef struct slot_layout {
    tk_byte_list ref_types;
    uint32_t ref_stride; /* the bytes of each entry in that list */
    uint32_t words;
} slot_layout;

static void require_sound(symbol_input *input, bool sound) {
    input->in.failed |= !sound;
}

static uint32_t read_number(symbol_input *input) {
    return tk_fetch_number(&input->in);
}

static uint32_t read_below(symbol_input *input, uint32_t limit) {
    uint32_t value = read_number(input);
    require_sound(input, value < limit);
    return input->in.failed ? 0 : value;
}

/* Each item takes at least a byte, so a damaged count cannot ask for much memory. */
static void *read_array(symbol_input *input, uint32_t *count, size_t size) {
    *count = read_number(input);
    require_sound(input, *count <= input->in.left);
    void *items = input->in.failed || !*count
                      ? NULL
                      : tk_job_take(input->program->job, *count, size, TK_FOR_JOB);
    require_sound(input, items || !*count);
    *count = items ? *count : 0;
    return items;
}

static void read_names(symbol_input *input, tk_sym_names *names) {
    names->texts = (const char **)read_array(input, &names->count, sizeof *names->texts);
    for (uint32_t i = 0; i < names->count; i++) {
        names->texts[i] = tk_fetch_text(&input->in);
    }
}

static tk_sym_type read_type(symbol_input *input) {
    tk_sym_type type = {.handle = "", .kind = (uint8_t)read_below(input, TK_SYMBOL_ENUM + 1)};
    if (type.kind == TK_VALUE_HANDLE) {
        type.handle = tk_fetch_text(&input->in);
    } else if (type.kind == TK_KIND_OBJECT) {
        type.index = (uint16_t)read_below(input, input->program->type_count);
        require_sound(input, type.index != 0);
    } else if (type.kind == TK_SYMBOL_ENUM) {
        type.kind = TK_VALUE_LONG;
        type.index = (uint16_t)read_below(input, input->program->enum_count + 1);
    }
    return type;
}

static void read_slot(symbol_input *input, tk_sym_variable *variable, const slot_layout *layout) {
    const tk_sym_type *type = &variable->type;
    if (tk_is_reference(type)) {
        variable->slot = read_below(input, layout->ref_types.size / layout->ref_stride);
        const uint8_t *entry =
            layout->ref_types.bytes + (size_t)variable->slot * layout->ref_stride;
        require_sound(input, !input->in.failed && tk_read16(entry) == type->index);
    } else {
        variable->slot = read_below(input, layout->words);
        require_sound(input, type->kind && variable->slot + tk_words_of(type) <= layout->words);
    }
}

static void read_variable(symbol_input *input, tk_sym_variable *variable,
                          const slot_layout *layout) {
    read_names(input, &variable->names);
    variable->type = read_type(input);
    read_slot(input, variable, layout);
    uint32_t rank = 0;
    uint32_t *bounds = read_array(input, &rank, sizeof *bounds);
    for (uint32_t i = 0; i < rank; i++) {
        bounds[i] = read_number(input);
    }
    require_sound(input, rank <= TK_MAX_TYPE_DEPTH);
    variable->bounds = bounds;
    variable->rank = (uint8_t)rank;
}

static void read_enums(symbol_input *input, tk_sym_program *program) {
    program->enums = read_array(input, &program->enum_count, sizeof *program->enums);
    require_sound(input, program->enum_count <= TK_MAX_TABLE);
    for (tk_sym_enum *type = program->enums; type && type < program->enums + program->enum_count;
         type++) {
        read_names(input, &type->names);
        type->members = read_array(input, &type->member_count, sizeof *type->members);
        for (uint32_t i = 0; i < type->member_count; i++) {
            read_names(input, &type->members[i].names);
        }
    }
}

static void read_record_type(symbol_input *input, tk_sym_object *record, const uint8_t *entry) {
    slot_layout layout = {tk_data_at(input->program->bytecode, entry + TK_TYPE_FIELDS),
                          TK_FIELD_SIZE, tk_read16(entry + TK_TYPE_WORDS)};
    uint32_t next_ref = 0;
    read_names(input, &record->names);
    record->fields = read_array(input, &record->field_count, sizeof *record->fields);
    require_sound(input, record->names.count > 0);
    for (uint32_t i = 0; i < record->field_count; i++) {
        tk_sym_variable *field = &record->fields[i];
        read_variable(input, field, &layout);
        /* No two fields may share a reference, or one value would be put over another. */
        require_sound(input, !tk_is_reference(&field->type) || field->slot == next_ref++);
    }
}

static void read_array_type(symbol_input *input, tk_sym_object *array, const uint8_t *entry) {
    array->element = read_type(input);
    const tk_sym_type *element = &array->element;
    uint8_t shape = tk_is_reference(element)    ? TK_SHAPE_REFS
                    : tk_words_of(element) == 2 ? TK_SHAPE_PAIRS
                                                : TK_SHAPE_WORDS;
    require_sound(input, element->kind && entry[TK_TYPE_SHAPE] == shape &&
                             (shape != TK_SHAPE_REFS ||
                              tk_read16(entry + TK_TYPE_ELEMENT) == element->index));
}

static void read_global(symbol_input *input, tk_sym_global *global) {
    const tk_sym_program *program = input->program;
    slot_layout layout = {tk_global_ref_types(program->bytecode), 2,
                          tk_global_words(program->bytecode)};
    read_variable(input, &global->variable, &layout);
    if (read_below(input, 2)) {
        global->routine = read_number(input);
        global->start = read_number(input);
        global->end = read_number(input);
        require_sound(input, program->whole_indexes ||
                                 (global->routine < program->routine_count &&
                                  tk_is_instruction_at(program, global->routine, global->start) &&
                                  tk_is_instruction_at(program, global->routine, global->end)));
    }
}

/* The record of a routine or, with TK_NO_INDEX, of the program. The offsets have been verified. */
static symbol_input open_record(const tk_sym_program *program, uint32_t routine) {
    const uint8_t *symbols = program->bytecode->symbols;
    uint32_t next = routine + 1;
    uint32_t start =
        next ? tk_read32(symbols + 4 * (size_t)routine) : 4 * (program->routine_count + 1);
    return (symbol_input){program,
                          {symbols + start, tk_read32(symbols + 4 * (size_t)next) - start, false}};
}

static void read_routine_head(symbol_input *input, tk_sym_routine *routine) {
    routine->flags = (uint8_t)read_number(input);
    read_names(input, &routine->names);
    require_sound(input, routine->names.count > 0);
}

bool tk_read_program(tk_sym_program *program) {
    const tk_bytecode_reader *bytecode = program->bytecode;
    TK_ASSERT(bytecode->symbols);
    program->type_count = tk_section_size(bytecode, TK_SECTION_TYPES) / TK_TYPE_SIZE;
    program->routine_count = tk_routine_count(bytecode);
    program->types = TK_JOB_ARRAY(program->job, tk_sym_object, program->type_count, TK_FOR_JOB);
    program->routines =
        TK_JOB_ARRAY(program->job, tk_sym_routine, program->routine_count, TK_FOR_JOB);
    if (!program->routines) {
        return false;
    }
    symbol_input input = open_record(program, TK_NO_INDEX);
    read_enums(&input, program);
    for (uint32_t i = 1; i < program->type_count; i++) {
        const uint8_t *entry = tk_type_at(bytecode, i);
        (entry[TK_TYPE_SHAPE] == TK_SHAPE_RECORD ? read_record_type : read_array_type)(
            &input, &program->types[i], entry);
    }
    program->globals = read_array(&input, &program->global_count, sizeof *program->globals);
    for (uint32_t i = 0; i < program->global_count; i++) {
        read_global(&input, &program->globals[i]);
    }
    for (uint32_t i = 0; i < program->routine_count && !input.in.failed; i++) {
        input = open_record(program, i);
        program->routines[i].index = (uint16_t)i;
        read_routine_head(&input, &program->routines[i]);
    }
    return tk_job_check(program->job, !input.in.failed, "types, globals or names");
}

static void read_statement_hashes(symbol_input *input, tk_sym_statement *statement,
                                  uint32_t flags) {
    if (flags & TK_STATEMENT_HAS_HASHES) {
        statement->hash = tk_fetch_word(&input->in);
        statement->former =
            flags & TK_STATEMENT_HAS_FORMER ? tk_fetch_word(&input->in) : statement->hash;
        const uint8_t *shape = tk_fetch_bytes(&input->in, 2);
        statement->shape = (uint16_t)(shape ? tk_read16(shape) : 0);
        statement->words = tk_fetch_word(&input->in);
    }
    statement->has_mark = (flags & TK_STATEMENT_HAS_MARK) != 0;
    statement->mark = statement->has_mark ? tk_fetch_word(&input->in) : 0;
}

/* Blocks nest only so deep, which bounds each walk up through the parents. */
static void link_statement(symbol_input *input, tk_sym_routine *routine, uint32_t index) {
    tk_sym_statement *statements = routine->statements;
    uint32_t parent = statements[index].parent;
    uint32_t depth = 0;
    for (uint32_t above = parent; above != TK_NO_INDEX && !input->in.failed;
         above = statements[above].parent) {
        require_sound(input, ++depth <= TK_MAX_STATEMENT_DEPTH);
    }
    uint32_t *last =
        parent == TK_NO_INDEX ? &routine->last_top_level : &statements[parent].last_child;
    statements[index].previous = *last;
    if (*last != TK_NO_INDEX) {
        statements[*last].next = index;
    }
    *last = index;
}

static void read_statement(symbol_input *input, tk_sym_routine *routine, uint32_t index) {
    tk_sym_statement *statement = &routine->statements[index];
    uint32_t flags = read_number(input);
    uint32_t distance = read_below(input, index + 1);
    statement->kind = (uint8_t)(flags & TK_STATEMENT_KIND_MASK);
    statement->parent = distance ? index - distance : TK_NO_INDEX;
    statement->next = statement->last_child = statement->first_wait = TK_NO_INDEX;
    statement->start = read_number(input);
    statement->end = statement->start + read_number(input);
    statement->body = statement->kind ? statement->start + read_number(input) : statement->end;
    read_statement_hashes(input, statement, flags);
    link_statement(input, routine, index);
}

static void read_first_value(symbol_input *input, const tk_sym_routine *routine,
                             tk_sym_local *local) {
    const tk_sym_program *program = input->program;
    uint8_t kind = local->variable.type.kind;
    local->first_kind = (uint8_t)read_below(input, TK_FIRST_STATEMENT + 1);
    if (local->first_kind == TK_FIRST_WORDS) {
        local->first_value[0] = tk_fetch_word(&input->in);
        local->first_value[1] = tk_fetch_word(&input->in);
        require_sound(input, !tk_is_reference(&local->variable.type));
    } else if (local->first_kind == TK_FIRST_STRING) {
        local->first_value[0] = read_number(input);
        require_sound(input, kind == TK_VALUE_STRING &&
                                 (program->whole_indexes ||
                                  tk_byte_list_fits(program->bytecode, TK_SECTION_DATA,
                                                    local->first_value[0])));
    } else if (local->first_kind == TK_FIRST_STATEMENT) {
        local->first_value[0] = read_below(input, routine->statement_count);
        require_sound(input, kind == TK_KIND_OBJECT);
    }
}

static void read_local(symbol_input *input, tk_sym_routine *routine, uint32_t index,
                       const slot_layout *layout) {
    tk_sym_local *local = &routine->locals[index];
    read_variable(input, &local->variable, layout);
    local->role = (uint8_t)read_below(input, TK_LOCAL_INDEX + 1);
    local->start = read_number(input);
    local->end = local->start + read_number(input);
    read_first_value(input, routine, local);
    local->loop = local->role ? read_below(input, routine->statement_count) : TK_NO_INDEX;
    require_sound(input, !index || local->start >= local[-1].start);
    local->outer = index - 1;
    while (local->outer != TK_NO_INDEX && routine->locals[local->outer].end <= local->start) {
        local->outer = routine->locals[local->outer].outer;
    }
}

static void read_wait_operand(symbol_input *input, tk_sym_wait *wait, const slot_layout *layout) {
    wait->signature = "";
    if (wait->op == TK_OP_WAIT_CALL) {
        wait->operand = read_number(input);
    } else if (wait->op == TK_OP_MORE_FRAMES) {
        wait->operand = read_below(input, layout->words);
    } else if (wait->op == TK_OP_RESUME_WAIT) {
        wait->operand = read_below(input, layout->words);
        wait->signature = tk_fetch_text(&input->in);
        require_sound(input, wait->operand + TK_WAIT_WORDS <= layout->words);
    }
}

/* A frame will be put at this wait, and a callee returns through the call that is before `after`.
 */
static bool wait_agrees_with_code(const tk_sym_program *program, uint32_t routine,
                                  const tk_sym_wait *wait) {
    if (!tk_is_instruction_at(program, routine, wait->at) ||
        !tk_is_instruction_at(program, routine, wait->after)) {
        return false;
    }
    const tk_bytecode_reader *bytecode = program->bytecode;
    const uint8_t *pc =
        bytecode->sections[TK_SECTION_CODE] + tk_code_start_of(program, routine) + wait->at;
    return *pc == wait->op && (wait->op != TK_OP_WAIT_VALUE || wait->after == wait->at + 2) &&
           (wait->op != TK_OP_WAIT_CALL ||
            (tk_read16(pc + 1) == wait->operand &&
             wait->after == wait->at + 1 + tk_call_size(tk_routine_at(bytecode, wait->operand))));
}

static void read_wait(symbol_input *input, tk_sym_routine *routine, uint32_t index,
                      const slot_layout *layout) {
    tk_sym_wait *wait = &routine->waits[index];
    wait->op = (uint8_t)read_number(input);
    wait->statement = read_below(input, routine->statement_count);
    wait->at = read_number(input);
    wait->after = wait->at + read_number(input);
    wait->restart = read_number(input);
    wait->result.type = read_type(input);
    if (wait->result.type.kind) {
        read_slot(input, &wait->result, layout);
    }
    wait->pendings = read_array(input, &wait->pending_count, sizeof *wait->pendings);
    require_sound(input, wait->pending_count <= 2 * TK_MAX_REGISTERS);
    for (uint32_t i = 0; i < wait->pending_count; i++) {
        wait->pendings[i].hash = tk_fetch_word(&input->in);
        wait->pendings[i].variable.type = read_type(input);
        read_slot(input, &wait->pendings[i].variable, layout);
    }
    read_wait_operand(input, wait, layout);
    require_sound(input, !index || wait->at > wait[-1].at);
    require_sound(input, input->program->whole_indexes ||
                             wait_agrees_with_code(input->program, routine->index, wait));
    if (!input->in.failed && routine->statements[wait->statement].first_wait == TK_NO_INDEX) {
        routine->statements[wait->statement].first_wait = index;
    }
}

bool tk_read_routine(const tk_sym_program *program, tk_sym_routine *routine) {
    const uint8_t *entry = tk_routine_at(program->bytecode, routine->index);
    slot_layout layout = {tk_data_at(program->bytecode, entry + TK_ROUTINE_REF_TYPES), 2,
                          entry[TK_ROUTINE_WORDS]};
    symbol_input input = open_record(program, routine->index);
    read_routine_head(&input, routine);
    routine->last_top_level = TK_NO_INDEX;
    routine->statements =
        read_array(&input, &routine->statement_count, sizeof *routine->statements);
    for (uint32_t i = 0; i < routine->statement_count; i++) {
        read_statement(&input, routine, i);
    }
    routine->locals = read_array(&input, &routine->local_count, sizeof *routine->locals);
    for (uint32_t i = 0; i < routine->local_count; i++) {
        read_local(&input, routine, i, &layout);
    }
    routine->waits = read_array(&input, &routine->wait_count, sizeof *routine->waits);
    for (uint32_t i = 0; i < routine->wait_count; i++) {
        read_wait(&input, routine, i, &layout);
    }
    return tk_job_check(program->job, !input.in.failed, "routine");
}

uint32_t tk_whole_index_of(const tk_sym_program *program, uint32_t routine) {
    return program->whole_indexes ? tk_read16(program->whole_indexes + 2 * (size_t)routine)
                                  : routine;
}

uint32_t tk_routine_in_program(const tk_sym_program *program, uint32_t whole_index) {
    uint32_t low = program->whole_indexes ? 0 : whole_index;
    uint32_t high = program->whole_indexes ? program->routine_count : low;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (tk_whole_index_of(program, middle) < whole_index) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    bool found = low < program->routine_count && tk_whole_index_of(program, low) == whole_index;
    return found ? low : TK_NO_INDEX;
}

bool tk_is_instruction_at(const tk_sym_program *program, uint32_t routine, uint32_t offset) {
    return offset <= TK_MAX_SECTION &&
           tk_is_instruction_of(program->bytecode, routine,
                                tk_code_start_of(program, routine) + offset);
}
