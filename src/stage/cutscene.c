/* Cutscenes and skipping. All there is to a skip is the world's `muted`. */
#include "core/state/heap.h"
#include "core/task/task.h"
#include "stage.h"

static void release_cutscene(tk_world *world, tk_tie *tie) {
    tk_ring_leave(world, &tie->link);
    tk_ring_remove(world, &((tk_cutscene_record *)tie)->link);
    tk_heap_give(world, tie);
    tk_review_skip(world);
}

static void describe_cutscene(const tk_world *world, const tk_tie *tie, tk_describer *out) {
    (void)world;
    tk_describe_field(out, "depth of cutscenes", ((const tk_cutscene_record *)tie)->depth);
}

const tk_tie_kind tk_cutscene_tie_kind = {"cutscene", release_cutscene, describe_cutscene};

tk_status tk_cutscene_begin(tk_self *self) {
    static const char call[] = "tk_cutscene_begin";
    tk_world *world = self->world;
    tk_task_record *task = tk_require_running(self, call);
    if (!task) {
        return TK_ERR_STATE;
    }
    tk_cutscene_record *cutscene = (void *)tk_find_tie(world, task, &tk_cutscene_tie_kind);
    if (!cutscene) {
        tk_stage *stage = tk_require_stage(world, call);
        cutscene = stage ? tk_heap_require(world, sizeof *cutscene, call) : NULL;
        if (!cutscene) {
            return TK_ERR_CAPACITY;
        }
        tk_tie_to(world, task, &cutscene->tie, &tk_cutscene_tie_kind);
        tk_ring_append(world, &stage->cutscenes, &cutscene->link);
    }
    cutscene->depth++;
    tk_stage_of(world)->skip_declined = false;
    tk_review_skip(world);
    return TK_OK;
}

void tk_cutscene_end(tk_self *self) {
    const tk_task_record *task = tk_require_running(self, "tk_cutscene_end");
    tk_tie *tie = task ? tk_find_tie(self->world, task, &tk_cutscene_tie_kind) : NULL;
    if (tie && --((tk_cutscene_record *)tie)->depth == 0) {
        release_cutscene(self->world, tie);
    }
}

bool tk_in_cutscene(const tk_world *world) {
    const tk_stage *stage = tk_stage_of(world);
    TK_EACH_LINK (link, world, stage ? stage->cutscenes : 0) {
        const tk_tie *tie = &TK_CONTAINER(link, tk_cutscene_record, link)->tie;
        if (tk_group_runs(world, tk_tie_owner(world, tie)->node.group)) {
            return true;
        }
    }
    return false;
}

bool tk_skipping(const tk_world *world) {
    return world->live.muted && tk_in_cutscene(world);
}

void tk_review_skip(tk_world *world) {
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
