/* Saves and loads tasks and their waits: the TASK section. A C task's stack cannot be saved, so
 * after a load its function starts again. */
#include "archive.h"
#include "core/task/spawn.h"
#include "core/task/task_end.h"
#include "core/task/task_run.h"
#include "core/task/wait_group.h"
#include "vm/script_task.h"

_Static_assert(TK_STATE_POLL == 3 && TK_STATE_LAYER == 7 && TK_STATE_ENDED == 12 &&
                   TK_DISMISSAL_ACCEPTED == 3 && TK_REFUSED == 6 && TK_CAUSE_LEFT_FIELD == 6,
               "saves hold these numbers");

void tk_archive_set_task_context(tk_archive *archive, const tk_task_record *task) {
    const tk_world *world = archive->world;
    tk_archive_set_context(archive, "task", tk_task_handle(world, task).slot,
                           task->self && tk_is_alive(task) ? tk_name_of(world, task) : NULL);
}

/* The wait that the task was saved in never returns, so this closes it before the function starts.
 */
static void restart_fiber(void *fiber) {
    tk_self *self = fiber;
    if (tk_record_of(self)->node.flags & TK_TASK_IN_RUN_LIST) {
        (void)tk_private_next_alerted(self);
    } else {
        (void)tk_wait_close(self);
    }
    tk_fiber_main(fiber);
}

static tk_self *make_restarted_task(tk_archive *archive, tk_task_record *task,
                                    const tk_save_name *named, const char *name) {
    tk_world *world = archive->world;
    tk_task_def def = {.fn = named->task,
                       .name = name,
                       .args_size = named->args_size,
                       .stack_size =
                           named->stack_size ? named->stack_size : world->stacks.default_size};
    if (def.stack_size < (tk_guard_size(world) ? 1 : TK_MIN_STACK) ||
        def.stack_size > TK_MAX_STACK || def.args_size > def.stack_size / 2) {
        tk_archive_refuse(archive, TK_ERR_ARGUMENT, "the stack_size of %s does not suit it",
                          named->name);
    }
    tk_fiber *fiber =
        tk_archive_ok(archive) ? (tk_fiber *)tk_create_fiber(world, &def, &task->sp) : NULL;
    if (!fiber) {
        return NULL;
    }
    fiber->self = (tk_self){.world = world, .task = tk_ref_of(world, task)};
    tk_stack_set_canary(world, fiber);
    char *top = (char *)fiber - tk_round_up(def.args_size, TK_ALIGN);
    tk_fill(top, 0, def.args_size);
    fiber->args = def.args_size ? top : NULL;
    task->sp = tk_port_prepare(fiber->base, top, restart_fiber, fiber);
    return &fiber->self;
}

static tk_self *serialize_c_task(tk_archive *archive, tk_task_record *task) {
    tk_fiber *fiber = tk_fiber_of(task);
    const tk_save_name *named =
        tk_serialize_function(archive, TK_NAMES_TASK, fiber ? (tk_any_function *)fiber->fn : NULL);
    const char *name = tk_serialize_name(archive, fiber ? fiber->name : NULL);
    if (!tk_archive_check(archive, named && name, "function")) {
        return NULL;
    }
    if (!fiber && (fiber = (tk_fiber *)make_restarted_task(archive, task, named, name)) == NULL) {
        return NULL;
    }
    if (fiber->args_size != named->args_size || (named->args_size && !named->args)) {
        tk_cannot_save(archive, "has args that its TK_SAVE_TASK does not describe", "");
    } else if (tk_in_wait_group(task)) {
        tk_cannot_save(archive, "is in a tk_call, tk_all or tk_race, so it cannot start again", "");
    } else if (named->args_size) {
        named->args(archive, fiber->args);
    } else {
        fiber->args = (void *)tk_serialize_data(archive, (intptr_t)fiber->args);
    }
    return &fiber->self;
}

/* A wait's result lies in a union whose members overlap differently on each CPU, so only the member
 * in use is saved. */
static void serialize_wait_result(tk_archive *archive, tk_task_record *task) {
    tk_self *self = task->self;
    bool in_wait_group = !tk_has_stack(task) && tk_script_was_in_wait_group(archive->world, self);
    in_wait_group = tk_serialize_flag(archive, in_wait_group || tk_in_wait_group(task));
    (void)tk_archive_check(archive, in_wait_group || !tk_in_wait_group(task), "wait");
    if (in_wait_group || self->why == TK_ABORTED) {
        tk_archive_i32(archive, &self->code);
    } else if (task->node.flags & TK_NODE_QUEUED) {
        int32_t value = (int32_t)self->value;
        tk_archive_i32(archive, &value);
        self->value = archive->loading ? value : self->value;
    }
    if (in_wait_group) {
        self->winner = tk_serialize(archive, self->winner + 1) - 1;
    }
}

static void serialize_wait(tk_archive *archive, tk_task_record *task) {
    tk_world *world = archive->world;
    tk_self *self = task->self;
    tk_node *node = &task->node;
    self->why = (uint8_t)tk_serialize_up_to(archive, self->why, TK_REFUSED, "outcome");
    self->dismissal =
        (uint8_t)tk_serialize_up_to(archive, self->dismissal, TK_DISMISSAL_ACCEPTED, "dismissal");
    if (tk_serialize_flag(archive, (self->alert & TK_ALERT_DISMISSAL) != 0)) {
        self->alert |= TK_ALERT_DISMISSAL;
    }
    tk_archive_u8(archive, &self->mailbox_size);
    tk_archive_u32(archive, &self->remainder);
    tk_archive_u32(archive, &self->remainder_den);
    tk_serialize_schedule(archive, node);
    serialize_wait_result(archive, task);

    bool may_be_in_run_list = node->state == TK_STATE_ACTIVE || node->state == TK_STATE_POLL;
    bool in_run_list = tk_serialize_flag(
        archive, may_be_in_run_list && (task->wait.home || (node->flags & TK_TASK_IN_RUN_LIST)));
    bool valid = node->state == TK_STATE_ACTIVE
                     ? in_run_list ? !node->record.link.home : (node->flags & TK_NODE_QUEUED) != 0
                 : may_be_in_run_list ? tk_has_stack(task)
                                      : !in_run_list;
    if (tk_archive_check(archive, valid && self->mailbox_size, "wait") && archive->loading &&
        in_run_list) {
        tk_list_append(world, &world->live.pending_joins,
                       &task->wait); /* the next step sorts them */
    }
}

static void serialize_task(tk_archive *archive, tk_task_record *task) {
    tk_node *node = &task->node;
    node->state = (uint8_t)tk_serialize_up_to(archive, node->state, TK_STATE_ENDED, "state");
    node->cause = (uint8_t)tk_serialize_up_to(archive, node->cause, TK_CAUSE_LEFT_FIELD, "cause");
    node->group = tk_serialize_group(archive, node->group);
    tk_archive_i32(archive, &node->priority);
    task->age = tk_serialize_age(archive, task->age);
    tk_serialize_node_flag(archive, node, TK_TASK_STACKLESS);
    tk_serialize_node_flag(archive, node, TK_TASK_JOINABLE);
    tk_serialize_node_flag(archive, node, TK_TASK_MEMBER);
    if (archive->loading && !tk_has_stack(task)) {
        task->stackless = &tk_script_task_type;
    }
    if (!tk_archive_check(archive,
                          node->state != TK_STATE_DYING &&
                              (tk_has_stack(task) || tk_is_script_task(task)),
                          "state")) {
        return;
    }
    if (node->state == TK_STATE_ENDED) {
        node->outcome = tk_serialize_up_to(archive, node->outcome, TK_REFUSED, "outcome");
        tk_archive_i32(archive, &node->abort_code);
        return;
    }
    tk_self *self = tk_has_stack(task) ? serialize_c_task(archive, task)
                                       : tk_serialize_script_task(archive, task->self);
    if (self && tk_archive_ok(archive)) {
        task->self = self;
        self->task = tk_ref_of(archive->world, task);
        serialize_wait(archive, task);
    }
}

void tk_serialize_tasks(tk_archive *archive) {
    tk_world *world = archive->world;
    TK_EACH_RECORD (tk_task_record, task, world, TK_TASKS(world)) {
        if (tk_archive_ok(archive)) {
            tk_archive_set_task_context(archive, task);
            serialize_task(archive, task);
        }
    }
}

void tk_restart_tasks(const tk_archive *archive) {
    tk_world *world = archive->world;
    TK_EACH_RECORD (tk_task_record, task, world, TK_TASKS(world)) {
        if (tk_is_alive(task) && tk_has_stack(task)) {
            tk_any_function *function = (tk_any_function *)tk_fiber_of(task)->fn;
            bool finishes = tk_find_function(archive, TK_NAMES_TASK, function)->finishes_wait;
            if (!finishes || task->node.state == TK_STATE_POLL) {
                tk_wake(world, task, TK_DONE);
            }
        }
    }
}
