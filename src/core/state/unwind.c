/* A task's side of unwinding, and the exceptions that a thread puts aside at a stack switch. */
#include "unwind.h"

#include "host_stack_call.h"

#if !TK_BARE_METAL
const char tk_task_closure_name[] = "C++ task";

tk_closure *tk_closure_of_task(const tk_world *world, const tk_task_record *task) {
    TK_EACH_LINK (link, world, task->resources) {
        tk_closure *closure = TK_CONTAINER(link, tk_closure, resource.link);
        if (closure->resource.kind->name == tk_task_closure_name) {
            return closure;
        }
    }
    return NULL;
}

void tk_unwind_finish(tk_world *world) {
    tk_task_record *task = world->cpp.unwinding->task;
    tk_switch_to_host(world, task, &task->sp);
}

void tk_unwind(tk_world *world) {
    const tk_closure *closure = world->cpp.unwinding;
    closure->task->self->why = TK_KILLED;
    if (--world->cpp.waits_left == 0) {
        tk_unwind_finish(world);
    }
    if (closure->type->unwind && !closure->shields) {
        closure->type->unwind();
    }
}

static tk_exceptions exchange_exceptions(const tk_private_thread_state *thread,
                                         tk_exceptions next) {
    tk_exceptions old = {*thread->caught, *thread->uncaught, NULL};
    *thread->caught = next.caught;
    *thread->uncaught = next.uncaught;
    if (thread->context) {
        old.context = *thread->context;
        *thread->context = next.context;
    }
    return old;
}

void tk_exceptions_leave_host(tk_world *world, tk_host_exceptions *host) {
    host->thread = world->thread;
    if (world->cpp.runtime && world->cpp.runtime->locate) {
        world->cpp.runtime->locate(&world->thread); /* each time: the thread may be another */
    }
    host->own = exchange_exceptions(&world->thread, (tk_exceptions){0});
}

void tk_exceptions_return_to_host(tk_world *world, const tk_host_exceptions *host) {
    (void)exchange_exceptions(&world->thread, host->own);
    world->thread = host->thread;
}

void tk_suspend_with_exceptions(tk_world *world, tk_task_record *task, void **save) {
    /* An exception lies outside the world, so even a rewindable task cannot rewind with one. */
    tk_closure *closure = tk_closure_of_task(world, task);
    bool pins = closure && !closure->pin.home;
    if (pins) {
        tk_list_append(world, &world->cpp.pinned, &closure->pin);
    }
    tk_exceptions own = exchange_exceptions(&world->thread, (tk_exceptions){0});
    tk_switch_to_host(world, task, save);
    (void)exchange_exceptions(&world->thread, own);
    if (pins) {
        tk_list_remove(world, &closure->pin);
    }
}
#endif
