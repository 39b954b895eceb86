/* Takes a script out of a world, with everything that would run its code. */
#include "core/state/heap.h"
#include "host_call.h"
#include "routine_number.h"
#include "script_task.h"

static bool task_belongs_to(const tk_world *world, const tk_task_record *task,
                            const tk_script *script) {
    if (tk_is_script_task(task)) {
        return tk_script_of(world, tk_top_frame(world, tk_stackless_state(task->self))) == script;
    }
    const tk_c_task_call *call = tk_c_task_call_of(world, task);
    return call && call->vm.script == script;
}

/* A deferred call can start another task, so this goes round until it finds none. */
static void kill_tasks_of_script(tk_world *world, const tk_script *script) {
    for (bool found = true; found;) {
        found = false;
        TK_EACH_RECORD (tk_task_record, task, world, TK_TASKS(world)) {
            if (tk_is_alive(task) && task_belongs_to(world, task, script)) {
                tk_kill_unread(world, tk_task_handle(world, task));
                found = true;
            }
        }
    }
}

static void remove_script_now(tk_world *world, void *argument) {
    tk_script *script = argument;
    tk_scripts *scripts = tk_scripts_of(world);
    kill_tasks_of_script(world, script);
    for (uint32_t i = 0; i < tk_global_ref_types(&script->bytecode).size / 2; i++) {
        tk_release(script, script->global_refs[i]);
    }
    tk_release(script, script->last_result);
    scripts->loaded[script->index] = 0;
    tk_free_script_tables(script);
    tk_heap_give(world, script);
    tk_review_routine_numbers(world);
}

void tk_remove_script(tk_script *script) {
    tk_on_host_stack(script->world, remove_script_now, script);
}
