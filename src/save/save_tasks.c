/* Saves and loads tasks and their waits: the TASK section. */
#include "archive.h"
#include "core/task/task_end.h"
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

/* A wait's result lies in a union whose members overlap differently on each CPU, so only the member
 * in use is saved. */
static void serialize_wait_result(tk_archive *archive, tk_task_record *task) {
    tk_self *self = task->self;
    bool in_wait_group = !archive->loading && !tk_has_stack(task) &&
                         tk_script_was_in_wait_group(archive->world, self);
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
    tk_self *self = tk_has_stack(task) ? tk_serialize_c_task(archive, task)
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
