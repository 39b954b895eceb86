/* Messages between tasks. The first message makes the mailbox in the heap, so a task without mail
 * pays nothing. */
#include "core/state/heap.h"
#include "core/state/visitor.h"
#include "task_resources.h"
#include "wait.h"

static void release_mailbox(tk_world *world, tk_resource *resource) {
    tk_heap_give(world, resource);
}

static void visit_mailbox(const tk_world *world, const tk_resource *resource,
                          tk_state_visitor *out) {
    (void)world;
    tk_visit_field(out, "messages", ((const tk_mailbox *)resource)->count);
}

const tk_resource_kind tk_mailbox_kind = {"mailbox", release_mailbox, visit_mailbox};

static tk_mailbox *mailbox_of(const tk_world *world, const tk_task_record *task) {
    return (tk_mailbox *)tk_find_resource(world, task, &tk_mailbox_kind);
}

static unsigned wrap_index(const tk_self *self, unsigned index) {
    return index < self->mailbox_size ? index : index - self->mailbox_size;
}

bool tk_send(tk_world *world, tk_task handle, intptr_t message) {
    tk_task_record *task = tk_find_task(world, handle);
    if (!task) {
        return false;
    }
    unsigned capacity = task->self->mailbox_size;
    tk_mailbox *box = mailbox_of(world, task);
    if (!box) {
        box = tk_heap_require(world, sizeof *box + capacity * sizeof message, "tk_send");
        if (!box) {
            return false;
        }
        tk_resource_attach(world, task, &box->resource, &tk_mailbox_kind);
    }
    if (box->count == capacity) {
        tk_refuse(world, TK_E_MAILBOX_FULL, tk_name_of(world, task), capacity);
        return false;
    }
    box->messages[wrap_index(task->self, (unsigned)box->oldest + box->count++)] = message;
    if (task->node.state == TK_STATE_MAIL) {
        tk_wake(world, task, TK_DONE);
    }
    return true;
}

bool tk_try_receive(tk_self *self, intptr_t *message) {
    const tk_task_record *task = tk_require_running(self, "tk_try_receive");
    tk_mailbox *box = task ? mailbox_of(self->world, task) : NULL;
    if (!box || box->count == 0) {
        return false;
    }
    if (message) {
        *message = box->messages[box->oldest];
    }
    box->oldest = (uint8_t)wrap_index(self, box->oldest + 1U);
    box->count--;
    return true;
}

void tk_begin_receive(tk_task_record *task) {
    tk_world *world = task->self->world;
    const tk_mailbox *box = mailbox_of(world, task);
    if (tk_wait_open(task, TK_STATE_MAIL, "tk_receive") && box && box->count) {
        tk_wake(world, task, TK_DONE);
    }
}

bool tk_receive(tk_self *self, intptr_t *message) {
    tk_task_record *task = tk_waiter(self, "tk_receive");
    if (!task) {
        return false;
    }
    tk_begin_receive(task);
    return tk_wait_finish(task) && tk_try_receive(self, message);
}
