/* Deferred handlers: calls that run when their task ends. */
#include "defer.h"

#include "core/state/guard.h"
#include "core/state/heap.h"
#include "fiber.h"
#include "task.h"

static void run_deferral(tk_world *world, tk_resource *resource) {
    const tk_deferral *deferral = (const tk_deferral *)resource;
    tk_call_handler(world, deferral->handler, deferral->data, "a deferred handler");
    tk_heap_give(world, resource);
}

const tk_resource_kind tk_deferral_kind = {"deferred handler", run_deferral, NULL};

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
    deferral->resource.kind = &tk_deferral_kind;
    deferral->handler = handler;
    tk_list_append(world, &task->resources, &deferral->resource.link);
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

static tk_resource *detach_deferral(tk_self *self, tk_handler *handler, intptr_t data,
                                    const char *call) {
    tk_world *world = self->world;
    if (tk_is_unwinding(world, self)) {
        return NULL; /* its handlers have all run */
    }
    const tk_task_record *task = tk_require_running(self, call);
    tk_link *link = task ? tk_list_last(world, task->resources) : NULL;
    for (; link; link = tk_list_prev(world, link)) {
        tk_resource *resource = TK_CONTAINER(link, tk_resource, link);
        const tk_deferral *deferral = (const tk_deferral *)resource;
        if (resource->kind == &tk_deferral_kind && deferral->handler == handler &&
            deferral->data == data) {
            tk_list_remove(world, link);
            return resource;
        }
    }
    return NULL;
}

static void run_early(tk_world *world, void *resource) {
    run_deferral(world, resource);
}

bool tk_defer_run(tk_self *self, tk_handler *handler, intptr_t data) {
    tk_resource *resource = detach_deferral(self, handler, data, "tk_defer_run");
    if (resource) {
        tk_on_host_stack(self->world, run_early, resource);
    }
    return resource != NULL;
}

bool tk_defer_cancel(tk_self *self, tk_handler *handler, intptr_t data) {
    tk_resource *resource = detach_deferral(self, handler, data, "tk_defer_cancel");
    if (resource) {
        tk_heap_give(self->world, resource);
    }
    return resource != NULL;
}
