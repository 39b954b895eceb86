/* Signals, which wake every task that awaits them. */
#include "core/state/profile_event.h"
#include "task_resources.h"
#include "wait.h"

static tk_signal_record *find_signal(const tk_world *world, tk_signal handle) {
    return tk_pool_find(world, TK_SIGNALS(world), handle.slot, handle.generation);
}

static void destroy_signal(tk_world *world, tk_resource *resource) {
    tk_signal_record *signal = TK_CONTAINER(resource, tk_signal_record, resource);
    tk_list_leave(world, &resource->link);
    tk_wake_all(world, &signal->waiters, TK_GONE, 0);
    tk_pool_give(world, TK_SIGNALS(world), &signal->record);
}

const tk_resource_kind tk_owned_signal_kind = {"signal", destroy_signal, NULL};

tk_signal tk_signal_create_owned(tk_world *world, tk_task owner) {
    static const char call[] = "tk_signal_create";
    tk_pool *signals = TK_SIGNALS(world);
    tk_task_record *task = NULL;
    if (!tk_require_owner(world, owner, call, &task)) {
        return (tk_signal){0};
    }
    if (tk_pool_full(signals)) {
        tk_refuse(world, TK_E_POOL_FULL, call, (unsigned)signals->capacity, "max_signals");
        return (tk_signal){0};
    }
    tk_signal_record *signal = tk_pool_take(world, signals);
    *signal = (tk_signal_record){.record.generation = signal->record.generation};
    if (task) {
        tk_resource_attach(world, task, &signal->resource, &tk_owned_signal_kind);
    }
    return TK_HANDLE(tk_signal, world, signals, signal);
}

tk_signal tk_signal_create(tk_world *world) {
    return tk_signal_create_owned(world, (tk_task){0});
}

void tk_signal_destroy(tk_world *world, tk_signal handle) {
    tk_signal_record *signal = find_signal(world, handle);
    if (signal) {
        destroy_signal(world, &signal->resource);
    }
}

bool tk_signal_alive(const tk_world *world, tk_signal signal) {
    return find_signal(world, signal) != NULL;
}

void tk_signal_emit(tk_world *world, tk_signal handle, intptr_t value) {
    tk_signal_record *signal = find_signal(world, handle);
    if (signal) {
        if (TK_PROFILED(world)) {
            tk_profile_signal(world, handle, value);
        }
        tk_wake_all(world, &signal->waiters, TK_DONE, value);
    }
}

void tk_begin_await(tk_task_record *task, tk_signal handle) {
    static const char call[] = "tk_await";
    tk_signal_record *signal = find_signal(task->self->world, handle);
    if (signal) {
        tk_begin_wait_in(task, &signal->waiters, TK_STATE_SIGNAL, call);
    } else if (TK_IS_NONE(handle)) {
        tk_wait_refuse_because(task, call, "the signal is none");
    } else {
        tk_begin_settled(task, TK_GONE, call);
    }
}

bool tk_await(tk_self *self, tk_signal signal, intptr_t *value) {
    tk_task_record *task = tk_waiter(self, "tk_await");
    if (!task) {
        return false;
    }
    tk_begin_await(task, signal);
    bool done = tk_wait_finish(task);
    if (done && value) {
        *value = self->value;
    }
    return done;
}
