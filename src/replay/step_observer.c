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

tk_frame_input tk_frame_input_of(const tk_world *world) {
    tk_frame_input input;
    tk_copy(input.lanes, world->live.input, sizeof world->live.input);
    input.lanes[TK_STAGE_LANE] = tk_stage_input(world);
    return input;
}

tk_status tk_set_frame_input(tk_world *world, const tk_frame_input *input) {
    for (int player = 0; player < TK_PLAYER_COUNT; player++) {
        tk_set_input(world, player, input->lanes[player]);
    }
    return tk_set_stage_input(world, input->lanes[TK_STAGE_LANE]);
}

void tk_repeat_frame(tk_world *world, const tk_frame_input *input) {
    tk_observer *observers = world->observers;
    world->observers = NULL;
    (void)tk_set_frame_input(world, input);
    (void)tk_step_again(world);
    world->observers = observers;
}

void tk_add_observer(tk_world *world, tk_observer *observer) {
    observer->next = world->observers;
    world->observers = observer;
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
