/* Lets a script wait for a task that is written in C. It is a host's wait: the begin hook spawns
 * the task, and the resume hook adopts it as a child and joins it. */
#include "core/state/heap.h"
#include "core/task/task_end.h"
#include "host_call.h"

static void release_c_task_call(tk_world *world, tk_resource *resource) {
    tk_c_task_call *record = (tk_c_task_call *)resource;
    tk_host_store_result(&record->call, NULL, 0);
    tk_frame_release_refs(record->vm.script, record->vm.frame);
    tk_heap_give(world, record);
}

const tk_resource_kind tk_c_task_call_kind = {"call from a script", release_c_task_call, NULL};

tk_c_task_call *tk_c_task_call_of(const tk_world *world, const tk_task_record *task) {
    return (tk_c_task_call *)tk_find_resource(world, task, &tk_c_task_call_kind);
}

static void hand_result_to_parent(tk_self *self, tk_host_call *call) {
    const tk_task_record *parent = tk_parent_of(self->world, tk_record_of(self));
    if (!parent || !tk_is_alive(parent) || !tk_is_script_task(parent)) {
        return;
    }
    uint32_t *frame = tk_top_frame(self->world, tk_stackless_state(parent->self));
    const tk_script *script = tk_script_of(self->world, frame);
    const uint8_t *pc = tk_code_of_script(script) + frame[TK_FRAME_POSITION];
    if ((frame[TK_FRAME_INFO] & TK_INFO_PENDING) &&
        script->imports[tk_read16(pc + 1)].binding == call->import->binding) {
        tk_host_store_result(call, frame, pc[4]);
    }
}

static void run_c_task(tk_self *self, void *pointer) {
    tk_host_call *call = &((tk_c_task_call *)pointer)->call;
    call->import->binding->task(self, call);
    if (call->failed) {
        tk_abort(self, TK_WAITERR_ERROR);
    }
    hand_result_to_parent(self, call);
}

/* A string literal is copied too, since the task may keep a pointer to it through a reload. */
static bool copy_arguments(tk_c_task_call *record, const tk_host_call *call) {
    const tk_script *script = call->vm->script;
    uint32_t *frame = record->vm.frame;
    uint8_t words = 0;
    uint8_t refs = 0;
    for (size_t i = 0; i < call->count; i++) {
        uint8_t kind = record->kinds[i + 1];
        if (kind != TK_VALUE_STRING) {
            size_t width = kind == TK_VALUE_DURATION || kind == TK_VALUE_HANDLE ? 2 : 1;
            tk_copy(&frame[words], &call->vm->frame[call->arguments[i]], width * sizeof *frame);
            record->registers[i] = words;
            words = (uint8_t)(words + 2);
            continue;
        }
        uint32_t string = *tk_frame_ref(call->vm->frame, call->arguments[i]);
        tk_text text = tk_text_of(script, string);
        uint32_t *copy = tk_frame_ref(frame, refs);
        record->registers[i] = refs++;
        if (tk_is_counted(string)) {
            *copy = tk_retain(script->world, string);
        } else if (!tk_string_new(script->world, text.bytes, text.length, copy)) {
            return false;
        }
    }
    return true;
}

/* Null if the heap is full. The frame names the caller's routine, for the place of an error. */
static tk_c_task_call *copy_call(const tk_host_call *call) {
    const tk_vm *vm = call->vm;
    uint32_t refs = 0;
    for (size_t i = 0; i < call->count; i++) {
        refs += call->import->kinds[i + 1] == TK_VALUE_STRING;
    }
    size_t words = refs + TK_FRAME_HEADER + 2 * (call->count - refs);
    size_t size = sizeof(tk_c_task_call) + words * sizeof(uint32_t);
    tk_c_task_call *record = tk_heap_take(vm->world, size);
    if (!record) {
        return NULL;
    }
    tk_fill(record, 0, size);
    uint32_t *frame = (uint32_t *)(record + 1) + refs + TK_FRAME_HEADER;
    frame[TK_FRAME_INFO] = tk_frame_routine(vm->frame) | refs << 16 | TK_INFO_ROOT;
    record->vm = tk_vm_of(vm->script, NULL, frame);
    record->vm.pc = vm->pc;
    record->import = *call->import;
    record->import.kinds = record->kinds;
    tk_copy(record->kinds, call->import->kinds, call->count + 1U);
    record->call = tk_host_call_of(&record->vm, &record->import, record->registers);
    if (!copy_arguments(record, call)) {
        release_c_task_call(vm->world, &record->resource);
        return NULL;
    }
    return record;
}

static void begin_c_task(tk_host_call *call, uint32_t *state) {
    const tk_vm *vm = call->vm;
    const char *name = call->import->binding->declaration;
    tk_c_task_call *record = copy_call(call);
    if (!record) {
        tk_host_failf(call, TK_F_MEMORY);
        return;
    }
    tk_task task = tk_spawn(
        vm->world,
        &(tk_task_def){.fn = run_c_task, .name = name, .pointer = record, .joinable = true});
    if (TK_IS_NONE(task)) {
        release_c_task_call(vm->world, &record->resource);
        tk_host_failf(call, TK_F_START, name);
        return;
    }
    tk_resource_attach(vm->world, tk_find_task(vm->world, task), &record->resource,
                       &tk_c_task_call_kind);
    state[0] = task.slot;
    state[1] = task.generation;
}

/* The task that `state` names, if begin_c_task spawned it, it is alive and it has no parent.
 * Otherwise null. */
static tk_task_record *unadopted_c_task(const tk_world *world, const uint32_t *state) {
    tk_task_record *task = tk_find_task(world, (tk_task){state[0], state[1]});
    bool ours = task && tk_has_stack(task) && tk_fiber_of(task)->fn == run_c_task;
    return ours && !task->family.home ? task : NULL;
}

/* Changing the group is safe only if nothing of the task's is on the old group's clock. That holds
 * while it is still in the ready queue, and its call is its only resource. */
void tk_regroup_c_task(tk_world *world, const uint32_t *state, tk_ref group) {
    tk_task_record *task = unadopted_c_task(world, state);
    if (task && task->node.record.link.home == tk_ref_of(world, &world->live.ready) &&
        task->node.state == TK_STATE_ACTIVE &&
        tk_list_first(world, task->resources) == tk_list_last(world, task->resources)) {
        task->node.group = group;
    }
}

static bool descends_from(const tk_world *world, const tk_task_record *task,
                          const tk_task_record *ancestor) {
    while (task && task != ancestor) {
        task = tk_parent_of(world, task);
    }
    return task != NULL;
}

static void resume_c_task(tk_host_call *call, uint32_t *state) {
    tk_world *world = call->vm->world;
    tk_task_record *waiter = tk_record_of(call->vm->self);
    if (tk_host_woken(call)) {
        return;
    }
    tk_task_record *task = unadopted_c_task(world, state);
    if (task && !descends_from(world, waiter, task)) {
        tk_list_append(world, &waiter->children, &task->family);
    }
    tk_host_join(call, (tk_task){state[0], state[1]});
}

/* Only for a task with no parent. Once it is a child, the core dismisses or kills it with its
 * parent. */
static void cancel_c_task(tk_host_call *call, uint32_t *state) {
    tk_world *world = call->vm->world;
    tk_task_record *task = tk_pool_find(world, TK_TASKS(world), state[0], state[1]);
    if (!task || task->family.home || !(task->node.flags & TK_TASK_JOINABLE)) {
        return;
    }
    if (task->node.state == TK_STATE_ENDED) {
        tk_task_free(world, task); /* nobody is left to read its outcome */
    } else if (!tk_is_alive(task) || unadopted_c_task(world, state)) {
        tk_clear_flags(&task->node, TK_TASK_JOINABLE);
        tk_kill(world, (tk_task){state[0], state[1]});
    }
}

const tk_host_wait tk_c_task_wait = {begin_c_task, resume_c_task, cancel_c_task};
