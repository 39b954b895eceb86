/* Saves C tasks, and restarts them after a load. A stack cannot be saved, so the task's function
 * starts again from the top. */
#include "archive.h"
#include "core/task/spawn.h"
#include "core/task/task_end.h"
#include "core/task/task_run.h"
#include "entity/action_types.h"
#include "stage/stage_state.h"

void tk_dropped_task(tk_self *self, void *args) {
    (void)self, (void)args;
}

static bool is_c_task(const tk_task_record *task) {
    return tk_is_alive(task) && tk_has_stack(task);
}

static const tk_save_name *name_of_task(const tk_archive *archive, const tk_task_record *task) {
    return tk_find_function(archive, TK_NAMES_TASK, (tk_any_function *)tk_fiber_of(task)->fn);
}

bool tk_finishes_wait(const tk_archive *archive, const tk_task_record *task) {
    const tk_save_name *named = is_c_task(task) ? name_of_task(archive, task) : NULL;
    return named && named->finishes_wait;
}

/* The C task whose tk_call, tk_all, tk_race or tk_wave is waiting for this one, or null. */
static tk_task_record *waiting_parent(const tk_world *world, const tk_task_record *task) {
    tk_task_record *parent = tk_parent_of(world, task);
    if (!parent || !is_c_task(parent)) {
        return NULL;
    }
    const tk_resource *in_wave = tk_find_resource(world, task, &tk_wave_member_kind);
    bool waits = in_wave ? ((const tk_wave_member *)in_wave)->link.home != 0
                         : (task->node.flags & TK_TASK_MEMBER) != 0;
    return waits ? parent : NULL;
}

/* The same for the task, or else for its nearest ancestor that has one. */
static tk_task_record *waiting_ancestor(const tk_world *world, const tk_task_record *task) {
    tk_task_record *found = NULL;
    for (; task && !found; task = tk_parent_of(world, task)) {
        found = waiting_parent(world, task);
    }
    return found;
}

/* A member of a wait needs no name, nor args that can be saved, if the load will end that wait. */
static tk_task_fn *function_to_save(const tk_archive *archive, const tk_task_record *task) {
    const tk_task_record *parent = waiting_parent(archive->world, task);
    bool dropped = name_of_task(archive, task) ? parent && !tk_finishes_wait(archive, parent)
                                               : waiting_ancestor(archive->world, task) != NULL;
    return dropped ? tk_dropped_task : tk_fiber_of(task)->fn;
}

/* Stops and frees the tween, line or other action that the task's wait started. */
static void close_own_action(tk_world *world, tk_task_record *task) {
    tk_close_entity_wait(task, NULL);
    tk_resource *resource = tk_find_resource(world, task, &tk_stage_wait_kind);
    if (resource) {
        tk_stage_action_close(world, (tk_stage_action *)tk_action_of_resource(resource));
    }
}

/* The wait that the task was saved in never returns, so this closes it before the function starts.
 */
static void restart_fiber(void *fiber) {
    tk_self *self = fiber;
    tk_task_record *task = tk_record_of(self);
    if (task->node.flags & TK_TASK_IN_RUN_LIST) {
        (void)tk_private_next_alerted(self);
    } else {
        (void)tk_wait_close(self);
    }
    close_own_action(self->world, task);
    tk_fiber_main(fiber);
}

/* A size from another platform, or from a damaged file, may be too small here. So a stack is no
 * smaller than its name or the world asks for, unless the world lacks the memory for that. */
size_t tk_serialize_stack_size(tk_archive *archive, size_t size, const tk_save_name *named) {
    const tk_world *world = archive->world;
    const tk_stack_arena *arena = &world->stacks;
    size = archive->format_version < 2
               ? 0
               : tk_serialize_up_to(archive, size == arena->default_size ? 0 : (uint32_t)size,
                                    (uint32_t)TK_MAX_STACK, "stack size");
    size_t least = named->stack_size ? named->stack_size : arena->default_size;
    size_t fitting =
        (size_t)(arena->end - arena->start) / tk_stack_footprint(least, tk_guard_size(world));
    if (size && !named->stack_size && fitting < TK_TASKS(world)->capacity) {
        least = TK_MIN_STACK;
    }
    return size > least ? size : least;
}

void *tk_serialize_args(tk_archive *archive, const tk_save_name *named, void *args, size_t size) {
    if (size != named->args_size || (size && !named->args)) {
        tk_cannot_save(archive, "has args that its TK_SAVE_TASK does not describe", "");
    } else if (size) {
        named->args(archive, args);
    } else {
        args = (void *)tk_serialize_data(archive, (intptr_t)args);
    }
    return args;
}

static tk_fiber *make_fiber(tk_archive *archive, tk_task_record *task, const tk_task_def *def) {
    tk_world *world = archive->world;
    if (def->stack_size < (tk_guard_size(world) ? 1 : TK_MIN_STACK) ||
        def->stack_size > TK_MAX_STACK || def->args_size > def->stack_size / 2) {
        tk_archive_refuse(archive, TK_ERR_ARGUMENT, "the stack_size of %s does not suit it",
                          def->name);
    }
    tk_fiber *fiber =
        tk_archive_ok(archive) ? (tk_fiber *)tk_create_fiber(world, def, &task->sp) : NULL;
    if (!fiber) {
        return NULL;
    }
    fiber->self = (tk_self){.world = world, .task = tk_ref_of(world, task)};
    tk_stack_set_canary(world, fiber);
    char *top = (char *)fiber - tk_round_up(def->args_size, TK_ALIGN);
    tk_fill(top, 0, def->args_size);
    fiber->args = def->args_size ? top : NULL;
    task->sp = tk_port_prepare(fiber->base, top, restart_fiber, fiber);
    return fiber;
}

tk_self *tk_serialize_c_task(tk_archive *archive, tk_task_record *task) {
    tk_fiber *fiber = tk_fiber_of(task);
    const tk_save_name *named = tk_serialize_function(
        archive, TK_NAMES_TASK, fiber ? (tk_any_function *)function_to_save(archive, task) : NULL);
    const char *name = tk_serialize_name(archive, fiber ? fiber->name : NULL);
    if (!tk_archive_check(archive, named && name, "function")) {
        return NULL;
    }
    size_t stack_size = tk_serialize_stack_size(archive, fiber ? fiber->asked_size : 0, named);
    if (archive->format_version >= 2) {
        tk_serialize_node_flag(archive, &task->node, TK_TASK_STARTED);
    }
    tk_task_def def = {
        .fn = named->task, .name = name, .args_size = named->args_size, .stack_size = stack_size};
    if (!fiber && (fiber = make_fiber(archive, task, &def)) == NULL) {
        return NULL;
    }
    if (named->task != tk_dropped_task) {
        fiber->args = tk_serialize_args(archive, named, fiber->args, fiber->args_size);
    }
    return &fiber->self;
}

/* A version 1 save does not say, so there a task that is ready and has nothing counts as new. */
static bool had_started(const tk_archive *archive, const tk_task_record *task) {
    if (archive->format_version >= 2) {
        return (task->node.flags & TK_TASK_STARTED) != 0;
    }
    return !(task->node.flags & TK_NODE_QUEUED) || task->resources || task->children;
}

static void offer_entities_back(const tk_world *world, const tk_task_record *task) {
    TK_EACH_LINK (link, world, task->resources) {
        tk_resource *resource = TK_CONTAINER(link, tk_resource, link);
        resource->kind = tk_is_owned_entity(resource) ? &tk_unclaimed_entity_kind : resource->kind;
    }
}

/* False if the wait depends on an address or a function that the save does not have. */
static bool wait_can_go_on(const tk_world *world, const tk_task_record *task) {
    tk_resource *resource = tk_find_resource(world, task, &tk_own_action_kind);
    const tk_entity_action *action = resource ? (void *)tk_action_of_resource(resource) : NULL;
    if (action && action->kind == &tk_wave_kind) {
        return ((const tk_wave_action *)action)->task.fn != NULL;
    }
    return task->node.state != TK_STATE_POLL && !(action && action->kind == &tk_value_tween_kind);
}

/* Stops all that the wait started, since the task will start it again. */
static void end_wait(tk_world *world, tk_task_record *task) {
    tk_wake(world, task, TK_DONE);
    TK_EACH_LINK (link, world, task->children) {
        tk_task_record *child = tk_child_of_link(link);
        if (tk_is_alive(child) && waiting_parent(world, child)) {
            tk_mark_killed(world, child);
        }
    }
    close_own_action(world, task);
}

static void restart_task(const tk_archive *archive, tk_task_record *task) {
    tk_world *world = archive->world;
    if (tk_fiber_of(task)->fn == tk_dropped_task) {
        tk_task_record *waiting = waiting_ancestor(world, task);
        tk_mark_killed(world, task);
        if (waiting) {
            end_wait(world, waiting);
        }
        return;
    }
    if (had_started(archive, task)) {
        task->node.flags |= TK_TASK_STARTED | TK_TASK_RESTARTED;
    }
    bool finishes = tk_finishes_wait(archive, task);
    if (!finishes || !wait_can_go_on(world, task)) {
        end_wait(world, task);
    }
    /* A loop only goes on to its next round. Any other task does again what it has done, so it must
     * find its entities, and come to see its dismissal again. */
    if (!finishes) {
        offer_entities_back(world, task);
    }
    if (!finishes && task->self->dismissal != TK_DISMISSAL_NONE) {
        task->self->dismissal = TK_DISMISSAL_PENDING;
        task->self->alert |= TK_ALERT_DISMISSAL;
    }
}

void tk_restart_tasks(const tk_archive *archive) {
    tk_world *world = archive->world;
    world->busy++;
    TK_EACH_RECORD (tk_task_record, task, world, TK_TASKS(world)) {
        if (is_c_task(task)) {
            restart_task(archive, task);
        }
    }
    tk_clean_up(world);
    world->busy--;
}
