/* Cutscenes and skipping. All there is to a skip is the world's `muted`. */
#include "core/state/heap.h"
#include "core/task/task.h"
#include "stage.h"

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
        tk_stage *stage = tk_require_stage(world, call);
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

bool tk_in_cutscene(const tk_world *world) {
    const tk_stage *stage = tk_stage_of(world);
    TK_EACH_LINK (link, world, stage ? stage->cutscenes : 0) {
        const tk_resource *resource = &TK_CONTAINER(link, tk_cutscene_record, link)->resource;
        if (tk_group_runs(world, tk_resource_owner(world, resource)->node.group)) {
            return true;
        }
    }
    return false;
}

bool tk_skipping(const tk_world *world) {
    return world->live.muted && tk_in_cutscene(world);
}

void tk_update_skip(tk_world *world) {
    const tk_stage *stage = tk_stage_of(world);
    bool wanted = world->live.muted || (stage->skip_all && !stage->skip_declined);
    world->live.muted = wanted && tk_in_cutscene(world) && !tk_choice_count(world);
}

void tk_stop_skipping(tk_world *world) {
    if (tk_stage_of(world)) {
        tk_stage_of(world)->skip_declined = true;
        world->live.muted = false;
    }
}

tk_status tk_step_skipping(tk_world *world, uint32_t max_steps) {
    tk_status status = tk_step(world);
    /* Effects are left only from outside the skip, and the host must get to see those. */
    for (uint32_t steps = 1;
         steps < max_steps && status == TK_OK && tk_skipping(world) && !world->effects_shown;
         steps++) {
        status = tk_step(world);
    }
    return status;
}
