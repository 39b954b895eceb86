/* Begins and ends a task's cutscenes, which are the parts of a game that the player can skip. */
#include "core/state/heap.h"
#include "core/task/task.h"
#include "stage_state.h"

static void release_cutscene(tk_world *world, tk_resource *resource) {
    tk_list_leave(world, &resource->link);
    tk_list_remove(world, &((tk_cutscene_record *)resource)->link);
    tk_heap_give(world, resource);
    tk_update_skip(world);
}

static void visit_cutscene(const tk_world *world, const tk_resource *resource,
                           tk_state_visitor *out) {
    (void)world;
    tk_visit_field(out, "depth of cutscenes", ((const tk_cutscene_record *)resource)->depth);
}

const tk_resource_kind tk_cutscene_kind = {"cutscene", release_cutscene, visit_cutscene};

tk_status tk_cutscene_begin(tk_self *self) {
    static const char call[] = "tk_cutscene_begin";
    tk_world *world = self->world;
    tk_task_record *task = tk_require_running(self, call);
    if (!task) {
        return TK_ERR_STATE;
    }
    tk_cutscene_record *cutscene = (void *)tk_find_resource(world, task, &tk_cutscene_kind);
    if (!cutscene) {
        tk_stage *stage = tk_require_stage_with(world, sizeof *cutscene, call);
        cutscene = stage ? tk_heap_require(world, sizeof *cutscene, call) : NULL;
        if (!cutscene) {
            return TK_ERR_CAPACITY;
        }
        tk_resource_attach(world, task, &cutscene->resource, &tk_cutscene_kind);
        tk_list_append(world, &stage->cutscenes, &cutscene->link);
    }
    cutscene->depth++;
    tk_stage_of(world)->skip_declined = false;
    tk_update_skip(world);
    return TK_OK;
}

void tk_cutscene_end(tk_self *self) {
    const tk_task_record *task = tk_require_running(self, "tk_cutscene_end");
    tk_resource *resource = task ? tk_find_resource(self->world, task, &tk_cutscene_kind) : NULL;
    if (resource && --((tk_cutscene_record *)resource)->depth == 0) {
        release_cutscene(self->world, resource);
    }
}
