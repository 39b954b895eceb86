/* Reports a script's run-time error or warning, with a stack trace, to the game. */
#include "script_tracer.h"

/* The most frames that a stack trace shows. */
#define FAULT_PLACES (TK_SMALL ? 2U : 12U)

/* The arguments of deliver_fault, which runs on the host's stack. */
typedef struct fault_report {
    const tk_vm *vm;
    const char *format;
    va_list *arguments;
    void (*deliver)(tk_world *world, const tk_fault *fault);
    bool is_warning;
} fault_report;

static void refuse_for_fault(tk_world *world, const tk_fault *fault) {
    tk_refuse(world, TK_E_SCRIPT_FAULT, fault->places->file, (unsigned)fault->places->line,
              (unsigned)fault->places->column, fault->message);
}

static void log_warning(tk_world *world, const tk_fault *warning) {
    char line[2 * TK_MESSAGE_SIZE];
    (void)world;
    tk_format(line, sizeof line, TK_W_PLACE, warning->places->file, (unsigned)warning->places->line,
              (unsigned)warning->places->column, warning->message);
    tk_port_log(line);
}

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
#if TK_DEBUG_TOOLS
    if (world->script_tracer && !report->is_warning) {
        world->script_tracer->on_fault(world->script_tracer, vm, message);
    }
#endif
    report->deliver(world, &fault);
}

/* Null unless a debugger is calling a binding for itself. */
static char *caught_message(const tk_vm *vm) {
#if TK_DEBUG_TOOLS
    return vm->world->script_tracer ? vm->world->script_tracer->caught : NULL;
#else
    (void)vm;
    return NULL;
#endif
}

tk_flow tk_runtime_error_list(tk_vm *vm, const char *format, va_list *arguments) {
    fault_report report = {vm, format, arguments,
                           vm->script->on_fault ? vm->script->on_fault : refuse_for_fault, false};
    if (caught_message(vm)) {
        tk_format_list(caught_message(vm), TK_MESSAGE_SIZE, format, arguments);
    } else {
        tk_on_host_stack(vm->world, deliver_fault, &report);
    }
    return TK_FLOW_FAILED;
}

tk_flow tk_runtime_error(tk_vm *vm, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tk_runtime_error_list(vm, format, &arguments);
    va_end(arguments);
    return TK_FLOW_FAILED;
}

/* A step that is run again gave its warnings the first time, but a restore may have cleared their
 * bits. */
void tk_runtime_warning(const tk_vm *vm, const char *format, ...) {
    if (caught_message(vm)) {
        return;
    }
    tk_script *script = vm->script;
    size_t place = (size_t)(vm->pc - tk_code_of_script(script)) / TK_CODE_PER_WARNING;
    uint32_t *word = &script->warned[place / 32 % tk_warned_words(&script->bytecode)];
    uint32_t bit = (uint32_t)1 << place % 32;
    bool is_new = !(*word & bit) && !vm->world->stepping_again;
    *word |= bit;
    if (is_new) {
        va_list arguments;
        va_start(arguments, format);
        fault_report report = {vm, format, &arguments,
                               script->on_warning ? script->on_warning : log_warning, true};
        tk_on_host_stack(vm->world, deliver_fault, &report);
        va_end(arguments);
    }
}

const char *tk_kind_name(unsigned kind) {
    TK_ASSERT(kind <= TK_KIND_OBJECT || kind == TK_KIND_ARRAY || tk_is_array_kind(kind));
    static const char *const arrays[] = {
        "an array",           "an array of long",     "an array of fixed",  "an array of bool",
        "an array of string", "an array of duration", "an array of handles"};
    static const char *const names[] = {"nothing",  "a long",    "a fixed",
                                        "a bool",   "a string",  "a duration",
                                        "a handle", "a routine", "an array or record"};
    return kind < TK_KIND_ARRAY ? names[kind] : arrays[kind - TK_KIND_ARRAY];
}
