/* Checks a task def and creates the task, with a stack or without. */
#include "spawn.h"

#include "core/base/duration.h"
#include "core/sched/ready_queue.h"
#include "core/state/group_lookup.h"
#include "core/state/heap.h"
#include "fiber.h"
#include "task.h"
#include "task_end.h"
#include "task_run.h"
#include "time_limit.h"

#define DEFAULT_MAILBOX_SIZE 8

TK_HOT const char *name_in(const tk_task_def *def) {
    return def->name ? def->name : "(unnamed)";
}

TK_HOT size_t stack_size_in(const tk_world *world, const tk_task_def *def) {
    return def->stack_size ? def->stack_size : world->stacks.default_size;
}

TK_HOT const char *fault_in(const tk_task_def *def) {
    if (!def->fn && !def->private_stackless) {
        return "fn is null";
    }
    if (def->args ? !def->args_size : def->args_size && !def->private_stackless) {
        return def->args ? "args has no args_size" : "args_size has no args";
    }
    return def->args && def->pointer ? "both args and pointer are set" : NULL;
}

TK_HOT tk_ref check_def(tk_world *world, const tk_task_def *def, const tk_task_record *parent) {
    const char *fault = fault_in(def);
    size_t stack_size = stack_size_in(world, def);
    size_t least = tk_guard_size(world) ? 1 : TK_MIN_STACK;
    if (TK_UNLIKELY(fault)) {
        tk_refuse(world, TK_E_SPAWN, name_in(def), fault);
    } else if (!def->private_stackless && (stack_size < least || stack_size > TK_MAX_STACK)) {
        tk_refuse(world, TK_E_STACK_SIZE, name_in(def), stack_size, least, TK_MAX_STACK);
    } else if (!def->private_stackless && def->args_size > stack_size / 2) {
        tk_refuse(world, TK_E_ARGS_SIZE, name_in(def), def->args_size);
    } else if (!def->time_limit.num ||
               tk_require_duration(world, def->time_limit, name_in(def), "time_limit")) {
        return tk_choose_group(world, def->group, def->persistent, parent, name_in(def));
    }
    return 0;
}

TK_HOT tk_self *create_stackless(tk_world *world, const tk_task_def *def) {
    const tk_stackless_type *type = def->private_stackless;
    /* If the def escaped here, a linker could no longer drop what no def asks for. */
    size_t size =
        type->measure ? type->measure(world, def->pointer, def->args_size) : def->args_size;
    if (type->measure && !size) {
        return NULL;
    }
    tk_self *self = tk_heap_require(world, TK_STACKLESS_STATE_OFFSET + size, name_in(def));
    if (self && def->args) {
        tk_copy(tk_stackless_state(self), def->args, def->args_size);
    }
    return self;
}

TK_HOT tk_self *create_fiber(tk_world *world, const tk_task_def *def, void **sp) {
    tk_fiber *fiber = tk_stack_take(world, stack_size_in(world, def), name_in(def));
    if (!fiber) {
        return NULL;
    }
    if (!TK_GUARD_PAGES || world->stacks.painted) {
        tk_stack_paint(world, fiber, def->fn, name_in(def));
    }
    char *top = (char *)fiber - tk_round_up(def->args_size, TK_ALIGN);
#ifdef TK_PRIVATE_GUESS_NEXT
    fiber->next_sp = fiber;
#endif
    fiber->fn = def->fn;
    fiber->name = name_in(def);
#if TK_DEBUG_TOOLS
    fiber->place = fiber->call = NULL;
#endif
    fiber->args = def->pointer;
    fiber->args_size = (uint32_t)def->args_size;
    if (def->args) {
        tk_copy(top, def->args, def->args_size);
        fiber->args = top;
    }
    *sp = tk_port_prepare(fiber->base, top, tk_fiber_main, fiber);
    return &fiber->self;
}

TK_HOT tk_task_record *create_task(tk_world *world, const tk_task_def *def, tk_task_record *parent,
                                   tk_ref group) {
    TK_ASSERT(group);
    if (TK_UNLIKELY(tk_pool_full(TK_TASKS(world)) || world->main_reserved) &&
        !tk_find_task_slots(world, 1)) {
        tk_refuse(world, TK_E_TASKS_FULL, name_in(def), (unsigned)TK_TASKS(world)->capacity);
        return NULL;
    }
    void *sp = NULL;
    tk_self *self =
        def->private_stackless ? create_stackless(world, def) : create_fiber(world, def, &sp);
    if (!self) {
        return NULL;
    }
    tk_time_limit *limit = def->time_limit.num ? tk_time_limit_take(world) : NULL;
    if (def->time_limit.num && !limit) {
        if (def->private_stackless) {
            tk_heap_give(world, self);
        } else {
            tk_stack_give(world, (tk_fiber *)self);
        }
        tk_time_limit_refuse(world, name_in(def));
        return NULL;
    }

    tk_task_record *task = tk_pool_take(world, TK_TASKS(world));
    tk_node_init(&task->node, TK_NODE_TASK, group, def->priority);
    task->wait = task->family = (tk_link){0};
    task->children = task->joiners = task->resources = 0;
    task->age = world->live.spawns++;
    task->self = self;
    task->node.flags = def->joinable ? TK_TASK_JOINABLE : 0;
    *self = (tk_self){.world = world,
                      .task = tk_ref_of(world, task),
                      .mailbox_size = def->mailbox_size ? def->mailbox_size : DEFAULT_MAILBOX_SIZE};
    if (parent) {
        tk_list_append(world, &parent->children, &task->family);
    }
    tk_ready_push(world, &task->node);
    if (limit) {
        tk_time_limit_start(world, limit, task, def->time_limit);
    }
    if (!def->private_stackless) {
        task->sp = sp;
        tk_stack_set_canary(world, (tk_fiber *)self);
        return task;
    }
    TK_WILL_CALL(world, tk_stackless_resume);
    TK_WILL_CALL(world, tk_stackless_release);
    task->stackless = def->private_stackless;
    task->node.flags |= TK_TASK_STACKLESS;
    self->canary = &tk_unmatched_canary;
    if (def->private_stackless->start) {
        self->value = (intptr_t)def->pointer;
        def->private_stackless->start(self, tk_stackless_state(self));
        self->value = 0;
    }
    return task;
}

tk_ref tk_spawn_check(tk_world *world, const tk_task_def *def, const tk_task_record *parent) {
    return check_def(world, def, parent);
}

tk_task_record *tk_spawn_checked(tk_world *world, const tk_task_def *def, tk_task_record *parent,
                                 tk_ref group) {
    return create_task(world, def, parent, group);
}

tk_self *tk_create_fiber(tk_world *world, const tk_task_def *def, void **sp) {
    return create_fiber(world, def, sp);
}

TK_HOT tk_task spawn(tk_world *world, const tk_task_def *def) {
    tk_task_record *parent = TK_IS_NONE(def->parent) ? NULL : tk_find_task(world, def->parent);
    if (!parent && !TK_IS_NONE(def->parent)) {
        tk_refuse(world, TK_E_SPAWN, name_in(def), "its parent has ended");
        return (tk_task){0};
    }
    tk_ref group = check_def(world, def, parent);
    const tk_task_record *task = group ? create_task(world, def, parent, group) : NULL;
    return task ? tk_task_handle(world, task) : (tk_task){0};
}

tk_task tk_spawn(tk_world *world, const tk_task_def *def) {
    if (!def) {
        tk_refuse(world, TK_E_NULL, "tk_spawn", "def");
        return (tk_task){0};
    }
    return spawn(world, def);
}

/* The typed macros set no options, so this inlined copy of spawn loses most of its checks. */
static tk_task spawn_typed(tk_world *world, tk_task_fn *fn, const char *name, const void *args,
                           size_t args_size, tk_task parent) {
    tk_task_def def = {
        .fn = fn, .name = name, .args = args, .args_size = args_size, .parent = parent};
    return TK_BARE_METAL ? tk_spawn(world, &def) : spawn(world, &def);
}

tk_task tk_private_spawn(tk_world *world, tk_task_fn *fn, const char *name, const void *args,
                         size_t args_size) {
    return spawn_typed(world, fn, name, args, args_size, (tk_task){0});
}

tk_task tk_private_spawn_child(tk_self *self, tk_task_fn *fn, const char *name, const void *args,
                               size_t args_size) {
    return spawn_typed(self->world, fn, name, args, args_size, tk_task_of(self));
}
