/* Reports a script's run-time error, with a stack trace, to the game's on_fault or as a refusal. */
#include "vm.h"

/* The most frames that a stack trace shows. */
#define FAULT_PLACES (TK_SMALL ? 2U : 12U)

/* The arguments of deliver_fault, which runs on the host's stack. */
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

const char *tk_kind_name(unsigned kind) {
    TK_ASSERT(kind <= TK_KIND_OBJECT);
    static const char *const names[] = {"nothing",  "a long",    "a fixed",
                                        "a bool",   "a string",  "a duration",
                                        "a handle", "a routine", "an array or record"};
    return names[kind];
}
