/* Closures as tasks, members of wait groups and defers. A task's closure is its oldest resource, so
 * its release comes after the deferred handlers and before all else that the task owns. That
 * release unwinds the task's stack, and then destroys the callable. */
#include "closure.h"

#include "core/state/guard.h"
#include "core/state/heap.h"
#include "task_end.h"
#include "wait_group.h"

#if !TK_BARE_METAL
/* A throw takes kilobytes, and on Windows holds several copies of the CPU's state. */
#ifdef _WIN32
#define LEAST_STACK_TO_THROW ((size_t)32 << 10)
#else
#define LEAST_STACK_TO_THROW ((size_t)16 << 10)
#endif

/* It counts as the game's block until it is adopted. */
void *tk_private_closure_create(tk_world *world, const tk_private_closure_type *type, size_t size) {
    tk_closure *closure = tk_heap_require(world, TK_CLOSURE_SIZE + size, type->name);
    if (!closure) {
        return NULL;
    }
    world->live.heap.game_blocks++;
    closure->type = type;
    closure->name = type->name;
    return (char *)closure + TK_CLOSURE_SIZE;
}

void tk_private_closure_free(tk_world *world, void *closure) {
    world->live.heap.game_blocks--;
    tk_heap_give(world, tk_closure_of((intptr_t)closure));
}

tk_closure *tk_closure_adopt(tk_world *world, void **callable, const char *role) {
    tk_closure *closure = tk_closure_of((intptr_t)*callable);
    *callable = NULL;
    world->live.heap.game_blocks--;
    closure->role = role;
    if (!closure->type->rewindable) {
        tk_list_append(world, &world->cpp.pinned, &closure->pin);
    }
    return closure;
}

void tk_closure_call(tk_world *world, const tk_closure *closure) {
    intptr_t callable = (intptr_t)((const char *)closure + TK_CLOSURE_SIZE);
    if (!world->cpp.runtime) {
        closure->type->call(world, callable);
    } else if (!world->cpp.runtime->guard(world, closure->type->call, callable)) {
        tk_report_exception(world, closure->role, closure->name);
    }
}

void tk_closure_destroy(tk_world *world, tk_closure *closure) {
    if (closure->type->destroy) {
        closure->type->destroy((char *)closure + TK_CLOSURE_SIZE);
    }
    world->cpp.pinned_ends += !closure->type->rewindable;
    tk_list_leave(world, &closure->pin);
    tk_heap_give(world, closure);
}

static TK_NOT_INLINE void resume_ended_task(tk_world *world, const tk_task_record *task) {
#if TK_SANITIZER_SUPPORT
    if (world->sanitized) {
        tk_resume_sanitized(world, tk_fiber_of(task), task->sp);
        return;
    }
#endif
    tk_port_switch(&world->host_sp, task->sp);
}

static void unwind_stack(tk_world *world, tk_closure *closure) {
    TK_ASSERT(world->cleaning_up && !world->cpp.unwinding);
    tk_task_record *task = closure->task;
    task->self->canary = &tk_unmatched_canary;
    task->self->alert = TK_ALERT_DISMISSAL; /* takes tk_next off its fast path */
    task->self->dismissal = TK_DISMISSAL_ACCEPTED;
    world->cpp.unwinding = closure;
    world->cpp.waits_left = TK_MAX_WAITS_AFTER_END;
    tk_host_exceptions host;
    tk_exceptions_leave_host(world, &host);
#if TK_GUARD_PAGES
    tk_watch watch = {tk_stack_explain_fault, world, NULL}; /* there may be no step under way */
    tk_port_watch_begin(&watch);
#endif
    resume_ended_task(world, task);
#if TK_GUARD_PAGES
    tk_port_watch_end(&watch);
#endif
    tk_exceptions_return_to_host(world, &host);
    world->cpp.unwinding = NULL;
    tk_stack_check(world, tk_fiber_of(task), task->sp);
    if (!closure->finished) {
        tk_refuse(world, TK_E_ABANDONED, closure->name,
                  world->cpp.waits_left ? "tk_abort cannot unwind it; use return self.abort(code)"
                                        : "it went on waiting after it had ended");
    }
}

static void release_task_closure(tk_world *world, tk_resource *resource) {
    tk_closure *closure = (tk_closure *)resource;
    const tk_task_record *task = closure->task;
    if ((task->node.flags & TK_TASK_STARTED) && tk_outcome_of(task) != TK_DONE &&
        !closure->finished) {
        unwind_stack(world, closure);
    }
    tk_closure_destroy(world, closure);
}

static void release_deferred_closure(tk_world *world, tk_resource *resource) {
    tk_closure_call(world, (tk_closure *)resource);
    tk_closure_destroy(world, (tk_closure *)resource);
}

static const tk_resource_kind task_closure_kind = {tk_task_closure_name, release_task_closure,
                                                   NULL};
static const tk_resource_kind deferred_closure_kind = {"C++ defer", release_deferred_closure, NULL};

static void complete_def(const tk_world *world, tk_task_def *def, void *callable) {
    const tk_private_closure_type *type = tk_closure_of((intptr_t)callable)->type;
    size_t stack_size = def->stack_size ? def->stack_size : world->stacks.default_size;
    if (type->unwind && stack_size < LEAST_STACK_TO_THROW) {
        def->stack_size = LEAST_STACK_TO_THROW;
    }
    def->name = def->name ? def->name : type->name;
    def->pointer = def->args ? NULL : callable;
}

static void give_to_task(tk_world *world, tk_task_record *task, void **callable) {
    tk_closure *closure = tk_closure_adopt(world, callable, "task");
    closure->task = task;
    closure->name = tk_name_of(world, task);
    tk_resource_attach(world, task, &closure->resource, &task_closure_kind);
}

tk_task tk_private_closure_spawn(tk_world *world, tk_task_def *def, void **closure) {
    complete_def(world, def, *closure);
    tk_task task = tk_spawn(world, def);
    if (!TK_IS_NONE(task)) {
        give_to_task(world, tk_find_task(world, task), closure);
    }
    return task;
}

tk_status tk_private_closure_defer(tk_self *self, void **closure) {
    tk_task_record *task = tk_require_running(self, "tk_defer");
    if (!task) {
        return TK_ERR_STATE;
    }
    tk_resource *resource = &tk_closure_adopt(self->world, closure, "defer")->resource;
    resource->kind = &deferred_closure_kind;
    tk_list_append(self->world, &task->resources, &resource->link);
    return TK_OK;
}

/* The members are the task's youngest children. */
static void give_to_members(tk_world *world, tk_task_record *task, void **const *closures,
                            size_t count) {
    for (tk_link *link = tk_list_last(world, task->children); count--;
         link = tk_list_prev(world, link)) {
        if (*closures[count]) {
            give_to_task(world, tk_child_of_link(link), closures[count]);
        }
    }
}

bool tk_private_closure_group(tk_self *self, tk_private_group_kind kind, tk_task_def *defs,
                              void **const *closures, size_t count, size_t *winner) {
    static const char *const calls[] = {"tk_call", "tk_all", "tk_race", "tk_race_dismissing"};
    static const tk_task_state states[] = {TK_STATE_ALL, TK_STATE_ALL, TK_STATE_RACE,
                                           TK_STATE_RACE_DISMISSING};
    *winner = count;
    tk_task_record *task = tk_waiter(self, calls[kind]);
    if (!task) {
        return false;
    }
    if (!defs) { /* the heap had no room for a closure, and that has been reported */
        tk_wait_refuse(task);
        return tk_wait_finish(task);
    }
    for (size_t i = 0; i < count; i++) {
        if (*closures[i]) {
            complete_def(self->world, &defs[i], *closures[i]);
        }
    }
    tk_begin_wait_group(task, defs, count, states[kind], calls[kind]);
    if (tk_in_wait_group(task)) {
        give_to_members(self->world, task, closures, count);
    }
    bool done = tk_wait_finish(task);
    *winner = self->winner != TK_NO_WINNER ? self->winner : count;
    return done;
}

void tk_private_abort(tk_self *self, int code) {
    if (tk_is_unwinding(self->world, self)) {
        tk_unwind(self->world);
    } else if (tk_require_running(self, "tk_abort")) {
        tk_task_end(self, TK_ABORTED, code);
    }
}

void tk_private_add_shields(tk_self *self, int count) {
    tk_world *world = self->world;
    tk_closure *closure = tk_is_unwinding(world, self)
                              ? world->cpp.unwinding
                              : tk_closure_of_task(world, tk_record_of(self));
    if (closure) {
        closure->shields += count;
    }
}
#endif
