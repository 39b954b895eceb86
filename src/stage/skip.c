/* Skipping cutscenes. A skip only sets `live.muted`, which drops effects. The host then steps
 * until the skip is over. */
#include "core/task/task.h"
#include "stage_state.h"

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
    /* A skip drops effects, so any that remain came from outside it. Stop for the host to see them.
     * */
    for (uint32_t steps = 1;
         steps < max_steps && status == TK_OK && tk_skipping(world) && !world->effects_shown;
         steps++) {
        status = tk_step(world);
    }
    return status;
}
