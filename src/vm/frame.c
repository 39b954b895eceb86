/* Frames, and the run-time errors that show them. */
#include "core/debug/state_visitor.h"
#include "object.h"

/* Each level is an interpreter on the host's stack. */
#define MAX_NESTED_CALLS (TK_BARE_METAL ? 4 : 64)

uint32_t *tk_frame_init(const tk_script *script, void *memory, uint32_t routine, uint32_t flags) {
    const uint8_t *entry = tk_routine_at(&script->bytecode, routine);
    uint32_t refs = entry[TK_ROUTINE_REFS];
    uint32_t *frame = (uint32_t *)memory + refs + TK_FRAME_HEADER;
    tk_fill(memory, 0, tk_frame_words(entry) * sizeof *frame);
    frame[TK_FRAME_INFO] =
        routine | refs << 16 | flags | (uint32_t)script->index << TK_INFO_SCRIPT_SHIFT;
    frame[TK_FRAME_POSITION] = tk_read32(entry + TK_ROUTINE_CODE);
    return frame;
}

void tk_frame_copy_arguments(const tk_script *script, uint32_t *frame, uint32_t *caller,
                             const uint8_t *arguments) {
    const uint8_t *entry = tk_routine_at(&script->bytecode, tk_frame_routine(frame));
    for (size_t i = 0; i < entry[TK_ROUTINE_WORD_PARAMS]; i++) {
        frame[i] = caller[*arguments++];
    }
    for (size_t i = 0; i < entry[TK_ROUTINE_REF_PARAMS]; i++) {
        *tk_frame_ref(frame, i) = tk_retain(script->world, *tk_frame_ref(caller, *arguments++));
    }
}

void tk_frame_release_refs(const tk_script *script, uint32_t *frame) {
    for (uint32_t i = 0; i < tk_frame_refs(frame); i++) {
        tk_store_ref(script, tk_frame_ref(frame, i), 0);
    }
}

void tk_visit_frame(const tk_script *script, uint32_t *frame, tk_state_visitor *out) {
    const uint8_t *entry = tk_routine_at(&script->bytecode, tk_frame_routine(frame));
    tk_byte_list types = tk_data_at(&script->bytecode, entry + TK_ROUTINE_REF_TYPES);
    tk_visit_field(out, "routine", frame[TK_FRAME_INFO]);
    tk_visit_field(out, "position in its code", frame[TK_FRAME_POSITION]);
    for (size_t i = 0; i < entry[TK_ROUTINE_WORDS]; i++) {
        tk_visit_field(out, "local", frame[i]);
    }
    for (size_t i = 0; i < entry[TK_ROUTINE_REFS]; i++) {
        tk_visit_ref(script, *tk_frame_ref(frame, i), tk_byte_list_word(types, i), out);
    }
}

size_t tk_frame_trace(const tk_script *script, uint32_t *frame, tk_source_place *places,
                      size_t capacity) {
    size_t depth = 0;
    for (; frame; frame = tk_frame_caller(frame), depth++) {
        if (depth < capacity) {
            places[depth] = tk_source_place_of(&script->bytecode, tk_frame_routine(frame),
                                               frame[TK_FRAME_POSITION]);
        }
    }
    return depth;
}

#define FAULT_PLACES (TK_SMALL ? 2U : 12U)

typedef struct fault_report {
    const tk_vm *vm;
    const char *format;
    va_list *arguments;
} fault_report;

static void deliver_fault(tk_world *world, void *argument) {
    const fault_report *report = argument;
    const tk_vm *vm = report->vm;
    const tk_script *script = vm->script;
    char message[TK_MESSAGE_SIZE];
    tk_source_place places[FAULT_PLACES];
    tk_fault fault = {.message = message, .places = places};
    tk_format_list(message, sizeof message, report->format, report->arguments);
    fault.depth = tk_frame_trace(script, vm->frame, places, FAULT_PLACES);
    fault.place_count = fault.depth < FAULT_PLACES ? fault.depth : FAULT_PLACES;
    places[0] = tk_source_place_of(&script->bytecode, tk_frame_routine(vm->frame),
                                   (uint32_t)(vm->pc - tk_code_of_script(script)) + 1);
    if (script->on_fault) {
        script->on_fault(world, &fault);
    } else {
        tk_refuse(world, TK_E_SCRIPT_FAULT, places->file, (unsigned)places->line,
                  (unsigned)places->column, message);
    }
}

tk_flow tk_runtime_error_list(tk_vm *vm, const char *format, va_list *arguments) {
    fault_report report = {vm, format, arguments};
    tk_on_host_stack(vm->world, deliver_fault, &report);
    return TK_FLOW_FAILED;
}

tk_flow tk_runtime_error(tk_vm *vm, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tk_runtime_error_list(vm, format, &arguments);
    va_end(arguments);
    return TK_FLOW_FAILED;
}

bool tk_call_outside_task(tk_script *script, uint32_t *frame, uint32_t *result) {
    tk_scripts *scripts = tk_scripts_of(script->world);
    const uint8_t *entry = tk_routine_at(&script->bytecode, tk_frame_routine(frame));
    tk_vm vm = tk_vm_of(script, NULL, frame);
    tk_flow flow = TK_FLOW_FAILED;
    if (scripts->nesting == MAX_NESTED_CALLS) {
        tk_runtime_error(&vm, TK_F_REENTRY, MAX_NESTED_CALLS);
    } else {
        scripts->nesting++;
        flow = tk_interpret(&vm);
        scripts->nesting--;
    }
    tk_frame_release_refs(script, frame);
    if (result) {
        result[0] = vm.result[0];
        result[1] = vm.result[1];
    } else if (tk_read16(entry + TK_ROUTINE_RESULT) >= TK_RESULT_REF) {
        tk_release(script, vm.result[0]);
    }
    return flow == TK_FLOW_RETURNED;
}

const char *tk_kind_name(unsigned kind) {
    static const char *const names[] = {"nothing",  "a long",    "a fixed",
                                        "a bool",   "a string",  "a duration",
                                        "a handle", "a routine", "an array or record"};
    return names[kind];
}
