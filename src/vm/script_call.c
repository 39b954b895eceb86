/* Calls a script's routines from C, or spawns them as tasks. */
#include "core/state/heap.h"
#include "object.h"
#include "routine_number.h"
#include "script_task.h"

/* Returns the routine's index, or TK_NO_ROUTINE after a refusal. */
static uint32_t check_invocation(const tk_invocation *invocation, const char *call) {
    if (!invocation || !invocation->script) {
        tk_port_log("a routine was asked of a null script");
        return TK_NO_ROUTINE;
    }
    const tk_world *world = invocation->script->world;
    const tk_bytecode_reader *bytecode = &invocation->script->bytecode;
    if (!invocation->routine || (invocation->arg_count && !invocation->args)) {
        tk_refuse(world, TK_E_NULL, call, invocation->routine ? "args" : "routine");
        return TK_NO_ROUTINE;
    }
    uint32_t routine = tk_find_routine(bytecode, invocation->routine);
    if (routine == TK_NO_ROUTINE) {
        tk_refuse(world, TK_E_NO_SUCH_ROUTINE, call, invocation->routine);
        return TK_NO_ROUTINE;
    }
    tk_byte_list kinds = tk_debug_list(bytecode, routine, TK_DEBUG_KINDS);
    if (invocation->arg_count != kinds.size - 1) {
        tk_refuse(world, TK_E_ARGUMENT_COUNT, call, invocation->routine, (unsigned)kinds.size - 1,
                  kinds.size == 2 ? "" : "s", invocation->arg_count);
        return TK_NO_ROUTINE;
    }
    for (size_t i = 0; i < invocation->arg_count; i++) {
        uint8_t kind = kinds.bytes[i + 1];
        if (kind > TK_VALUE_HANDLE || invocation->args[i].type != (tk_value_type)kind) {
            tk_refuse(world, TK_E_ARGUMENT_TYPE, call, i, invocation->routine, tk_kind_name(kind));
            return TK_NO_ROUTINE;
        }
    }
    return routine;
}

/* Copies the arguments into the frame. Returns false if the heap has no room for a string. */
static bool pass_values(const tk_invocation *invocation, uint32_t *frame) {
    uint32_t *word = frame;
    size_t refs = 0;
    for (size_t i = 0; i < invocation->arg_count; i++) {
        const tk_value *value = &invocation->args[i];
        if (value->type == TK_VALUE_STRING) {
            const char *text = value->as.string ? value->as.string : "";
            if (!tk_string_new(invocation->script->world, text, tk_text_length(text),
                               tk_frame_ref(frame, refs++))) {
                return false;
            }
        } else {
            word += tk_store_plain_value(word, value);
        }
    }
    return true;
}

/* Only the start differs from a task that a script starts, so it then takes the usual hooks. */
static void start_invoked_task(tk_self *self, void *state) {
    const tk_invocation *invocation = (const tk_invocation *)self->value;
    uint32_t routine = tk_find_routine(&invocation->script->bytecode, invocation->routine);
    uint32_t *frame = tk_init_root_frame(invocation->script, state, routine);
    if (!pass_values(invocation, frame)) {
        frame[TK_FRAME_INFO] |= TK_INFO_START_FAILED;
    }
    tk_record_of(self)->stackless = &tk_script_task_type;
}

/* A reload may have changed the routine since the def was made. */
static size_t measure_invoked_task(const tk_world *world, const void *pointer, size_t args_size) {
    const tk_invocation *invocation = pointer;
    if (!world->code_changes) {
        return args_size;
    }
    uint32_t routine = check_invocation(invocation, "tk_spawn");
    return routine == TK_NO_ROUTINE
               ? 0
               : tk_def_of_routine(invocation->script, routine, NULL).args_size;
}

static tk_task_def def_of_invocation(const tk_invocation *invocation, const char *call) {
    static const tk_stackless_type invoked_task_type = {.measure = measure_invoked_task,
                                                        .start = start_invoked_task};
    uint32_t routine = check_invocation(invocation, call);
    if (routine == TK_NO_ROUTINE) {
        return (tk_task_def){.name = invocation ? invocation->routine : NULL};
    }
    tk_task_def def = tk_def_of_routine(invocation->script, routine, (void *)(uintptr_t)invocation);
    def.private_stackless = &invoked_task_type;
    def.name = invocation->routine; /* which outlasts the bytecode */
    return def;
}

tk_task_def tk_script_task(const tk_invocation *invocation) {
    return def_of_invocation(invocation, "tk_script_task");
}

tk_task tk_script_spawn(tk_script *script, const char *routine, const tk_value *args,
                        size_t arg_count) {
    tk_invocation invocation = {script, routine, args, arg_count};
    tk_task_def def = def_of_invocation(&invocation, "tk_script_spawn");
    return def.private_stackless ? tk_spawn(script->world, &def) : (tk_task){0};
}

/* The arguments and the outcome of call_directly, which runs on the host's stack. */
typedef struct direct_call {
    tk_invocation invocation;
    uint32_t routine;
    tk_value *result; /* may be null */
    tk_status status;
} direct_call;

static tk_value value_of_result(tk_script *script, uint8_t kind, const uint32_t *words) {
    if (kind == TK_VALUE_STRING) {
        tk_store_ref(script, &script->last_result, words[0]);
        return tk_string_value(tk_string_lend(script, words[0], true).bytes);
    }
    if (kind == TK_VALUE_DURATION) {
        return tk_duration_value((tk_duration){words[0], words[1]});
    }
    if (kind == TK_VALUE_HANDLE) {
        return tk_handle_value(words[0], words[1]);
    }
    return (tk_value){.type = (tk_value_type)kind, .as.number = (int32_t)words[0]};
}

static void call_directly(tk_world *world, void *argument) {
    direct_call *call = argument;
    tk_script *script = call->invocation.script;
    uint8_t kind = tk_debug_list(&script->bytecode, call->routine, TK_DEBUG_KINDS).bytes[0];
    size_t size =
        tk_frame_words(tk_routine_at(&script->bytecode, call->routine)) * sizeof(uint32_t);
    bool wanted = call->result && kind <= TK_VALUE_HANDLE;
    uint32_t words[2] = {0};
    void *memory = tk_heap_require(world, size, "tk_script_call");
    call->status = TK_ERR_CAPACITY;
    if (!memory) {
        return;
    }
    uint32_t *frame = tk_frame_init(script, memory, call->routine, TK_INFO_ROOT);
    if (!pass_values(&call->invocation, frame)) {
        tk_frame_release_refs(script, frame);
        tk_refuse(world, TK_ERR_CAPACITY, "tk_script_call: " TK_F_MEMORY);
    } else {
        call->status =
            tk_call_outside_task(script, frame, wanted ? words : NULL) ? TK_OK : TK_ERR_SCRIPT;
    }
    tk_heap_give(world, memory);
    if (call->result) {
        bool has_value = wanted && call->status == TK_OK;
        *call->result = value_of_result(script, has_value ? kind : TK_VALUE_NONE, words);
        if (call->result->type == TK_VALUE_STRING && !call->result->as.string) {
            *call->result = (tk_value){0};
            call->status = tk_refuse(world, TK_ERR_CAPACITY, "tk_script_call: " TK_F_MEMORY);
        }
    }
}

static bool routine_waits(const tk_script *script, uint32_t routine) {
    return (tk_routine_at(&script->bytecode, routine)[TK_ROUTINE_FLAGS] & TK_ROUTINE_WAITS) != 0;
}

tk_status tk_script_call(tk_script *script, const char *routine, const tk_value *args,
                         size_t arg_count, tk_value *result) {
    direct_call call = {.invocation = {script, routine, args, arg_count}, .result = result};
    call.routine = check_invocation(&call.invocation, "tk_script_call");
    if (call.routine == TK_NO_ROUTINE) {
        return TK_ERR_ARGUMENT;
    }
    if (routine_waits(script, call.routine)) {
        return tk_refuse(script->world, TK_E_ROUTINE_WAITS, routine);
    }
    tk_on_host_stack(script->world, call_directly, &call);
    return call.status;
}

void tk_run_or_start(tk_script *script, uint32_t routine) {
    if (routine_waits(script, routine)) {
        tk_start_request request = {.script = script, .routine = routine};
        tk_task_def def = tk_def_of_request(&request);
        tk_spawn(script->world, &def);
    } else {
        direct_call call = {.invocation.script = script, .routine = routine};
        tk_on_host_stack(script->world, call_directly, &call);
    }
}

size_t tk_heap_for_script_scene(const tk_world *world, const tk_scene_def *def) {
    tk_start_request request = {.routine = TK_NO_ROUTINE};
    if (def->enter == tk_run_routine || def->enter == tk_enter_script_scene) {
        request.script = tk_script_of_number(world, def->data, &request.routine);
    }
    return request.routine != TK_NO_ROUTINE && routine_waits(request.script, request.routine)
               ? TK_STACKLESS_STATE_OFFSET + tk_def_of_request(&request).args_size
               : 0;
}

void tk_run_routine(tk_world *world, intptr_t data) {
    uint32_t routine = 0;
    tk_script *script = tk_script_of_number(world, data, &routine);
    if (routine == TK_NO_ROUTINE) {
        tk_refuse(world, TK_E_NOT_A_ROUTINE);
    } else {
        tk_run_or_start(script, routine);
    }
}

void tk_enter_script_scene(tk_world *world, intptr_t number) {
    tk_run_routine(world, number);
}
