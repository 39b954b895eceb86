#include "defer.h"

#include "core/state/heap.h"
#include "fiber.h"
#include "task.h"

static void run_deferral(tk_world *world, tk_tie *tie) {
    const tk_deferral *deferral = (const tk_deferral *)tie;
    deferral->handler(world, deferral->data);
    tk_heap_give(world, tie);
}

const tk_tie_kind tk_deferral_kind = {"deferred handler", run_deferral, NULL};

static tk_status add_deferral(tk_self *self, tk_handler *handler, size_t extra, const char *call,
                              tk_deferral **added) {
    tk_world *world = self->world;
    tk_task_record *task = tk_require_running(self, call);
    if (!task) {
        return TK_ERR_STATE;
    }
    if (!handler) {
        return tk_refuse(world, TK_E_NULL, call, "handler");
    }
    size_t size = extra ? TK_DEFERRAL_SIZE + extra : sizeof(tk_deferral);
    tk_deferral *deferral = tk_heap_require(world, size < extra ? extra : size, call);
    if (!deferral) {
        return TK_ERR_CAPACITY;
    }
    deferral->tie.kind = &tk_deferral_kind;
    deferral->handler = handler;
    tk_ring_append(world, &task->ties, &deferral->tie.link);
    *added = deferral;
    return TK_OK;
}

tk_status tk_defer(tk_self *self, tk_handler *handler, intptr_t data) {
    tk_deferral *deferral = NULL;
    tk_status status = add_deferral(self, handler, 0, "tk_defer", &deferral);
    if (deferral) {
        deferral->data = data;
    }
    return status;
}

void *tk_defer_copy(tk_self *self, tk_handler *handler, const void *bytes, size_t size) {
    static const char call[] = "tk_defer_copy";
    if (!bytes || !size) {
        tk_refuse(self->world, TK_E_NULL, call, bytes ? "size" : "bytes");
        return NULL;
    }
    tk_deferral *deferral = NULL;
    (void)add_deferral(self, handler, size, call, &deferral);
    if (!deferral) {
        return NULL;
    }
    void *copy = (char *)deferral + TK_DEFERRAL_SIZE;
    tk_copy(copy, bytes, size);
    deferral->data = (intptr_t)copy;
    return copy;
}

static tk_tie *untie_deferral(tk_self *self, tk_handler *handler, intptr_t data, const char *call) {
    tk_world *world = self->world;
    const tk_task_record *task = tk_require_running(self, call);
    tk_link *link = task ? tk_ring_last(world, task->ties) : NULL;
    for (; link; link = tk_ring_prev(world, link)) {
        tk_tie *tie = TK_CONTAINER(link, tk_tie, link);
        const tk_deferral *deferral = (const tk_deferral *)tie;
        if (tie->kind == &tk_deferral_kind && deferral->handler == handler &&
            deferral->data == data) {
            tk_ring_remove(world, link);
            return tie;
        }
    }
    return NULL;
}

static void run_early(tk_world *world, void *tie) {
    run_deferral(world, tie);
}

bool tk_defer_run(tk_self *self, tk_handler *handler, intptr_t data) {
    tk_tie *tie = untie_deferral(self, handler, data, "tk_defer_run");
    if (tie) {
        tk_on_host(self->world, run_early, tie);
    }
    return tie != NULL;
}

bool tk_defer_cancel(tk_self *self, tk_handler *handler, intptr_t data) {
    tk_tie *tie = untie_deferral(self, handler, data, "tk_defer_cancel");
    if (tie) {
        tk_heap_give(self->world, tie);
    }
    return tie != NULL;
}
