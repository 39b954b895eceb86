/* A world's list of step observers, and capturing and repeating a frame's input. */
#include "step_observer.h"

#if !TK_BARE_METAL
#include <stdlib.h>

void *tk_new_observer(tk_world *world, size_t size, const char *call) {
    if (!tk_require_idle(world, call)) {
        return NULL;
    }
    void *memory = calloc(1, size);
    if (!memory) {
        tk_refuse(world, TK_E_MALLOC, call);
    }
    return memory;
}
#endif

tk_frame_input tk_frame_input_from(const tk_world *world, const uint32_t *lanes) {
    tk_frame_input input = {{0}};
    tk_copy(input.lanes, lanes, tk_lane_count(world) * sizeof *lanes);
    return input;
}

tk_frame_input tk_frame_input_of(const tk_world *world) {
    tk_frame_input input = {{0}};
    tk_copy(input.lanes, world->live.input, sizeof world->live.input);
    input.lanes[TK_STAGE_LANE] = tk_stage_input(world);
#if !TK_BARE_METAL
    input.lanes[TK_RULES_LANE] = TK_RULES_VERSION - 1U - world->rules_behind;
#endif
    tk_copy(input.lanes + TK_FIRST_EXTRA_LANE, world->extra_input,
            tk_extra_input_count(world) * sizeof *input.lanes);
    return input;
}

tk_status tk_set_frame_input(tk_world *world, const tk_frame_input *input) {
    for (int player = 0; player < TK_PLAYER_COUNT; player++) {
        tk_set_input(world, player, input->lanes[player]);
    }
    if (world->extra_input_words) {
        tk_copy(world->extra_input, input->lanes + TK_FIRST_EXTRA_LANE,
                tk_extra_input_count(world) * sizeof *input->lanes);
        world->live.input_changed = true;
    }
    return tk_set_stage_input(world, input->lanes[TK_STAGE_LANE]);
}

void tk_repeat_frame(tk_world *world, const tk_frame_input *input) {
    tk_observer *observers = world->observers;
    world->observers = NULL;
#if !TK_BARE_METAL
    uint8_t behind = tk_rules_behind(input->lanes[TK_RULES_LANE]);
    bool outer = world->in_recorded_step;
    world->rules_borrowed |= behind != world->rules_behind;
    world->rules_behind = behind;
    world->in_recorded_step = true;
#endif
    (void)tk_set_frame_input(world, input);
    (void)tk_step_again(world);
#if !TK_BARE_METAL
    world->in_recorded_step = outer;
#endif
    world->observers = observers;
}

void tk_add_observer(tk_world *world, tk_observer *observer) {
    tk_observer **place = &world->observers;
    while (*place && (*place)->goes_first) {
        place = &(*place)->next;
    }
    observer->next = *place;
    *place = observer;
}

bool tk_remove_observer(tk_world *world, const tk_observer *observer, const char *call) {
    if (observer->world_gone) {
        return true;
    }
    if (!tk_require_idle(world, call)) {
        return false;
    }
    tk_observer **place = &world->observers;
    while (*place != observer) {
        TK_ASSERT(*place);
        place = &(*place)->next;
    }
    *place = observer->next;
    return true;
}
