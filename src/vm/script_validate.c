/* The validator's checks of loaded scripts, frames and objects. It counts the references to each
 * object in the object's heap mark, and then compares. An object that nothing leads to stays
 * unclaimed, so the core reports it as a leak. */
#include "core/debug/validate.h"
#include "core/state/heap.h"
#include "host_call.h"
#include "script_task.h"
#include "string_layout.h"

#ifdef TK_CHECKED
static void count_reference(tk_validator *check, const tk_script *script, uint32_t ref,
                            uint32_t type);

static void validate_record_object(tk_validator *check, const tk_script *script, tk_object *record,
                                   const uint8_t *type) {
    uint32_t refs = tk_record_refs(&script->bytecode, type);
    bool fits = record->length == refs + tk_read16(type + TK_TYPE_WORDS) &&
                sizeof *record + record->length * sizeof(uint32_t) <= tk_heap_block_size(record);
    (void)tk_ensure(check, fits, record, "a record has the wrong length");
    for (uint32_t i = 0; i < refs && !check->fault; i++) {
        const uint8_t *field = tk_record_field(&script->bytecode, type, i);
        count_reference(check, script, tk_slots_of(record)[i], tk_read16(field + TK_FIELD_TYPE));
    }
}

static void validate_array_object(tk_validator *check, const tk_script *script,
                                  const tk_array *array, const uint8_t *type) {
    static const char fault[] = "an array has lost its elements";
    uint32_t length = array->object.length;
    size_t each = sizeof(uint32_t) << (type[TK_TYPE_SHAPE] == TK_SHAPE_PAIRS);
    if (!length && !array->items) {
        return;
    }
    const uint32_t *items = tk_claim_block(check, (tk_ref)array->items, 0, fault);
    (void)tk_ensure(check, items && length <= tk_heap_block_size(items) / each, array, fault);
    for (uint32_t i = 0; type[TK_TYPE_SHAPE] == TK_SHAPE_REFS && i < length && !check->fault; i++) {
        count_reference(check, script, items[i], tk_read16(type + TK_TYPE_ELEMENT));
    }
}

/* A buffer begins with its reference count, as an object does, and is counted in the same way. */
static void validate_long_string(tk_validator *check, const tk_long_string *string) {
    static const char fault[] = "a long string has the wrong length or buffer";
    if (!tk_ensure(check, tk_heap_block_size(string) >= sizeof *string, string, fault)) {
        return;
    }
    tk_ref *mark = tk_heap_mark_at(check->world, (tk_ref)string->buffer);
    bool is_other_block = mark && *mark == TK_MARK_CLAIMED;
    const tk_string_buffer *buffer =
        tk_claim_block(check, (tk_ref)string->buffer, sizeof *buffer, fault);
    if (buffer && mark) {
        bool fits = buffer->used <= buffer->room &&
                    buffer->room < tk_heap_block_size(buffer) - sizeof *buffer &&
                    !((const char *)(buffer + 1))[buffer->used] && string->start >= buffer->first &&
                    string->start <= buffer->used &&
                    string->object.length <= buffer->used - string->start;
        (void)tk_ensure(check, fits && !is_other_block, string, fault);
        ++*mark;
    }
}

static void validate_short_string(tk_validator *check, const tk_object *string) {
    const uint8_t *bytes = (const uint8_t *)(string + 1);
    bool fits = string->length < tk_heap_block_size(string) - sizeof *string;
    if (tk_ensure(check, fits && !bytes[string->length], string, "a string has the wrong length")) {
        uint32_t ascii = 0;
        while (ascii < string->length && bytes[ascii] < 0x80) {
            ascii++;
        }
        (void)tk_ensure(check, !string->type || ascii == string->length, string,
                        "a string is wrongly marked as ASCII");
    }
}

static void validate_object(tk_validator *check, const tk_script *script, tk_object *object) {
    const uint8_t *type = tk_type_at(&script->bytecode, tk_type_index_of(object));
    if (object->type == 0 && tk_is_long_text(object->length)) {
        validate_long_string(check, (const tk_long_string *)object);
    } else if (tk_type_index_of(object) == 0) {
        validate_short_string(check, object);
    } else if (type[TK_TYPE_SHAPE] == TK_SHAPE_RECORD) {
        validate_record_object(check, script, object, type);
    } else {
        validate_array_object(check, script, (const tk_array *)object, type);
    }
}

/* Each object must have the type that leads to it, so this recurses no deeper than types nest. */
static void count_reference(tk_validator *check, const tk_script *script, uint32_t ref,
                            uint32_t type) {
    static const char fault[] = "a reference leads to no object of its type";
    if (!tk_is_counted(ref)) {
        bool valid =
            !ref || (type == 0 && tk_byte_list_fits(&script->bytecode, TK_SECTION_DATA, ref >> 1));
        (void)tk_ensure(check, valid, script, fault);
        return;
    }
    tk_ref *mark = tk_heap_mark_at(check->world, (tk_ref)ref);
    bool is_other_block = mark && *mark == TK_MARK_CLAIMED;
    tk_object *object = tk_claim_block(check, (tk_ref)ref, sizeof *object, fault);
    if (object && mark &&
        tk_ensure(check, !is_other_block && tk_type_index_of(object) == type, object, fault) &&
        (*mark)++ == TK_MARK_CLAIMED) {
        validate_object(check, script, object);
    }
}

/* Zero unless the frame's header lies in the heap. It may have been freed, and so be poisoned. */
static TK_UNSANITIZED uint32_t read_frame_info(const tk_world *world, tk_ref ref) {
    bool inside = ref > world->live.heap.start && ref <= world->live.heap.top && ref % 4 == 0;
    return inside ? ((const uint32_t *)tk_at(world, ref))[TK_FRAME_INFO] : 0;
}

/* A root's memory must start at `root_start`. Returns the frame, or null after a fault. */
static uint32_t *validate_frame(tk_validator *check, tk_ref ref, const void *root_start) {
    static const char fault[] = "a script's frame is damaged";
    const tk_world *world = check->world;
    uint32_t header[TK_FRAME_HEADER] = {read_frame_info(world, ref)};
    const uint32_t *copy = header + TK_FRAME_HEADER;
    bool is_root = (header[0] & TK_INFO_ROOT) != 0;
    const tk_script *script = tk_script_at(world, header[0] >> TK_INFO_SCRIPT_SHIFT);
    if (!script || tk_frame_routine(copy) >= tk_routine_count(&script->bytecode)) {
        tk_note_fault(check, ref, fault);
        return NULL;
    }
    const uint8_t *routine = tk_routine_at(&script->bytecode, tk_frame_routine(copy));
    size_t refs = routine[TK_ROUTINE_REFS];
    size_t prefix = is_root ? 0 : sizeof(tk_frame_prefix);
    tk_ref start = (tk_ref)(ref - (TK_FRAME_HEADER + refs) * sizeof(uint32_t) - prefix);
    const tk_ref *mark = tk_heap_mark_at(world, start);
    bool in_place =
        is_root ? start == tk_ref_of(world, root_start) : mark && *mark == TK_MARK_UNCLAIMED;
    (void)tk_ensure(check, in_place && tk_frame_refs(copy) == refs, root_start, fault);
    if (!tk_claim_field(check, start, prefix + tk_frame_words(routine) * sizeof(uint32_t), fault)) {
        return NULL;
    }
    uint32_t *frame = tk_at(world, ref);
    tk_byte_list types = tk_data_at(&script->bytecode, routine + TK_ROUTINE_REF_TYPES);
    (void)tk_ensure(check,
                    frame[TK_FRAME_POSITION] < tk_section_size(&script->bytecode, TK_SECTION_CODE),
                    frame, fault);
    for (size_t i = 0; i < refs; i++) {
        count_reference(check, script, *tk_frame_ref(frame, i), tk_byte_list_word(types, i));
    }
    return check->fault ? NULL : frame;
}

/* A frame's block can be claimed only once, so a cycle of callers is a fault. */
static void validate_call_stack(tk_validator *check, const tk_script_state *state) {
    uint32_t *frame = validate_frame(check, (tk_ref)state->top, state + 1);
    while (frame && !(frame[TK_FRAME_INFO] & TK_INFO_ROOT)) {
        uint32_t distance = tk_prefix_of(frame)->distance * (uint32_t)sizeof *frame;
        frame =
            validate_frame(check, (tk_ref)(tk_ref_of(check->world, frame) - distance), state + 1);
    }
}

static void validate_c_task_call(tk_validator *check, const tk_c_task_call *record) {
    uint32_t *frame = record->vm.frame;
    size_t refs =
        (size_t)((uintptr_t)frame - (uintptr_t)(record + 1)) / sizeof *frame - TK_FRAME_HEADER;
    if (!tk_ensure(check, refs <= TK_MAX_ARGUMENTS && refs == tk_frame_refs(frame), record,
                   "a script's frame is damaged")) {
        return;
    }
    for (size_t i = 0; i < refs; i++) {
        count_reference(check, record->vm.script, *tk_frame_ref(frame, i), 0);
    }
    if (record->kinds[0] == TK_VALUE_STRING) {
        count_reference(check, record->vm.script, record->call.result[0], 0);
    }
}

/* The core has checked the task's self and its list of resources. */
static void validate_frames_of_task(tk_validator *check, const tk_task_record *task) {
    static const char fault[] = "a script's frame is damaged";
    const tk_world *world = check->world;
    if (tk_is_script_task(task)) {
        const tk_script_state *state = tk_claim_field(
            check, tk_ref_of(world, tk_stackless_state(task->self)), sizeof *state, fault);
        if (state) {
            validate_call_stack(check, state);
        }
    }
    TK_EACH_VALID_LINK (ref, check, &task->resources) {
        const tk_resource *resource = tk_at(world, ref);
        if (resource->kind == &tk_script_defer_kind &&
            tk_claim_block(check, ref, sizeof(tk_script_defer), fault)) {
            const tk_script_defer *deferred = (const tk_script_defer *)resource;
            (void)validate_frame(check, (tk_ref)deferred->frame, deferred + 1);
        } else if (resource->kind == &tk_c_task_call_kind &&
                   tk_claim_block(check, ref, sizeof(tk_c_task_call), fault)) {
            validate_c_task_call(check, (const tk_c_task_call *)resource);
        }
    }
}

static void validate_loaded_script(tk_validator *check, tk_ref ref, size_t index) {
    static const char fault[] = "a loaded script is damaged";
    const tk_world *world = check->world;
    const tk_script *script = tk_claim_block(check, ref, sizeof *script, fault);
    if (!script ||
        !tk_ensure(check, script->world == world && script->index == index, script, fault)) {
        return;
    }
    tk_byte_list types = tk_global_ref_types(&script->bytecode);
    const void *tables = tk_claim_block(check, tk_untrusted_ref(world, script->imports), 0, fault);
    if (script->keys) {
        (void)tk_claim_block(check, tk_untrusted_ref(world, script->keys), 0, fault);
    }
    size_t globals_at = (uintptr_t)script->global_refs - (uintptr_t)tables;
    size_t room = tables ? tk_heap_block_size(tables) : 0;
    bool fits = globals_at % sizeof(uint32_t) == 0 && globals_at <= room &&
                types.size / 2 <= (room - globals_at) / sizeof(uint32_t);
    (void)tk_ensure(check, fits, script, fault);
    (void)tk_ensure(check, script->run.stack_top == script->stack, script,
                    "a script's stack is not empty");
    for (uint32_t i = 0; i < types.size / 2 && !check->fault; i++) {
        count_reference(check, script, script->global_refs[i], tk_byte_list_word(types, i));
    }
    count_reference(check, script, script->last_result, 0);
}

static void compare_reference_counts(tk_validator *check) {
    const tk_world *world = check->world;
    for (tk_object *block = tk_heap_next(world, NULL); block; block = tk_heap_next(world, block)) {
        tk_ref mark = *tk_heap_mark_at(world, tk_ref_of(world, block));
        (void)tk_ensure(check,
                        mark <= TK_MARK_CLAIMED ||
                            block->ref_count == (uint32_t)(mark - TK_MARK_CLAIMED),
                        block, "an object's reference count is wrong");
    }
}

void tk_validate_scripts(tk_validator *check) {
    const tk_world *world = check->world;
    const tk_scripts *scripts = tk_claim_layer_state(check, TK_LAYER_VM, sizeof *scripts);
    if (!scripts ||
        !tk_ensure(check, !scripts->nesting, scripts, "the list of scripts is damaged")) {
        return;
    }
    for (size_t i = 0; i < TK_MAX_SCRIPTS; i++) {
        if (scripts->loaded[i]) {
            validate_loaded_script(check, scripts->loaded[i], i);
        }
    }
    TK_EACH_RECORD (const tk_task_record, task, world, TK_TASKS(world)) {
        if (tk_is_alive(task) && !check->fault) {
            validate_frames_of_task(check, task);
        }
    }
    compare_reference_counts(check);
}
#endif
