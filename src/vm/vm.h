/* A loaded script, and the frames in which its routines run. */
#ifndef TICKLET_VM_VM_H
#define TICKLET_VM_VM_H

#include "bytecode_reader.h"
#include "core/task/wait.h"
#include "vm_messages.h"

/* An import, bound. */
typedef struct tk_bound_import {
    const tk_binding *binding;
    tk_host_fn *fn;
    const uint8_t *kinds; /* the result's, then each argument's */
    uint8_t count;
    bool is_method;
} tk_bound_import;

/* One block of the heap, which the tables below follow. Of all this only the globals are state. */
struct tk_script {
    tk_world *world;
    tk_bytecode_reader bytecode;
    tk_bound_import *imports;
    uint32_t *global_words, *global_refs;
    uint32_t *stack, *stack_top, *stack_end; /* empty whenever no routine is running */
    void (*on_print)(tk_world *world, const char *line, size_t length);
    void (*on_fault)(tk_world *world, const tk_fault *fault);
    int32_t max_instructions;
    uint32_t last_result; /* keeps the string that tk_script_call gave */
    uint8_t index;
};

/* The layer's state. */
typedef struct tk_scripts {
    tk_ref loaded[TK_MAX_SCRIPTS];
    uint8_t count;
    uint8_t nesting; /* of calls from C that are under way */
} tk_scripts;

static inline tk_scripts *tk_scripts_of(const tk_world *world) {
    return world->live.layers[TK_LAYER_VM].state;
}

/* A frame is known by a pointer to its first word register:
 *
 *     prefix | reference n-1 ... reference 0 | INFO | POSITION | word 0 ... word m-1
 *
 * The routine's entry gives n, m and the type of each reference, at every point in its code.
 * POSITION is where it goes on, as an offset in the code. Unless the frame is a root, its prefix
 * ends with its distance in words from its caller. A routine that cannot wait has its frame on the
 * script's stack. A task's first frame is part of the task, and each waiting call adds a block. */
enum { TK_FRAME_POSITION = -1, TK_FRAME_INFO = -2, TK_FRAME_HEADER = 2 };

/* INFO holds the routine in its low 16 bits, then n, these flags, and for a root the script. */
#define TK_INFO_REFS 0x00FF0000U
#define TK_INFO_ROOT 0x01000000U
#define TK_INFO_PENDING 0x02000000U      /* POSITION is at a RESUME whose wait has begun */
#define TK_INFO_WOKEN 0x04000000U        /* and whose hook has waited */
#define TK_INFO_START_FAILED 0x08000000U /* there was no room for its arguments */
#define TK_INFO_SCRIPT_SHIFT 28

/* The prefix of a task's first frame, and so the start of its machine's state. */
typedef struct tk_script_state {
    uint32_t top; /* the ref of its innermost frame */
    int32_t wait_err;
} tk_script_state;

/* The prefix of a waiting call's frame. */
typedef struct tk_frame_prefix {
    uint32_t depth; /* the words in this frame and its callers, bar the root */
    uint32_t distance;
} tk_frame_prefix;

static inline uint32_t *tk_frame_ref(uint32_t *frame, size_t index) {
    return frame - TK_FRAME_HEADER - 1 - index;
}

static inline uint32_t tk_frame_routine(const uint32_t *frame) {
    return frame[TK_FRAME_INFO] & 0xFFFF;
}

static inline uint32_t tk_frame_refs(const uint32_t *frame) {
    return frame[TK_FRAME_INFO] >> 16 & 0xFF;
}

static inline tk_frame_prefix *tk_prefix_of(uint32_t *frame) {
    return (tk_frame_prefix *)(frame - TK_FRAME_HEADER - tk_frame_refs(frame)) - 1;
}

/* Null for a root. */
static inline uint32_t *tk_frame_caller(uint32_t *frame) {
    return frame[TK_FRAME_INFO] & TK_INFO_ROOT
               ? NULL
               : frame - (int32_t)*tk_frame_ref(frame, tk_frame_refs(frame));
}

/* For a frame of a task. */
static inline uint32_t tk_frame_depth(uint32_t *frame) {
    return frame[TK_FRAME_INFO] & TK_INFO_ROOT ? 0 : tk_prefix_of(frame)->depth;
}

/* For any frame that is not on the stack. */
static inline tk_script *tk_script_of(const tk_world *world, const uint32_t *frame) {
    return tk_at(world, tk_scripts_of(world)->loaded[frame[TK_FRAME_INFO] >> TK_INFO_SCRIPT_SHIFT]);
}

static inline uint32_t *tk_top_frame(const tk_world *world, const tk_script_state *state) {
    return tk_at(world, (tk_ref)state->top);
}

/* Without the prefix. */
static inline size_t tk_frame_words(const uint8_t *routine) {
    return (size_t)TK_FRAME_HEADER + routine[TK_ROUTINE_REFS] + routine[TK_ROUTINE_WORDS];
}

/* The bytes of a call's operands: its routine, its arguments and its result. */
static inline size_t tk_call_size(const uint8_t *routine) {
    return (size_t)3 + routine[TK_ROUTINE_WORD_PARAMS] + routine[TK_ROUTINE_REF_PARAMS];
}

/* Lays out a zeroed frame in tk_frame_words of memory. */
uint32_t *tk_frame_init(const tk_script *script, void *memory, uint32_t routine, uint32_t flags);

/* `arguments` are the caller's registers, as a call's operands name them. */
void tk_frame_copy_arguments(const tk_script *script, uint32_t *frame, uint32_t *caller,
                             const uint8_t *arguments);

/* Lets go of its references. */
void tk_frame_release_refs(const tk_script *script, uint32_t *frame);

void tk_visit_frame(const tk_script *script, uint32_t *frame, tk_state_visitor *out);

/* Writes the places of a frame and its callers, and returns how many there are. */
size_t tk_frame_trace(const tk_script *script, uint32_t *frame, tk_source_place *places,
                      size_t capacity);

/* One stretch of execution, on the C stack. */
typedef struct tk_vm {
    tk_world *world;
    tk_script *script;
    tk_self *self; /* null outside a task */
    uint32_t *frame;
    uint32_t *base_frame; /* the innermost frame that the interpreter did not put on the stack */
    const uint8_t *pc;
    int32_t fuel;
    uint32_t result[2]; /* of the floor; a reference is owned */
} tk_vm;

/* What follows an instruction. */
typedef enum tk_flow {
    TK_FLOW_CONTINUE,
    TK_FLOW_WAITING,
    TK_FLOW_RETURNED,
    TK_FLOW_FAILED, /* a run-time error was reported, or the task has ended */
} tk_flow;

static inline tk_script_state *tk_vm_task_state(const tk_vm *vm) {
    return tk_stackless_state(vm->self);
}

static inline const uint8_t *tk_code_of_script(const tk_script *script) {
    return script->bytecode.sections[TK_SECTION_CODE];
}

static inline tk_vm tk_vm_of(tk_script *script, tk_self *self, uint32_t *frame) {
    return (tk_vm){.world = script->world,
                   .script = script,
                   .self = self,
                   .frame = frame,
                   .base_frame = frame,
                   .pc = tk_code_of_script(script) + frame[TK_FRAME_POSITION],
                   .fuel = script->max_instructions};
}

/* After anything that may have run other code. */
static inline tk_flow tk_continue_if_alive(const tk_vm *vm) {
    return vm->self && tk_stackless_stopped(vm->self) ? TK_FLOW_FAILED : TK_FLOW_CONTINUE;
}

/* Runs until the flow is not TK_FLOW_CONTINUE, and leaves the stack as it found it. */
tk_flow tk_interpret(tk_vm *vm);

/* The instructions that the interpreter's loop leaves to others. Each moves run->pc on. */
tk_flow tk_exec_value_op(tk_vm *vm);
tk_flow tk_exec_task_op(tk_vm *vm);
tk_flow tk_exec_return(tk_vm *vm);

/* Runs a root frame that cannot wait, outside any task, and closes it. `result` may be null. */
bool tk_call_outside_task(tk_script *script, uint32_t *frame, uint32_t *result);

/* Reports a run-time error at run->pc, and returns TK_FLOW_FAILED. */
TK_COLD tk_flow tk_runtime_error(tk_vm *vm, const char *format, ...) TK_FORMAT(2, 3);
TK_COLD tk_flow tk_runtime_error_list(tk_vm *vm, const char *format, va_list *arguments);

/* "a long" and so on. */
const char *tk_kind_name(unsigned kind);

#endif
